/* span_packing.c: compresses spans by run-length and predictive coding. Columns are written row
 * by row, in runs.
 *
 *     corner  above
 *     left    this
 *
 * Most columns repeat the one to the left or the one above, and a run of those takes two bytes.
 * In any other column each span is predicted. Its heights are taken to be left + above - corner,
 * which is exact on a plane but for rounding, and its other fields to be as on the left. One
 * byte corrects a prediction that is within two height units. A worse one takes a byte that says
 * which fields are wrong, and a number for each of them. */
#include "baker/terrain/span_packing.h"

#include "baker/terrain/span_accumulator.h"

#include <string.h>

enum { AS_LEFT, AS_ABOVE, PREDICTED, RUN_KINDS };
enum { LOW, HIGH, GROUND, SURFACE, ENCLOSURE, FIELDS }; /* the first three are heights */
enum { NO_SURFACE = 1 << QG_SURFACE_BITS };             /* of a top that is not floor */
enum {
    SMALL_ERROR = 2,
    SMALL_CODES = 2 * SMALL_ERROR + 1,
    LARGE_ERROR = 128 /* plus a bit for each wrong field */
};
/* A span's ground can be a little above the top of the world. */
enum { HIGHEST = QG_MAX_HEIGHT_UNIT + QG_MAX_HEIGHT_UNIT / 2 };

typedef struct span_fields {
    int32_t of[FIELDS];
} span_fields;

static inline span_fields fields_of(const qg_spans *spans, const uint32_t *enclosure_of,
                                    uint32_t s) {
    const int32_t floor = spans->floor[s];
    const bool is_floor = floor != QG_NO_FLOOR;
    return (span_fields){{spans->low[s], spans->high[s],
                          is_floor ? floor >> QG_SURFACE_BITS : spans->high[s],
                          is_floor ? floor & (NO_SURFACE - 1) : NO_SURFACE,
                          enclosure_of ? (int32_t)(enclosure_of[s] + 1) : 0}};
}

static inline uint32_t count_of(const qg_spans *spans, uint32_t column) {
    return spans->first[column + 1] - spans->first[column];
}

/* Predicts span `s` from earlier ones. It is in `column`, which has `count` spans in all. */
static inline span_fields predict(const qg_spans *spans, const uint32_t *enclosure_of,
                                  uint32_t column, uint32_t count, uint32_t s) {
    const uint32_t width = (uint32_t)spans->width, k = s - spans->first[column];
    if (s == 0) return (span_fields){{0}};
    /* With no matching span on the left, repeat the previous span. */
    if (column == 0 || count_of(spans, column - 1) <= k)
        return fields_of(spans, enclosure_of, s - 1);
    span_fields f = fields_of(spans, enclosure_of, spans->first[column - 1] + k);
    /* The planar prediction needs all three neighbours to have as many spans as this column. */
    if (column <= width || count_of(spans, column - 1) != count ||
        count_of(spans, column - width) != count || count_of(spans, column - width - 1) != count)
        return f;
    const uint32_t over = spans->first[column - width] + k;
    const span_fields above = fields_of(spans, NULL, over),
                      corner = fields_of(spans, NULL, over - count);
    for (int i = LOW; i <= GROUND; i++) f.of[i] += above.of[i] - corner.of[i];
    return f;
}

static void put_span(qg_byte_writer *out, span_fields span, span_fields predicted) {
    /* Build both forms at once: the three height errors as digits in base 5, and a mask of the
     * wrong fields. */
    uint32_t wrong = 0, code = 0;
    bool is_small = true;
    for (int i = 0; i < FIELDS; i++) {
        const int32_t error = span.of[i] - predicted.of[i];
        wrong |= (uint32_t)(error != 0) << i;
        is_small &= qg_abs(error) <= (i <= GROUND ? SMALL_ERROR : 0);
        if (i <= GROUND) code = code * SMALL_CODES + (uint32_t)(error + SMALL_ERROR);
    }
    (void)QG_APPEND(out->arena, &out->bytes, (uint8_t)(is_small ? code : LARGE_ERROR + wrong));
    for (int i = 0; !is_small && i < FIELDS; i++)
        if (wrong >> i & 1) qg_put_signed(out, span.of[i] - predicted.of[i]);
}

/* How many columns from `column` on, up to `most`, equal the one `back` before them. */
static uint32_t repeats(const qg_spans *spans, const uint32_t *enclosure_of, uint32_t column,
                        uint32_t back, uint32_t most) {
    if (column < back) return 0;
    for (uint32_t c = column; c < column + most; c++) {
        if (count_of(spans, c) != count_of(spans, c - back)) return c - column;
        for (uint32_t a = spans->first[c], b = spans->first[c - back]; a < spans->first[c + 1];
             a++, b++)
            if (spans->low[a] != spans->low[b] || spans->high[a] != spans->high[b] ||
                spans->floor[a] != spans->floor[b] ||
                (enclosure_of && enclosure_of[a] != enclosure_of[b]))
                return c - column;
    }
    return most;
}

/* Writes the run that starts at `column`, of at most `remaining` columns, and returns its length.
 */
static uint32_t put_run(qg_byte_writer *out, const qg_spans *spans, const uint32_t *enclosure_of,
                        uint32_t column, uint32_t remaining) {
    enum { MIN_REPEAT_RUN = 4 };
    const uint32_t width = (uint32_t)spans->width, count = count_of(spans, column);
    const uint32_t as_left = repeats(spans, enclosure_of, column, 1, remaining),
                   as_above = repeats(spans, enclosure_of, column, width, remaining);
    /* Prefer the longer of the two kinds of repeat. */
    uint32_t length = as_left > as_above ? as_left : as_above;
    if (length > 0) {
        qg_put_varint(out, (length - 1) * RUN_KINDS + (as_left > as_above ? AS_LEFT : AS_ABOVE));
        return length;
    }
    /* Otherwise predict the columns that have this many spans, until a repeat begins that is
     * long enough to pay for a new run. */
    for (length = 1; length < remaining && count_of(spans, column + length) == count; length++)
        if (remaining - length >= MIN_REPEAT_RUN &&
            (repeats(spans, enclosure_of, column + length, 1, MIN_REPEAT_RUN) == MIN_REPEAT_RUN ||
             repeats(spans, enclosure_of, column + length, width, MIN_REPEAT_RUN) ==
                 MIN_REPEAT_RUN))
            break;
    qg_put_varint(out, (length - 1) * RUN_KINDS + PREDICTED);
    qg_put_varint(out, count);
    for (uint32_t c = column; c < column + length; c++)
        for (uint32_t s = spans->first[c]; s < spans->first[c + 1]; s++)
            put_span(out, fields_of(spans, enclosure_of, s),
                     predict(spans, enclosure_of, c, count, s));
    return length;
}

void qg_put_spans(qg_byte_writer *out, const qg_spans *spans, const uint32_t *enclosure_of) {
    const uint32_t columns = (uint32_t)(spans->width * spans->width);
    qg_put_varint(out, spans->count);
    qg_put_varint(out, enclosure_of != NULL);
    for (uint32_t c = 0; c < columns;) c += put_run(out, spans, enclosure_of, c, columns - c);
}

typedef struct span_reader {
    qg_byte_reader *in;
    qg_span_limits limits;
    qg_spans spans;
    uint32_t *enclosure_of;
    uint32_t total; /* spans, when all are read */
} span_reader;

static inline span_fields get_span(qg_byte_reader *in, span_fields f) {
    /* Past the end of the input, use a code that is invalid and so marks it as bad. */
    const int32_t code = in->at != in->end ? *in->at++ : UINT8_MAX;
    /* A small code holds the three height errors, as digits in base 5. */
    if (code < SMALL_CODES * SMALL_CODES * SMALL_CODES) {
        f.of[LOW] += code / (SMALL_CODES * SMALL_CODES) - SMALL_ERROR;
        f.of[HIGH] += code / SMALL_CODES % SMALL_CODES - SMALL_ERROR;
        f.of[GROUND] += code % SMALL_CODES - SMALL_ERROR;
        return f;
    }
    /* Any other code is a mask of the fields whose corrections follow. */
    in->bad |= code >> FIELDS != LARGE_ERROR >> FIELDS;
    for (int i = 0; i < FIELDS; i++)
        if (code >> i & 1) f.of[i] = qg_get_offset(in, f.of[i], QG_HEIGHT_LIMIT);
    return f;
}

/* Checks a decoded span. `least` is the lowest that its bottom may be. */
static inline bool is_valid(const span_reader *r, span_fields f, int32_t least) {
    const uint32_t surface = (uint32_t)f.of[SURFACE];
    return f.of[LOW] >= least && f.of[LOW] <= f.of[HIGH] && f.of[HIGH] <= HIGHEST &&
           f.of[GROUND] >= -HIGHEST &&
           f.of[GROUND] <= f.of[HIGH] + r->limits.config->slope + QG_HEIGHT_UNITS &&
           (surface < r->limits.surface_count || surface == NO_SURFACE) &&
           (uint32_t)f.of[ENCLOSURE] <= r->limits.enclosure_count;
}

static bool get_predicted(span_reader *r, uint32_t column, uint32_t length) {
    qg_spans spans = r->spans;
    /* All columns of the run have the same number of spans, which must fit in what is left. */
    const uint32_t count = qg_get_varint(r->in, (r->total - spans.count) / length);
    for (uint32_t c = column; c < column + length; c++) {
        int32_t least = -HIGHEST;
        spans.first[c + 1] = spans.count + count;
        for (; spans.count < spans.first[c + 1]; spans.count++) {
            const span_fields f =
                get_span(r->in, predict(&spans, r->enclosure_of, c, count, spans.count));
            if (!is_valid(r, f, least)) return false;
            const int32_t floor = f.of[SURFACE] == NO_SURFACE
                                      ? QG_NO_FLOOR
                                      : f.of[GROUND] * NO_SURFACE + f.of[SURFACE];
            qg_span_set(&spans, spans.count, (qg_span){f.of[LOW], f.of[HIGH], floor});
            if (r->enclosure_of) r->enclosure_of[spans.count] = (uint32_t)f.of[ENCLOSURE] - 1;
            /* The next span must leave the body's height free above this one. */
            least = f.of[HIGH] + r->limits.config->height;
        }
    }
    r->spans.count = spans.count;
    return true;
}

/* Copies the `back` columns before `column` over and over, twice as many each time. */
static bool get_repeats(span_reader *r, uint32_t column, uint32_t length, uint32_t back) {
    qg_spans *spans = &r->spans;
    if (column < back) return false;
    const uint32_t source = column - back, end = column + length;
    for (uint32_t c = column; c < end;) {
        /* Copy no more than is already decoded, so that the source and the target never overlap. */
        const uint32_t columns = c - source < end - c ? c - source : end - c;
        const uint32_t start = spans->first[source], count = spans->first[source + columns] - start;
        if (count > r->total - spans->count) return false;
        if (r->enclosure_of)
            memcpy(r->enclosure_of + spans->count, r->enclosure_of + start,
                   count * sizeof(uint32_t));
        qg_spans_append(spans, c, spans, source, source + columns);
        c += columns;
    }
    return true;
}

void qg_get_spans(qg_byte_reader *in, qg_span_limits limits, qg_spans *spans,
                  uint32_t **enclosure_of, qg_arena *arena) {
    const uint32_t width = (uint32_t)limits.config->width, columns = width * width;
    span_reader r = {.in = in, .limits = limits};
    /* Each span of a column was once written out, so no column has more than there are bytes. */
    r.total =
        qg_get_varint(in, (uint32_t)qg_fmin((double)columns * qg_bytes_left(in), QG_MAX_SPANS));
    if (qg_get_varint(in, 1)) r.enclosure_of = QG_NEW(arena, uint32_t, r.total);
    if (!qg_spans_make(&r.spans, limits.config, r.total, arena)) return;
    for (uint32_t c = 0; c < columns && !in->bad;) {
        /* One number holds both the kind of the run and its length. */
        const uint32_t run = qg_get_varint(in, (columns - c) * RUN_KINDS - 1),
                       kind = run % RUN_KINDS, length = run / RUN_KINDS + 1;
        const bool is_read = kind == PREDICTED
                                 ? get_predicted(&r, c, length)
                                 : get_repeats(&r, c, length, kind == AS_LEFT ? 1 : width);
        in->bad |= !is_read;
        c += length;
    }
    in->bad |= r.spans.count != r.total;
    *spans = r.spans;
    *enclosure_of = r.enclosure_of;
}
