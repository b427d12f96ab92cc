#include "runtime/graph/distance_solver.h"

#include <string.h>

#include "base/sort.h"

/* Rounding, and ways that are all but equal, could lower the distances by tiny islands for hundreds
 * of sweeps. So a fall of a few units is not passed on, and more is let go after each round of
 * four.
 */
enum { SLIGHT = 3, MOST_DOUBLINGS = 2 };

enum { LONGEST_HOP = INT16_MAX - QG_FAR }; /* so that no sum overflows */

/* A stop at which a distance has fallen, ready to be passed on. */
struct qg_spring {
    qg_distances distance;
    float x, z;
};

static int16_t hop_of(const qg_waves *waves, float cells) {
    return (int16_t)qg_min((int32_t)(cells * waves->per_cell + 0.5f), LONGEST_HOP);
}

static inline void lower(qg_distances *best, const qg_distances *from, int16_t hop) {
    QG_KEEP_LOOP
    for (int i = 0; i < QG_LANDMARKS; i++) {
        const int16_t by_hop = (int16_t)(from->of[i] + hop);
        best->of[i] = (int16_t)(by_hop < best->of[i] ? by_hop : best->of[i]);
    }
}

static inline bool has_fallen(const qg_distances *now, const qg_distances *before, int16_t slight) {
    int16_t fallen = 0;
    QG_KEEP_LOOP
    for (int i = 0; i < QG_LANDMARKS; i++)
        fallen = (int16_t)(fallen | ((int16_t)(now->of[i] + slight) < before->of[i]));
    return fallen;
}

static qg_distances all_far(void) {
    qg_distances far_off;
    for (int i = 0; i < QG_LANDMARKS; i++) far_off.of[i] = QG_FAR;
    return far_off;
}

static qg_distances *distance_of(const qg_waves *waves, uint32_t post) {
    const uint32_t major = waves->posts->major;
    return post < major ? &waves->major[post] : &waves->others[post - major];
}

static void announce(qg_waves *waves, uint32_t end) {
    waves->fresh[end] = 1;
    waves->waiting[waves->posts->polygon[end]] = 1;
}

/* ---- One polygon ---- */

static uint32_t gather_springs(qg_waves *waves, const qg_stop *first, const qg_stop *last) {
    const qg_posts *posts = waves->posts;
    uint32_t count = 0;
    for (const qg_stop *stop = first; stop < last; stop++) {
        const uint32_t post = stop->end / 2;
        if (!waves->fresh[stop->end]) continue;
        qg_spring *spring = &waves->springs[count++];
        const float toll = post < posts->standing ? 0 : posts->toll[post - posts->standing];
        *spring = (qg_spring){all_far(), stop->x, stop->z};
        lower(&spring->distance, distance_of(waves, post), hop_of(waves, toll));
        waves->fresh[stop->end] = 0;
    }
    return count;
}

/* A polygon's stops on arcs come after its others. */
static void cross_polygon(qg_waves *waves, uint32_t id) {
    const qg_stop *first = waves->posts->stops + waves->posts->first_stop[id];
    const qg_stop *last = waves->posts->stops + waves->posts->first_stop[id + 1];
    const qg_spring *springs = waves->springs;
    const uint32_t count = gather_springs(waves, first, last);
    waves->waiting[id] = 0;
    for (const qg_stop *stop = first; stop < last && stop->end / 2 < waves->open_posts; stop++) {
        if (stop->role == waves->way_out) continue;
        qg_distances *distance = distance_of(waves, stop->end / 2), best = *distance;
        for (const qg_spring *spring = springs; spring < springs + count; spring++) {
            const float x = spring->x - (float)stop->x, z = spring->z - (float)stop->z;
            lower(&best, &spring->distance, hop_of(waves, sqrtf(x * x + z * z)));
        }
        if (!has_fallen(&best, distance, waves->slight)) continue;
        *distance = best;
        announce(waves, stop->end ^ 1);
    }
}

/* ---- Sweeps ---- */

/* Carries the waves through one tile until they rest there, and says whether any was moving. */
static bool settle(qg_waves *waves, const qg_tile_instance *instance) {
    const uint32_t count = instance->tile->polygon_count;
    bool stirred = false;
    while (memchr(waves->waiting + instance->first_id, 1, count)) {
        stirred = true;
        for (uint32_t id = instance->first_id; id < instance->first_id + count; id++)
            if (waves->waiting[id]) cross_polygon(waves, id);
    }
    return stirred;
}

static void sweep_until_still(qg_waves *waves) {
    bool stirred = true;
    for (uint32_t sweep = 0; stirred; sweep++) {
        const qg_key_list *order = &waves->orders[sweep / 2 % 2];
        waves->slight = (int16_t)(SLIGHT << qg_min((int32_t)(sweep / 4), MOST_DOUBLINGS));
        stirred = false;
        for (uint32_t i = 0; i < order->count; i++) {
            const uint64_t key = order->items[sweep % 2 ? order->count - 1 - i : i];
            stirred |= settle(waves, qg_instance_of(waves->map, qg_key_index(key)));
        }
    }
}

/* Walking alone comes first. Roofs are most of the work, and are then measured few times. */
void qg_waves_spread(qg_waves *waves) {
    const qg_posts *posts = waves->posts;
    waves->open_posts = posts->standing;
    sweep_until_still(waves);
    if (posts->count == posts->standing) return;
    const qg_distances unreached = all_far();
    for (uint32_t end = 0; end < 2 * posts->standing; end++)
        if (has_fallen(distance_of(waves, end / 2), &unreached, 0)) announce(waves, end);
    waves->open_posts = posts->count;
    sweep_until_still(waves);
}

void qg_waves_start(qg_waves *waves, const qg_ring *ring) {
    for (int i = 0; i < QG_LANDMARKS; i++) {
        waves->major[ring->end[i] / 2].of[i] = QG_NEAR;
        announce(waves, ring->end[i]);
        announce(waves, ring->end[i] ^ 1);
    }
}

/* ---- Making them ---- */

static bool order_instances(qg_key_list *order, const qg_map *map, int32_t lean, qg_arena *arena) {
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance;
         instance = qg_next_instance(map, instance)) {
        const uint32_t rank = qg_signed_rank(instance->tile->z + lean * instance->tile->x);
        if (instance->tile->polygon_count > 0 &&
            !QG_APPEND(arena, order, qg_key(rank, instance->first_id)))
            return false;
    }
    return qg_sort(order->items, order->count, arena);
}

static uint32_t most_stops(const qg_posts *posts, uint32_t ids) {
    uint32_t most = 0;
    for (uint32_t id = 0; id < ids; id++) {
        const uint32_t count = posts->first_stop[id + 1] - posts->first_stop[id];
        if (count > most) most = count;
    }
    return most;
}

bool qg_waves_make(qg_waves *waves, const qg_map *map, const qg_posts *posts, qg_heading heading,
                   double unit, qg_arena *arena, qg_arena *scratch) {
    *waves = (qg_waves){.map = map,
                        .posts = posts,
                        .major = QG_NEW(arena, qg_distances, posts->major),
                        .per_cell = (float)(1 / unit),
                        .way_out = heading == QG_ALONG_ARCS ? QG_POST_LANDING : QG_POST_TAKE_OFF};
    waves->others = QG_NEW(scratch, qg_distances, posts->count - posts->major);
    waves->springs = QG_NEW(scratch, qg_spring, most_stops(posts, map->id_limit));
    waves->fresh = QG_ZEROS(scratch, uint8_t, 2 * (size_t)posts->count);
    waves->waiting = QG_ZEROS(scratch, uint8_t, map->id_limit);
    if (arena->failed || scratch->failed) return false;
    for (uint32_t post = 0; post < posts->count; post++) *distance_of(waves, post) = all_far();
    return order_instances(&waves->orders[0], map, 1, scratch) &&
           order_instances(&waves->orders[1], map, -1, scratch);
}
