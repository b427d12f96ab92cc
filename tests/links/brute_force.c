#include "brute_force.h"

#include "baker/pipeline/level.h"
#include "baker/voxel/spans.h"
#include "runtime/mesh/surface.h"
#include "support/testing.h"

enum { DIRECTIONS = 32 };
#define STEP 0.5 /* cells */

typedef struct search {
    const qg_map *map;
    qg_bake_config m;
    qg_level level;
    qg_spans *spans; /* by the level's tiles */
    uint8_t *ways;
} search;

/* True if any solid within `radius` of `p` reaches strictly between two heights, in cells. */
static bool meets(const search *s, qg_point p, double radius, double low, double high) {
    const int32_t x = qg_round_down(p.x), z = qg_round_down(p.z), reach = qg_round_up(radius);
    for (int32_t k = z - reach; k <= z + reach; k++)
        for (int32_t i = x - reach; i <= x + reach; i++) {
            const qg_point nearest = {qg_clamp(p.x, i, i + 1), 0, qg_clamp(p.z, k, k + 1)};
            if (qg_plan_distance2(p, nearest) >= radius * radius) continue;
            const uint32_t tile = qg_level_tile_at(&s->level, i >> QG_TILE_BITS, k >> QG_TILE_BITS);
            const int32_t column = ((k & (QG_TILE_CELLS - 1)) + s->m.margin) * s->m.width +
                                   (i & (QG_TILE_CELLS - 1)) + s->m.margin;
            if (tile != QG_NONE && qg_column_blocks(&s->spans[tile], (uint32_t)column,
                                                    qg_round(low / s->m.scale.height_unit),
                                                    qg_round(high / s->m.scale.height_unit)))
                return true;
        }
    return false;
}

static double body_height(const search *s) {
    return s->m.height * s->m.scale.height_unit;
}

/* The body standing at `p` can rise straight up to `level`. */
static bool can_rise(const search *s, qg_point p, double level) {
    return !meets(s, p, s->m.radius, p.y + s->m.abilities.step + s->m.radius,
                  level + body_height(s));
}

/* Rising from `foot` to `level`, there is always wall in reach straight ahead. */
static bool has_wall(const search *s, qg_point foot, qg_point toward, double level) {
    const double body = body_height(s);
    for (int i = 0; foot.y + i + body < level; i++) {
        bool holds = false;
        for (int k = 1; k <= 2 * (s->m.radius + 2.5) && !holds; k++)
            holds = meets(s, (qg_point){foot.x + toward.x * k / 2, 0, foot.z + toward.z * k / 2},
                          1e-3, foot.y + i + body / 4, foot.y + i + body);
        if (!holds) return false;
    }
    return true;
}

/* Squeezing along level ground, through a gap narrower than the narrowest door, is no move. */
static bool is_walk(const search *s, qg_point a, qg_point b, double level) {
    const double step = s->m.abilities.step;
    bool on_ground = level - qg_fmin(a.y, b.y) <= step + 0.1;
    for (int i = 0; i <= 64 && on_ground; i++)
        on_ground = meets(s, qg_lerp(a, b, i / 64.0), 1e-3, a.y - step, level);
    return on_ground;
}

/* The body crosses between the edge at `a` and `b` at `level`: notes the ways that its abilities
 * allow. */
static void note_ways(const search *s, qg_point a, uint32_t from, qg_point b, uint32_t to,
                      double level) {
    const qg_abilities *can = &s->m.abilities;
    const double length = qg_plan_distance(a, b);
    const qg_point back = {(a.x - b.x) / length, 0, (a.z - b.z) / length};
    const bool climbs = a.y - b.y > can->step && a.y - b.y <= can->climb &&
                        level - a.y <= can->step + s->m.radius + 0.1 &&
                        length <= 4 * s->m.radius + 4 && has_wall(s, b, back, a.y);
    if (climbs || (level - a.y <= can->jump && a.y - b.y <= can->drop))
        s->ways[from * s->map->island_count + to] = 1;
    if (climbs || (level - b.y <= can->jump && b.y - a.y <= can->drop))
        s->ways[to * s->map->island_count + from] = 1;
}

static void try_landings(const search *s, qg_point a, uint32_t from, qg_point b, double level) {
    const size_t islands = s->map->island_count;
    qg_box_iterator walk = qg_box_iterator_start(
        s->map, (qg_point){b.x, level - s->m.abilities.climb, b.z}, (qg_point){b.x, level, b.z});
    while (qg_box_iterator_next(&walk)) {
        const uint32_t to = qg_island_of(s->map, walk.id);
        if (to == from || (s->ways[from * islands + to] && s->ways[to * islands + from]) ||
            qg_surface_clip(s->map, walk.id, b, b).high <= 0)
            continue;
        b.y = qg_surface_height(s->map, walk.id, b);
        if (b.y <= level && can_rise(s, b, level) && !is_walk(s, a, b, level))
            note_ways(s, a, from, b, to, level);
    }
}

/* A landing that was tried at one level need not be at a higher: that asks more and, if the landing
 * is above that level, the search from there will find the way. */
static void search_from(const search *s, qg_point a, uint32_t island) {
    int tried[DIRECTIONS] = {0};
    for (int up = 0; up <= s->m.abilities.jump && can_rise(s, a, a.y + up); up++)
        for (int d = 0; d < DIRECTIONS; d++) {
            const double angle = d * 6.283185307179586 / DIRECTIONS, level = a.y + up + 0.01;
            for (int i = 1;
                 i * STEP <= s->m.abilities.leap && (tried[d] + 1) * STEP <= s->m.abilities.leap;
                 i++) {
                const qg_point b = {a.x + cos(angle) * i * STEP, 0, a.z + sin(angle) * i * STEP};
                if (meets(s, b, s->m.radius, level, level + body_height(s))) break;
                if (i <= tried[d]) continue;
                try_landings(s, a, island, b, level);
                tried[d] = i;
            }
        }
}

static void search_instance(const search *s, const qg_tile_instance *instance) {
    const qg_tile *tile = instance->tile;
    for (uint32_t p = 0; p < tile->polygon_count; p++)
        for (uint32_t c = tile->first_corner[p]; c < tile->first_corner[p + 1]; c++) {
            if (qg_across(tile, c) != QG_OPEN_EDGE || !qg_instance_is_live(instance, p)) continue;
            const qg_point a = qg_corner_point(s->map, tile, c),
                           b = qg_corner_point(s->map, tile, qg_next_corner(tile, p, c));
            const int cells = qg_round_up(qg_plan_distance(a, b));
            for (int i = 0; i < cells; i++)
                search_from(s,
                            qg_surface_closest(s->map, instance->first_id + p,
                                               qg_lerp(a, b, (i + 0.5) / cells)),
                            instance->island[tile->piece[p]]);
        }
}

void brute_force_ways(const qg_input *input, const qg_map *map, uint8_t *ways) {
    qg_arena arena = qg_arena_make(NULL, 1 << 20), scratch = arena;
    search s = {.map = map, .m = qg_bake_config_of(&map->settings, false)};
    s.ways = ways;

    assert_int_equal(qg_level_read(input, &s.m, &s.level, &arena, NULL), QG_OK);
    assert_int_equal(qg_level_bin(&s.level, &s.m, &arena, NULL), QG_OK);
    s.spans = QG_NEW(&arena, qg_spans, s.level.tile_count);
    assert_non_null(s.spans);
    for (uint32_t t = 0; t < s.level.tile_count; t++) {
        qg_tile_input scene;
        const int32_t x = qg_address_x(s.level.addresses[t]),
                      z = qg_address_z(s.level.addresses[t]);
        assert_true(qg_level_gather(&s.level, x, z, &s.m, &scene, &arena, NULL) == QG_OK &&
                    qg_rasterize(&scene, &s.m, 0, &s.spans[t], &arena, &scratch));
    }
    for (uint32_t i = 0; i < map->instance_count; i++) search_instance(&s, &map->instances[i]);
    qg_arena_release(&arena);
    qg_arena_release(&scratch);
}
