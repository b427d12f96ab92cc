/* explain_floor.c: explains why there is no mesh at a point. If a polygon is there but masked,
 * that is the answer. Otherwise it repeats the bake's tests in the bake's order, and reports the
 * first that fails: there must be a face, it must be level, it must have headroom, and it must
 * be far enough from walls and ledges. A point that passes them all was cut off by
 * simplification.
 *
 * Each answer_from_...() function tries one kind of cause, and those that return a bool say
 * whether they found it. */
#include "debug/explain/explain_context.h"

#include "runtime/mesh/surface.h"

#define DEGREES (180 / 3.14159265358979323846)

typedef struct query_point {
    qg_point at;     /* on the ground, once that is found */
    int32_t x, z, y; /* the cell, and the ground's height in height units */
} query_point;

static qg_point at_height(const qg_explain_context *context, qg_point p, int32_t y) {
    return (qg_point){p.x, y * context->job.config.scale.height_unit, p.z};
}

/* The mask of the polygon at a point, masked or not; -1 if there is none. */
static int mask_at(const qg_explain_context *context, qg_point p, double rise) {
    const qg_map *map = &context->mesh->map;
    const qg_tile_instance *instance = qg_map_instance_at(map, qg_round_down(p.x) >> QG_TILE_BITS,
                                                          qg_round_down(p.z) >> QG_TILE_BITS);
    for (uint32_t i = 0; instance && i < instance->tile->polygon_count; i++)
        if (qg_surface_clip(map, instance->first_id + i, p, p).high > 0 &&
            fabs(qg_surface_height(map, instance->first_id + i, p) - p.y) <= rise)
            return instance->mask[instance->tile->piece[i]];
    return -1;
}

static bool answer_from_mesh(qg_explain_context *context, query_point s) {
    const qg_bake_config *config = &context->job.config;
    const int mask = mask_at(context, s.at, config->height * config->scale.height_unit / 2);
    if (mask == QG_LIVE) qg_set_answer(context, QG_REASON_ON_MESH, s.at, 0, "there is mesh here");
    if (mask == QG_PRUNED)
        qg_set_answer(
            context, QG_REASON_PRUNED, s.at, 0,
            "its island was pruned: it is smaller than min_island_area, or no seed reaches it");
    if (mask == QG_SEALED) {
        qg_set_answer(context, QG_REASON_SEALED, s.at, 0,
                      "it is shut inside a solid: the faces around it are seen from behind, and no "
                      "walk leads out");
        qg_report_triangle(context, s.x, s.z, s.y + config->height / 2, QG_HEIGHT_LIMIT, s.y);
    }
    return mask >= 0;
}

/* Rates a face as ground: 2 if it is level and faces up, 1 if it is level but faces down, and 0
 * if it is steep. */
static int ground_quality(const qg_explain_context *context, const qg_cell_source *face) {
    return qg_is_walkable_slope(face->normal, &context->job.config)
               ? 1 + (face->normal.y > 0 || qg_is_two_sided(&context->job.config, face->rules))
               : 0;
}

/* Returns the face that the caller most likely meant the point to be on, or NULL. */
static const qg_cell_source *ground_of(const qg_explain_context *context,
                                       qg_cell_source_list sources, int32_t y) {
    const qg_bake_config *config = &context->job.config;
    const qg_cell_source *ground = NULL;
    int32_t best = INT32_MAX;
    for (uint32_t i = 0; i < sources.count; i++) {
        const int32_t distance =
            qg_max(qg_max(sources.items[i].low - y, y - sources.items[i].high), 0);
        /* The nearest face wins, with a bonus for good ground. As in the rasterizer, a face that
         * is not walkable wins a tie. */
        const bool not_walkable = sources.items[i].rules & QG_RULE_NOT_WALKABLE;
        const int32_t score = distance -
                              ground_quality(context, &sources.items[i]) * config->max_rise / 2 -
                              not_walkable;
        if (distance > config->height / 2 || score >= best) continue;
        best = score;
        ground = &sources.items[i];
    }
    return ground;
}

static bool answer_from_face(qg_explain_context *context, query_point s,
                             const qg_cell_source *face) {
    const qg_normal n = face->normal;
    /* The normal mixes subcells and height units, so scale its level part before taking the
     * angle. */
    const double run =
        hypot((double)n.x, (double)n.z) * context->job.config.scale.height_unit * QG_SUBCELLS;
    const double slope = atan2(run, fabs((double)n.y)) * DEGREES,
                 limit = context->job.settings.slope;
    if (ground_quality(context, face) == 0)
        qg_set_answer(context, QG_REASON_TOO_STEEP, s.at, slope - limit,
                      "the ground slopes at %.0f degrees, and the limit is %g", slope, limit);
    else if (ground_quality(context, face) == 1)
        qg_set_answer(context, QG_REASON_FACES_DOWN, s.at, 0,
                      "the face here points down; floors run counter-clockwise seen from above");
    else if (face->rules & QG_RULE_NOT_WALKABLE)
        qg_set_answer(context, QG_REASON_NOT_WALKABLE, s.at, 0,
                      "its surface is marked not walkable");
    else
        return false;
    context->answer.triangle = (int32_t)face->triangle;
    return true;
}

static bool answer_from_above(qg_explain_context *context, query_point s,
                              qg_cell_source_list sources) {
    const qg_bake_config *config = &context->job.config;
    /* Find the lowest thing overhead that is too high to step onto. */
    const qg_cell_source *lowest = NULL;
    for (uint32_t i = 0; i < sources.count; i++)
        if (sources.items[i].high > s.y + config->max_rise &&
            (!lowest || sources.items[i].low < lowest->low))
            lowest = &sources.items[i];
    if (!lowest || lowest->low - s.y >= config->height) return false;
    const int32_t headroom = qg_max(lowest->low - s.y, 0);
    const double shortfall =
        qg_explain_metres(context, (config->height - headroom) * config->scale.height_unit);
    qg_set_answer(context, QG_REASON_NO_HEADROOM, at_height(context, s.at, s.y + headroom),
                  shortfall, "there is only %.2f m of headroom, %.2f m too little",
                  qg_explain_metres(context, headroom * config->scale.height_unit), shortfall);
    context->answer.triangle = (int32_t)lowest->triangle;
    return true;
}

/* A hazard is a wall or a ledge. `shortfall` is by how much the point is too near it. */
typedef struct hazard {
    double shortfall; /* cells; negative if there is room */
    int32_t x, z, y;
    bool is_wall;
} hazard;

/* Walks from `cell`, which is (i, k) cells from the point, in one direction until the floor
 * ends. Updates `worst` with the hazard there. */
static void scan_for_hazard(const qg_floor *floor, const qg_bake_config *config, query_point s,
                            uint32_t cell, int32_t i, int32_t k, int direction, hazard *worst) {
    for (int32_t steps = 0; steps < config->margin - 1 && qg_is_cell(cell); steps++) {
        const uint32_t next = qg_neighbour(floor, cell, direction);
        const bool is_wall = next == QG_WALL;
        /* A wall is in the next cell, but a ledge is in this one. */
        if (next != QG_DROP) {
            i += qg_step_x(direction);
            k += qg_step_z(direction);
        }
        /* Compare the required radius with the distance to the near side of the hazard's cell. */
        const double shortfall = (is_wall ? config->radius : config->ledge_radius) -
                                 hypot(qg_fmax(qg_abs(i) - 0.5, 0), qg_fmax(qg_abs(k) - 0.5, 0));
        if (!qg_is_cell(next) && shortfall > worst->shortfall)
            *worst = (hazard){shortfall, s.x + i, s.z + k, floor->spans->high[cell], is_wall};
        cell = next;
    }
}

static hazard worst_hazard(const qg_floor *floor, const qg_bake_config *config, query_point s,
                           uint32_t start) {
    hazard worst = {-HUGE_VAL, s.x, s.z, s.y, true};
    /* Walk out along each axis, and scan to both sides from every cell on the way. */
    for (int d = 0; d < 4; d++) {
        uint32_t cell = start;
        for (int32_t steps = 0; steps < config->margin - 1 && qg_is_cell(cell);
             steps++, cell = qg_neighbour(floor, cell, d))
            for (int side = (d + 1) & 1; side < 4; side += 2)
                scan_for_hazard(floor, config, s, cell, steps * qg_step_x(d), steps * qg_step_z(d),
                                side, &worst);
    }
    return worst;
}

static void answer_from_hazard(qg_explain_context *context, hazard h) {
    const qg_bake_config *config = &context->job.config;
    const qg_point at = at_height(context, (qg_point){h.x + 0.5, 0, h.z + 0.5}, h.y);
    const double shortfall = qg_explain_metres(context, qg_fmax(h.shortfall, 0));
    if (!h.is_wall) {
        if (h.shortfall <= 0)
            qg_set_answer(context, QG_REASON_NEAR_LEDGE, at, 0,
                          "it is on the rim of a ledge, in a cell that hangs partly over the drop");
        else
            qg_set_answer(context, QG_REASON_NEAR_LEDGE, at, shortfall,
                          "it is %.2f m too near a ledge, for a ledge radius of %g m", shortfall,
                          (double)context->job.settings.ledge_radius);
        qg_report_triangle(context, h.x, h.z, h.y - config->max_rise, h.y, h.y);
        return;
    }
    qg_set_answer(
        context, QG_REASON_NEAR_WALL, at, shortfall,
        "it is %.2f m too near a wall, or floor that is not walkable, for a radius of %g m",
        shortfall, (double)context->job.settings.radius);
    /* The wall is either a volume that is not walkable, or geometry beside the body. */
    if (!qg_report_volume(context, h.x, h.z, h.y - config->max_rise, h.y + config->max_rise,
                          QG_RULE_NOT_WALKABLE))
        qg_report_triangle(context, h.x, h.z, h.y - config->max_rise, h.y + config->height,
                           h.y + config->height / 2);
}

static void answer_from_voxels(qg_explain_context *context, query_point s) {
    const qg_bake_config *config = &context->job.config;
    qg_tile_input tile_input;
    qg_spans spans;
    qg_floor floor;
    if (!qg_explain_spans(context, s.x >> QG_TILE_BITS, s.z >> QG_TILE_BITS, &tile_input, &spans) ||
        qg_floor_build(&tile_input, &spans, config, &floor, &context->arena, &context->scratch,
                       NULL) != QG_OK ||
        !qg_floor_refine(&floor, &tile_input, config, NULL, &context->arena, &context->scratch))
        return;
    /* Find the span on whose top the point stands. Its class says what the bake made of it. */
    const uint32_t column =
        qg_tile_column(&floor, s.x & (QG_TILE_CELLS - 1), s.z & (QG_TILE_CELLS - 1));
    uint32_t cell = spans.first[column];
    while (cell + 1 < spans.first[column + 1] && spans.high[cell] < s.y) cell++;
    qg_point nearest = s.at;
    if (qg_kept_mask(&floor, cell) &
        qg_fine_bit(qg_round_down(s.at.x * QG_FINE), qg_round_down(s.at.z * QG_FINE))) {
        /* The cell survived erosion, so only simplifying the outline can have cut it off. */
        (void)qg_surface_nearest(&context->mesh->map, s.at, config->deviation + 2,
                                 config->height * config->scale.height_unit, &nearest);
        const double away = qg_explain_metres(context, qg_plan_distance(nearest, s.at));
        qg_set_answer(
            context, QG_REASON_SIMPLIFIED, s.at, away,
            "a body fits here, but the simplified outline passes %.2f m inside; see max_deviation",
            away);
    } else if (floor.cell_class[cell] < QG_STEEP) {
        answer_from_hazard(context, worst_hazard(&floor, config, s, cell));
    } else { /* something low lies on the ground, and makes the span's top no floor */
        const bool not_walkable = floor.cell_class[cell] == QG_UNWALKABLE;
        qg_set_answer(context, not_walkable ? QG_REASON_NOT_WALKABLE : QG_REASON_NO_HEADROOM,
                      at_height(context, s.at, spans.high[cell]), 0,
                      not_walkable
                          ? "it is marked not walkable"
                          : "something stands on the ground here, and leaves no room above it");
        if (!not_walkable || !qg_report_volume(context, s.x, s.z, floor.ground[cell],
                                               floor.ground[cell], QG_RULE_NOT_WALKABLE))
            qg_report_triangle(context, s.x, s.z, s.y, spans.high[cell], spans.high[cell]);
    }
}

void qg_find_floor_reason(qg_explain_context *context, qg_point p) {
    const qg_bake_config *config = &context->job.config;
    query_point s = {p, qg_round_down(p.x), qg_round_down(p.z),
                     qg_round(p.y / config->scale.height_unit)};
    if (answer_from_mesh(context, s)) return;
    const qg_cell_source_list sources = qg_find_cell_sources(context, s.x, s.z);
    const qg_cell_source *ground = ground_of(context, sources, s.y);
    if (!ground) {
        qg_set_answer(context, QG_REASON_NO_GROUND, p, 0,
                      "there is no ground within %g m above or below",
                      (double)context->job.settings.height / 2);
        return;
    }
    /* Move the point onto that face before testing what is above and around it. */
    s.y = qg_max(qg_min(s.y + config->slope, ground->high), ground->low);
    s.at = at_height(context, p, s.y);
    if (!answer_from_face(context, s, ground) && !answer_from_above(context, s, sources))
        answer_from_voxels(context, s);
}
