/* why_floor.c: why is there no mesh at a point? We ask in the bake's own order: is there a face, is
 * it level, is there room above it, is it far enough from harm, and was its polygon kept. */
#include "debug/explain/explain_context.h"

#include "runtime/mesh/surface.h"

#define DEGREES (180 / 3.14159265358979323846)

typedef struct spot {
    qg_point at;     /* on the ground, once that is found */
    int32_t x, z, y; /* the cell, and the ground's height in height units */
} spot;

static qg_point at_height(const qg_explain_context *q, qg_point p, int32_t y) {
    return (qg_point){p.x, y * q->job.config.scale.height_unit, p.z};
}

/* The mask of the polygon at a point, masked or not; -1 if there is none. */
static int mask_at(const qg_explain_context *q, qg_point p, double rise) {
    const qg_map *map = &q->mesh->map;
    const qg_tile_instance *instance = qg_map_instance_at(map, qg_round_down(p.x) >> QG_TILE_BITS,
                                                          qg_round_down(p.z) >> QG_TILE_BITS);
    for (uint32_t i = 0; instance && i < instance->tile->polygon_count; i++)
        if (qg_surface_clip(map, instance->first_id + i, p, p).high > 0 &&
            fabs(qg_surface_height(map, instance->first_id + i, p) - p.y) <= rise)
            return instance->mask[instance->tile->piece[i]];
    return -1;
}

static bool answer_from_mesh(qg_explain_context *q, spot s) {
    const qg_bake_config *config = &q->job.config;
    const int mask = mask_at(q, s.at, config->height * config->scale.height_unit / 2);
    if (mask == QG_LIVE) qg_answer(q, QG_REASON_ON_MESH, s.at, 0, "there is mesh here");
    if (mask == QG_PRUNED)
        qg_answer(
            q, QG_REASON_PRUNED, s.at, 0,
            "its island was pruned: it is smaller than min_island_area, or no seed reaches it");
    if (mask == QG_SEALED) {
        qg_answer(q, QG_REASON_SEALED, s.at, 0,
                  "it is shut inside a solid: the faces around it are seen from behind, and no "
                  "walk leads out");
        qg_blame_triangle(q, s.x, s.z, s.y + config->height / 2, QG_HEIGHT_LIMIT, s.y);
    }
    return mask >= 0;
}

/* How good a face would be as the ground: level and facing up, then level, then anything. */
static int fitness(const qg_explain_context *q, qg_normal n) {
    return qg_is_level(n, &q->job.config) ? 1 + (n.y > 0 || q->job.config.two_sided) : 0;
}

/* The face that the point is meant to be on, or NULL. */
static const qg_share *ground_of(const qg_explain_context *q, qg_share_list shares, int32_t y) {
    const qg_bake_config *config = &q->job.config;
    const qg_share *ground = NULL;
    int32_t best = INT32_MAX;
    for (uint32_t i = 0; i < shares.count; i++) {
        const int32_t distance =
            qg_max(qg_max(shares.items[i].low - y, y - shares.items[i].high), 0);
        const bool barred = shares.items[i].rules & QG_RULE_NOT_WALKABLE;
        const int32_t score =
            distance - fitness(q, shares.items[i].normal) * config->stride / 2 - barred;
        if (distance > config->height / 2 || score >= best) continue;
        best = score;
        ground = &shares.items[i];
    }
    return ground;
}

static bool answer_from_face(qg_explain_context *q, spot s, const qg_share *face) {
    const qg_normal n = face->normal;
    const double run =
        hypot((double)n.x, (double)n.z) * q->job.config.scale.height_unit * QG_SUBCELLS;
    const double slope = atan2(run, fabs((double)n.y)) * DEGREES, limit = q->job.settings.slope;
    if (fitness(q, n) == 0)
        qg_answer(q, QG_REASON_TOO_STEEP, s.at, slope - limit,
                  "the ground slopes at %.0f degrees, and the limit is %g", slope, limit);
    else if (fitness(q, n) == 1)
        qg_answer(q, QG_REASON_FACES_DOWN, s.at, 0,
                  "the face here points down; floors run counter-clockwise seen from above");
    else if (face->rules & QG_RULE_NOT_WALKABLE)
        qg_answer(q, QG_REASON_NOT_WALKABLE, s.at, 0, "its surface is marked not walkable");
    else
        return false;
    q->answer.triangle = (int32_t)face->triangle;
    return true;
}

static bool answer_from_above(qg_explain_context *q, spot s, qg_share_list shares) {
    const qg_bake_config *config = &q->job.config;
    const qg_share *lowest = NULL;
    for (uint32_t i = 0; i < shares.count; i++)
        if (shares.items[i].high > s.y + config->stride &&
            (!lowest || shares.items[i].low < lowest->low))
            lowest = &shares.items[i];
    if (!lowest || lowest->low - s.y >= config->height) return false;
    const int32_t room = qg_max(lowest->low - s.y, 0);
    const double lack = qg_metres(q, (config->height - room) * config->scale.height_unit);
    qg_answer(q, QG_REASON_NO_HEADROOM, at_height(q, s.at, s.y + room), lack,
              "there is only %.2f m of headroom, %.2f m too little",
              qg_metres(q, room * config->scale.height_unit), lack);
    q->answer.triangle = (int32_t)lowest->triangle;
    return true;
}

/* The hazard that leaves a cell with the least to spare. */
typedef struct hazard {
    double lack; /* cells; negative if there is room */
    int32_t x, z, y;
    bool is_wall;
} hazard;

static void look_along(const qg_floor *floor, const qg_bake_config *config, spot s, uint32_t cell,
                       int32_t i, int32_t k, int direction, hazard *worst) {
    for (int32_t steps = 0; steps < config->margin - 1 && qg_is_cell(cell); steps++) {
        const uint32_t next = qg_next(floor, cell, direction);
        const bool is_wall = next == QG_WALL;
        if (next != QG_DROP) {
            i += qg_step_x(direction);
            k += qg_step_z(direction);
        }
        const double lack = (is_wall ? config->radius : config->ledge_radius) -
                            hypot(qg_fmax(qg_abs(i) - 0.5, 0), qg_fmax(qg_abs(k) - 0.5, 0));
        if (!qg_is_cell(next) && lack > worst->lack)
            *worst = (hazard){lack, s.x + i, s.z + k, floor->spans->high[cell], is_wall};
        cell = next;
    }
}

static hazard worst_hazard(const qg_floor *floor, const qg_bake_config *config, spot s,
                           uint32_t start) {
    hazard worst = {-HUGE_VAL, s.x, s.z, s.y, true};
    for (int d = 0; d < 4; d++) {
        uint32_t cell = start;
        for (int32_t steps = 0; steps < config->margin - 1 && qg_is_cell(cell);
             steps++, cell = qg_next(floor, cell, d))
            for (int side = (d + 1) & 1; side < 4; side += 2)
                look_along(floor, config, s, cell, steps * qg_step_x(d), steps * qg_step_z(d), side,
                           &worst);
    }
    return worst;
}

static void answer_from_hazard(qg_explain_context *q, hazard h) {
    const qg_bake_config *config = &q->job.config;
    const qg_point at = at_height(q, (qg_point){h.x + 0.5, 0, h.z + 0.5}, h.y);
    const double lack = qg_metres(q, qg_fmax(h.lack, 0));
    if (!h.is_wall) {
        if (h.lack <= 0)
            qg_answer(q, QG_REASON_NEAR_LEDGE, at, 0,
                      "it is on the rim of a ledge, in a cell that hangs partly over the drop");
        else
            qg_answer(q, QG_REASON_NEAR_LEDGE, at, lack,
                      "it is %.2f m too near a ledge, for a ledge radius of %g m", lack,
                      (double)q->job.settings.ledge_radius);
        qg_blame_triangle(q, h.x, h.z, h.y - config->stride, h.y, h.y);
        return;
    }
    qg_answer(q, QG_REASON_NEAR_WALL, at, lack,
              "it is %.2f m too near a wall, or floor that is not walkable, for a radius of %g m",
              lack, (double)q->job.settings.radius);
    if (!qg_blame_volume(q, h.x, h.z, h.y - config->stride, h.y + config->stride,
                         QG_RULE_NOT_WALKABLE))
        qg_blame_triangle(q, h.x, h.z, h.y - config->stride, h.y + config->height,
                          h.y + config->height / 2);
}

static void answer_from_voxels(qg_explain_context *q, spot s) {
    const qg_bake_config *config = &q->job.config;
    qg_tile_input scene;
    qg_spans spans;
    qg_floor floor;
    if (!qg_explain_spans(q, s.x >> QG_TILE_BITS, s.z >> QG_TILE_BITS, &scene, &spans) ||
        qg_floor_build(&scene, &spans, config, &floor, &q->arena, NULL) != QG_OK)
        return;
    const uint32_t column =
        qg_tile_column(&floor, s.x & (QG_TILE_CELLS - 1), s.z & (QG_TILE_CELLS - 1));
    uint32_t cell = spans.first[column];
    while (cell + 1 < spans.first[column + 1] && spans.high[cell] < s.y) cell++;
    qg_point nearest = s.at;
    if (floor.grade[cell] == QG_KEPT) {
        (void)qg_surface_nearest(&q->mesh->map, s.at, config->deviation + 2,
                                 config->height * config->scale.height_unit, &nearest);
        const double away = qg_metres(q, qg_plan_distance(nearest, s.at));
        qg_answer(
            q, QG_REASON_SIMPLIFIED, s.at, away,
            "a body fits here, but the simplified outline passes %.2f m inside; see max_deviation",
            away);
    } else if (floor.grade[cell] < QG_STEEP) {
        answer_from_hazard(q, worst_hazard(&floor, config, s, cell));
    } else { /* something low lies on the ground, and makes the span's top no floor */
        const bool barred = floor.grade[cell] == QG_BARRED;
        qg_answer(q, barred ? QG_REASON_NOT_WALKABLE : QG_REASON_NO_HEADROOM,
                  at_height(q, s.at, spans.high[cell]), 0,
                  barred ? "it is marked not walkable"
                         : "something stands on the ground here, and leaves no room above it");
        if (!barred || !qg_blame_volume(q, s.x, s.z, floor.ground[cell], floor.ground[cell],
                                        QG_RULE_NOT_WALKABLE))
            qg_blame_triangle(q, s.x, s.z, s.y, spans.high[cell], spans.high[cell]);
    }
}

void qg_find_floor_reason(qg_explain_context *q, qg_point p) {
    const qg_bake_config *config = &q->job.config;
    spot s = {p, qg_round_down(p.x), qg_round_down(p.z), qg_round(p.y / config->scale.height_unit)};
    if (answer_from_mesh(q, s)) return;
    const qg_share_list shares = qg_shares_of_cell(q, s.x, s.z);
    const qg_share *ground = ground_of(q, shares, s.y);
    if (!ground) {
        qg_answer(q, QG_REASON_NO_GROUND, p, 0, "there is no ground within %g m above or below",
                  (double)q->job.settings.height / 2);
        return;
    }
    s.y = qg_max(qg_min(s.y + config->slope, ground->high), ground->low);
    s.at = at_height(q, p, s.y);
    if (!answer_from_face(q, s, ground) && !answer_from_above(q, s, shares))
        answer_from_voxels(q, s);
}
