/* follower_save.c: writes a follower as bytes, and makes one from them. docs/format.md specifies
 * the bytes.
 *
 * The ids of polygons and links depend on the order in which a world's tiles came, so they mean
 * nothing in another run, and the corridor is not saved. A loaded follower finds its floor by
 * position, and plans again. A link in hand is saved as its whole track with its times, so a
 * character in mid-air needs nothing from the world until it lands. */
#include <float.h>
#include <string.h>

#include "base/error.h"
#include "qinggong/moves.h"
#include "runtime/agent/follower.h"
#include "runtime/format/format.h"

#define MAGIC "QGFO"
#define LARGEST 1e60 /* Any float divided by a cell is smaller. */

enum { VERSION = 1, MAGIC_SIZE = 4, CHECKSUM_SIZE = 4, MAX_SIZE = 1024 };
enum { IS_PLACED = 1, HAS_HAD_FLOOR = 2, HAS_GOAL = 4, IS_AT_REST = 8, ALL_FLAGS = 15 };
enum { ALL_EVENTS = 2 * QG_EVENT_LINK_CANCELLED - 1 };

/* ---- The fields ----
 * One description serves both directions, so they cannot disagree. */

typedef struct stream {
    qg_byte_writer *out; /* NULL when reading */
    qg_byte_reader in;
    const char *bad_field; /* the first that was out of range */
} stream;

static void check(stream *s, bool is_valid, const char *name) {
    if (!is_valid && !s->bad_field) s->bad_field = name;
}

static void pass_u32(stream *s, uint32_t *value, uint32_t most, const char *name) {
    if (s->out)
        qg_put_u32(s->out, *value);
    else
        *value = qg_get_u32(&s->in);
    check(s, *value <= most, name);
}

static void pass_float(stream *s, float *value, const char *name) {
    if (s->out)
        qg_put_float(s->out, *value);
    else
        *value = qg_get_float(&s->in);
    check(s, isfinite(*value), name);
}

static void pass_double(stream *s, double *value, double least, const char *name) {
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    if (s->out)
        qg_put_u64(s->out, bits);
    else
        bits = qg_get_u64(&s->in);
    memcpy(value, &bits, sizeof bits);
    check(s, *value >= least && *value <= LARGEST, name);
}

static void pass_vec3(stream *s, qg_vec3 *v, const char *name) {
    pass_float(s, &v->x, name);
    pass_float(s, &v->y, name);
    pass_float(s, &v->z, name);
}

static void pass_point(stream *s, qg_point *p, const char *name) {
    pass_double(s, &p->x, -LARGEST, name);
    pass_double(s, &p->y, -LARGEST, name);
    pass_double(s, &p->z, -LARGEST, name);
}

static void pass_settings(stream *s, qg_follower_settings *settings) {
    pass_u32(s, &settings->manual_moves, UINT32_MAX, "manual_moves");
    pass_float(s, &settings->gravity, "gravity");
    pass_float(s, &settings->climb_speed, "climb_speed");
    pass_float(s, &settings->notice, "notice");
    pass_float(s, &settings->arrive_radius, "arrive_radius");
    pass_float(s, &settings->spread, "spread");
    pass_u32(s, &settings->seed, UINT32_MAX, "seed");
}

static void pass_motion(stream *s, qg_link_motion *motion) {
    qg_crossing *c = &motion->crossing;
    pass_u32(s, &c->move, QG_MOVE_COUNT - 1, "move");
    pass_u32(s, &c->user_id, UINT32_MAX, "user_id");
    pass_u32(s, &c->shape, QG_TRACK_WALL_RUN, "track shape");
    pass_u32(s, &c->type, QG_TYPE_WALL_RUN, "type of move");
    pass_float(s, &c->speed, "speed of move");
    pass_float(s, &c->across, "across");
    pass_float(s, &c->length, "track length");
    qg_vec3 *const marks[] = {&c->from, &c->to, &c->apex, &c->ledge, &c->normal};
    for (size_t i = 0; i < sizeof marks / sizeof(qg_vec3 *); i++) pass_vec3(s, marks[i], "track");
    pass_u32(s, &c->point_count, QG_MAX_TRACK_POINTS, "point_count");
    check(s, c->point_count >= (c->shape == QG_TRACK_RISE_CROSS_FALL ? 4U : 2U), "point_count");
    for (uint32_t i = 0; i < c->point_count && i < QG_MAX_TRACK_POINTS; i++)
        pass_vec3(s, &c->points[i], "track");
    pass_double(s, &motion->rise, 0, "time to rise");
    pass_double(s, &motion->cross, 0, "time to cross");
    pass_double(s, &motion->fall, 0, "time to fall");
    pass_double(s, &motion->elapsed, 0, "time elapsed");
    check(s, motion->elapsed <= qg_link_motion_duration(motion), "time elapsed");
}

/* All that is saved. Lengths are in cells of `cell` metres. */
typedef struct saved_follower {
    qg_follower_settings settings;
    uint32_t status, events, flags;
    double cell, walked, moved_by, spare_time;
    qg_point place, goal;
    qg_link_motion motion; /* only on a link */
} saved_follower;

/* Returns true if a point in cells of this size is finite when it is given in metres, as floats. */
static bool fits_floats(qg_point p, double cell) {
    return qg_fmax(fabs(p.x), qg_fmax(fabs(p.y), fabs(p.z))) * cell <= (double)FLT_MAX;
}

static void pass_follower(stream *s, saved_follower *saved) {
    pass_settings(s, &saved->settings);
    pass_u32(s, &saved->status, QG_FOLLOW_BLOCKED, "status");
    pass_u32(s, &saved->events, ALL_EVENTS, "events");
    pass_u32(s, &saved->flags, ALL_FLAGS, "flags");
    check(s, saved->flags & IS_PLACED || saved->status == QG_FOLLOW_LOST, "flags");
    pass_double(s, &saved->cell, 1 / LARGEST, "cell");
    pass_double(s, &saved->walked, 0, "distance walked");
    pass_double(s, &saved->moved_by, 0, "distance moved");
    pass_double(s, &saved->spare_time, 0, "spare time");
    pass_point(s, &saved->place, "position");
    pass_point(s, &saved->goal, "goal");
    check(s, fits_floats(saved->place, saved->cell), "position");
    check(s, fits_floats(saved->goal, saved->cell), "goal");
    if (saved->status == QG_FOLLOW_ON_LINK || saved->status == QG_FOLLOW_TAKEN_OVER)
        pass_motion(s, &saved->motion);
}

/* ---- Saving ---- */

static saved_follower saved_form(const qg_follower *f) {
    const bool is_at_rest = (f->status == QG_FOLLOW_ARRIVED || f->status == QG_FOLLOW_BLOCKED) &&
                            !qg_wants_plan(f) && qg_distance(f->goal, f->planned_goal) == 0;
    const uint32_t flags = (f->is_placed ? IS_PLACED : 0) |
                           (f->place.id != QG_NONE || f->lost_floor ? HAS_HAD_FLOOR : 0) |
                           (f->has_goal ? HAS_GOAL : 0) | (is_at_rest ? IS_AT_REST : 0);
    return (saved_follower){.settings = f->settings,
                            .status = f->status,
                            .events = f->events,
                            .flags = flags,
                            .cell = qg_follower_scale(f).cell,
                            .walked = f->walked,
                            .moved_by = f->moved_by,
                            .spare_time = f->spare_time,
                            .place = f->place.at,
                            .goal = f->goal,
                            .motion = f->motion};
}

qg_status qg_follower_save(const qg_follower *follower, qg_writer *write, void *user,
                           qg_error *err) {
    if (!follower || !write) return QG_FAIL(err, QG_ERR_ARGUMENT, "follower or write is NULL");
    /* The buffer is never outgrown, so the arena allocates nothing. */
    uint8_t buffer[MAX_SIZE];
    qg_arena memory = qg_arena_make(&follower->world->allocator, 0);
    qg_byte_writer out = {&memory, {buffer, 0, sizeof buffer}};
    saved_follower saved = saved_form(follower);
    qg_put_bytes(&out, MAGIC, MAGIC_SIZE);
    qg_put_u32(&out, VERSION);
    pass_follower(&(stream){.out = &out}, &saved);
    qg_put_u32(&out, qg_crc32(out.bytes.items, out.bytes.count));
    if (write(user, out.bytes.items, out.bytes.count)) return QG_OK;
    return QG_FAIL(err, QG_ERR_IO, "the follower could not be written");
}

/* ---- Loading ---- */

static qg_status read_saved(const uint8_t *bytes, size_t size, saved_follower *saved,
                            qg_error *err) {
    if (size < MAGIC_SIZE + sizeof(uint32_t) + CHECKSUM_SIZE ||
        memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return QG_FAIL(err, QG_ERR_FORMAT, "these bytes are not a saved follower");
    const uint8_t *end = bytes + size - CHECKSUM_SIZE;
    qg_byte_reader checksum = {end, bytes + size, false};
    if (qg_get_u32(&checksum) != qg_crc32(bytes, size - CHECKSUM_SIZE))
        return QG_FAIL(err, QG_ERR_FORMAT, "saved follower: damaged or cut short");
    stream s = {.in = {bytes + MAGIC_SIZE, end, false}};
    const uint32_t version = qg_get_u32(&s.in);
    if (version != VERSION)
        return QG_FAIL(err, QG_ERR_VERSION, "saved follower: version %u; this library reads %d",
                       version, VERSION);
    pass_follower(&s, saved);
    check(&s, qg_was_read_to_end(&s.in), "size");
    if (!s.bad_field) return QG_OK;
    return QG_FAIL(err, QG_ERR_FORMAT, "saved follower: bad %s", s.bad_field);
}

static qg_point scaled(qg_point p, double factor) {
    return (qg_point){p.x * factor, p.y * factor, p.z * factor};
}

/* Gives a new follower its saved state, and finds its floor. */
static qg_status restore(qg_follower *f, const qg_query *query, const saved_follower *saved,
                         qg_error *err) {
    /* The mesh may have been baked again with other cells. */
    const double factor = saved->cell / qg_follower_scale(f).cell;
    f->status = saved->status;
    f->is_placed = saved->flags & IS_PLACED;
    f->lost_floor = saved->flags & HAS_HAD_FLOOR;
    f->has_goal = f->must_plan = saved->flags & HAS_GOAL;
    f->place.at = scaled(saved->place, factor);
    f->goal = f->planned_goal = scaled(saved->goal, factor);
    f->walked = saved->walked * factor;
    f->moved_by = saved->moved_by * factor;
    f->spare_time = saved->spare_time;
    f->motion = saved->motion;
    f->motion.crossing.struct_size = sizeof f->motion.crossing;
    f->abilities = query->world->abilities;
    const qg_status status = f->is_placed ? qg_resnap_follower(f, query, err) : QG_OK;
    const bool rests = saved->flags & IS_AT_REST && f->status == QG_FOLLOW_WALKING &&
                       !(f->events & QG_EVENT_MOVED) &&
                       (saved->status == QG_FOLLOW_ARRIVED || saved->status == QG_FOLLOW_BLOCKED);
    f->events |= saved->events;
    if (status != QG_OK || !rests) return status;
    /* One that was at rest stays so, and does not report it again. */
    if (!qg_corridor_stand(&f->corridor, f->place, &f->memory))
        return qg_follower_out_of_memory(f, err);
    f->status = saved->status;
    f->complete = saved->status == QG_FOLLOW_ARRIVED;
    f->has_corridor = f->may_have_opened = true;
    f->must_plan = false;
    return QG_OK;
}

qg_status qg_follower_load(qg_query *query, const void *bytes, size_t size, const qg_filter *filter,
                           qg_follower **out, qg_error *err) {
    if (out) *out = NULL;
    if (!query || !bytes || !out)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "query, bytes or out is NULL");
    saved_follower saved = {.settings = QG_FOLLOWER_SETTINGS_INIT};
    qg_follower *f = NULL;
    qg_status status = read_saved(bytes, size, &saved, err);
    if (status == QG_OK) status = qg_follower_create(query->world->owner, &saved.settings, &f, err);
    if (status == QG_OK) status = qg_follower_set_filter(f, filter, err);
    if (status == QG_OK) status = qg_refresh_follower(f, query, err);
    if (status == QG_OK) status = restore(f, query, &saved, err);
    if (status == QG_OK)
        *out = f;
    else
        qg_follower_destroy(f);
    return status;
}
