/* summary.c: stores with a tile what sealing (baker/voxel/enclosures.h) found in it, reads that
 * back, and builds the tile's summary. An enclosure that lies wholly in one tile is classified when
 * that tile is baked, so only those that reach a side are stored. */
#include "baker/pipeline/summary.h"

#include "base/error.h"

#define LARGEST_SCORE ((int64_t)1 << 36)

enum { IN_THE_OPEN, IN_A_SOLID, FIRST_ENCLOSURE };  /* the codes of pieces */
enum { ENCLOSURE_BYTES = 5, BORDER_RUN_BYTES = 2 }; /* the smallest encoding of each */
enum { LARGEST_COUNT = 1 << 26 };

/* Gives each enclosure the code of the pieces in it, and returns how many are to be stored. */
static uint32_t choose_codes(const uint8_t *verdicts, uint32_t count, uint32_t *codes) {
    uint32_t stored = 0;
    for (uint32_t c = 0; c < count; c++)
        codes[c] = verdicts[c] == QG_ENCLOSURE_UNDECIDED ? FIRST_ENCLOSURE + stored++
                   : verdicts[c] == QG_ENCLOSURE_SOLID   ? IN_A_SOLID
                                                         : IN_THE_OPEN;
    return stored;
}

static void put_enclosure(qg_byte_writer *out, const qg_enclosure *enclosure) {
    qg_put_varint(out, (uint64_t)enclosure->cells);
    qg_put_varint(out, (uint64_t)enclosure->walls);
    qg_put_varint(out, (uint64_t)enclosure->openings);
    qg_put_signed(out, enclosure->ceiling_score);
    qg_put_signed(out, enclosure->wall_score);
}

static void get_enclosure(qg_byte_reader *in, qg_enclosure *enclosure) {
    enclosure->cells = qg_get_varint(in, LARGEST_COUNT);
    enclosure->walls = qg_get_varint(in, LARGEST_COUNT);
    enclosure->openings = qg_get_varint(in, LARGEST_COUNT);
    enclosure->ceiling_score = qg_get_signed(in, LARGEST_SCORE);
    enclosure->wall_score = qg_get_signed(in, LARGEST_SCORE);
}

void qg_put_enclosures(qg_byte_writer *out, const qg_enclosures *enclosures,
                       const uint32_t *enclosure_of, uint32_t piece_count) {
    uint32_t *codes = QG_NEW(out->arena, uint32_t, enclosures->count);
    const uint8_t *verdicts = qg_judge_enclosures(enclosures, out->arena);
    if (!codes || !verdicts) return;
    const uint32_t stored = choose_codes(verdicts, enclosures->count, codes),
                   before = out->bytes.count;
    const uint32_t start = qg_open_section(out, QG_ENCLOSURE_SECTION);
    /* The section lists the stored enclosures, then the border runs of each side, and then a code
     * for each piece. */
    qg_put_varint(out, stored);
    for (uint32_t c = 0; c < enclosures->count; c++)
        if (codes[c] >= FIRST_ENCLOSURE) put_enclosure(out, &enclosures->enclosures[c]);
    for (int side = 0; side < 4; side++) {
        qg_put_varint(out, enclosures->border_runs[side].count);
        for (uint32_t i = 0; i < enclosures->border_runs[side].count; i++) {
            qg_put_varint(out, codes[enclosures->border_runs[side].items[i].enclosure] -
                                   FIRST_ENCLOSURE);
            qg_put_varint(out, enclosures->border_runs[side].items[i].count);
        }
    }
    bool is_needed = stored > 0;
    for (uint32_t piece = 0; piece < piece_count; piece++) {
        const uint32_t code =
            enclosure_of[piece] == QG_NONE ? IN_THE_OPEN : codes[enclosure_of[piece]];
        qg_put_varint(out, code);
        is_needed |= code != IN_THE_OPEN;
    }
    qg_close_section(out, start);
    /* A missing section means that every piece is in the open, so that one can be left out. */
    if (!is_needed) out->bytes.count = before;
}

static void get_border_runs(qg_byte_reader *in, qg_enclosures *out, int side, qg_arena *arena) {
    const uint32_t count = qg_get_varint(in, out->count ? qg_bytes_left(in) / BORDER_RUN_BYTES : 0);
    qg_border_run *runs = out->border_runs[side].items = QG_NEW(arena, qg_border_run, count);
    out->border_runs[side].count = count;
    for (uint32_t i = 0; runs && i < count; i++) {
        runs[i].enclosure = qg_get_varint(in, out->count - 1);
        runs[i].count = qg_get_varint(in, LARGEST_COUNT);
    }
}

static bool get_enclosures(qg_byte_reader in, qg_tile_summary *out, qg_arena *arena) {
    qg_enclosures *enclosures = &out->enclosures;
    enclosures->count = qg_get_varint(&in, qg_bytes_left(&in) / ENCLOSURE_BYTES);
    enclosures->enclosures = QG_NEW(arena, qg_enclosure, enclosures->count);
    for (uint32_t c = 0; enclosures->enclosures && c < enclosures->count; c++)
        get_enclosure(&in, &enclosures->enclosures[c]);
    for (int side = 0; side < 4; side++) get_border_runs(&in, enclosures, side, arena);
    for (uint32_t piece = 0; piece < out->piece_count; piece++) {
        const uint32_t code = qg_get_varint(&in, FIRST_ENCLOSURE + enclosures->count - 1);
        out->pieces[piece].enclosure = code == IN_THE_OPEN  ? QG_IN_THE_OPEN
                                       : code == IN_A_SOLID ? QG_IN_A_SOLID
                                                            : code - FIRST_ENCLOSURE;
    }
    return qg_was_read_to_end(&in);
}

/* Adds a polygon's area to its piece, and its edges on the tile's sides to the seams. */
static void add_polygon(const qg_tile *tile, uint32_t p, qg_tile_summary *out) {
    out->pieces[tile->piece[p]].area2 += (uint32_t)qg_tile_area2(tile, p);
    for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
        if (!qg_is_seam(qg_across(tile, c))) continue;
        const uint32_t next = qg_next_corner(tile, p, c);
        const int side = qg_tile_side(tile, c, next);
        const uint16_t *axis = qg_step_x(side) ? tile->corner_z : tile->corner_x;
        out->seams[out->seam_count++] = (qg_seam_edge){
            qg_across(tile, c), tile->piece[p], (uint8_t)side,
            (uint16_t)qg_min(axis[c], axis[next]), (uint16_t)qg_max(axis[c], axis[next])};
    }
}

qg_status qg_summarize(const qg_tile *tile, qg_tile_summary *out, qg_arena *arena, qg_error *err) {
    uint32_t seams = 0;
    for (uint32_t c = 0; c < tile->first_corner[tile->polygon_count]; c++)
        seams += qg_is_seam(qg_across(tile, c));
    *out = (qg_tile_summary){.x = tile->x, .z = tile->z, .piece_count = tile->piece_count};
    out->pieces = QG_NEW(arena, qg_piece_summary, tile->piece_count);
    out->seams = QG_NEW(arena, qg_seam_edge, seams);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    for (uint32_t piece = 0; piece < tile->piece_count; piece++)
        out->pieces[piece] = (qg_piece_summary){.enclosure = QG_IN_THE_OPEN};
    for (uint32_t p = 0; p < tile->polygon_count; p++) add_polygon(tile, p, out);
    const qg_bytes section = qg_tile_section(tile, QG_ENCLOSURE_SECTION);
    const bool is_valid = !section.bytes || get_enclosures(qg_byte_reader_of(section), out, arena);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    if (is_valid) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d): its enclosures are malformed", tile->x,
                   tile->z);
}
