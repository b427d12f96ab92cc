/* explain_link.c: explains why no link joins two points. If a nearly straight path joins them,
 * that is the answer. Otherwise it sweeps the body along lanes (straight crossings, as in
 * baker/link/links.h) from the edge of the higher floor toward the lower, as the bake would, and
 * reports on the lane that passed the most tests. */
#include "debug/explain/explain_context.h"

#include "baker/link/sweep.h"
#include "qinggong/query.h"
#include "runtime/mesh/hand_link.h"

#include <stdio.h>

#define NEARLY_STRAIGHT 1.7 /* body heights that a path may add, in plan view */

typedef struct link_question {
    qg_explain_context *context;
    qg_link_context links;
    qg_sweeper sweeper;
    bool upward;  /* the move asked about goes from the lanes' low end to their high end */
    double added; /* metres by which the best path is longer than the straight line; < 0 if none */
} link_question;

/* How far a lane got, in the order of the tests. */
typedef enum lane_outcome {
    FORBIDDEN_END,
    OUT_OF_REACH,
    OBSTRUCTED,
    BEYOND_THE_MOVE, /* it is too high or too deep, or lacks a wall */
    POSSIBLE
} lane_outcome;

static qg_point point_of(const link_question *q, qg_fixed f) {
    return qg_point_from_fixed(q->links.config->scale, f);
}

static double height_unit_metres(const link_question *q, double height_units) {
    return qg_explain_metres(q->context, height_units * q->links.config->scale.height_unit);
}

static void describe_path(qg_explain_context *context, const qg_path *path, qg_point from,
                          double added) {
    char moves[256] = "";
    size_t length = 0;
    for (size_t i = 0; i + 1 < path->point_count && length < sizeof moves - QG_MOVE_NAME_SIZE - 2;
         i++)
        if (path->moves[i] != QG_MOVE_WALK)
            length +=
                (size_t)snprintf(moves + length, sizeof moves - length, "%s%s", length ? ", " : "",
                                 qg_mesh_move_name(context->mesh, path->moves[i]));
    qg_set_answer(context, QG_REASON_CONNECTED, from, added,
                  "a path goes there by %s, %.2f m longer than the straight line",
                  length ? moves : "walking", added);
}

/* Answers with the shortest path, and returns how many metres it adds; negative if there is none,
 * and then `*stop` is as near as a path gets. */
static double try_path(qg_explain_context *context, qg_point from, qg_point to, qg_point *stop) {
    const qg_scale scale = context->job.config.scale;
    qg_world *world = NULL;
    qg_query *query = NULL;
    qg_filter filter;
    qg_filter_init(&filter, sizeof filter);
    qg_filter_set_shortest(&filter);
    qg_path path = QG_PATH_INIT;
    qg_status status = qg_world_create(context->mesh, &world, &context->error);
    if (status == QG_OK) status = qg_query_create(world, &query, &context->error);
    if (status == QG_OK)
        status = qg_find_path(query, qg_point_to_metres(scale, from), qg_point_to_metres(scale, to),
                              &filter, &path, &context->error);
    if (status != QG_OK) context->status = status;
    double added = -1;
    if (path.status == QG_PATH_PARTIAL)
        *stop = qg_point_from_metres(scale, path.points[path.point_count - 1]);
    if (path.status == QG_PATH_COMPLETE) {
        /* Lengths are compared in plan view, so that a change of height does not count as a
         * detour. */
        double length = 0;
        for (size_t i = 1; i < path.point_count; i++)
            length += qg_plan_distance(qg_point_from_metres(scale, path.points[i - 1]),
                                       qg_point_from_metres(scale, path.points[i]));
        added = qg_explain_metres(context, qg_fmax(length - qg_plan_distance(from, to), 0));
        describe_path(context, &path, from, added);
    }
    qg_query_destroy(query);
    qg_world_destroy(world);
    return added;
}

/* Rebuilds the solid columns of the tiles within a link's reach of `middle`. Returns false if
 * memory runs out. */
static bool build_window(qg_explain_context *context, qg_point middle, qg_window *window) {
    const int32_t reach = qg_link_reach(&context->job.config), width = 2 * reach + 1;
    *window = (qg_window){.x = (qg_round_down(middle.x) >> QG_TILE_BITS) - reach,
                          .z = (qg_round_down(middle.z) >> QG_TILE_BITS) - reach,
                          .width = width,
                          .map = context->mesh->map};
    window->columns = QG_ZEROS(&context->arena, const qg_solid_columns *, (size_t)(width * width));
    qg_solid_columns *tiles = QG_NEW(&context->arena, qg_solid_columns, (size_t)(width * width));
    for (int32_t i = 0; i < width * width && !context->arena.failed; i++) {
        const int32_t x = window->x + i % width, z = window->z + i / width;
        /* Only the solid columns are kept. Each tile's input and spans are freed before the
         * next. */
        const qg_arena_mark mark = qg_arena_get_mark(&context->arena);
        qg_tile_input tile_input;
        qg_spans spans;
        if (!qg_explain_spans(context, x, z, &tile_input, &spans)) continue;
        qg_solid_columns *columns = &tiles[i];
        *columns = (qg_solid_columns){.memory = context->columns_memory};
        const qg_tile_instance *instance = qg_map_instance_at(&context->mesh->map, x, z);
        const qg_solids solids = {&tile_input,
                                  &spans,
                                  instance ? instance->tile : NULL,
                                  instance ? instance->mask : NULL,
                                  QG_ALL_CELLS,
                                  false};
        qg_arena_reset(&context->scratch);
        context->arena.failed |=
            !qg_solid_columns_build(&solids, &context->job.config, columns, &context->scratch);
        context->columns_memory = columns->memory;
        window->columns[i] = columns;
        qg_arena_rewind(&context->arena, mark);
    }
    return !context->arena.failed && !context->scratch.failed;
}

/* The body, with its axis in cell (x, z), touches something between two heights. Finds that
 * place, and names its triangle or volume in the answer. */
static void report_contact(const link_question *q, int32_t x, int32_t z, int32_t low,
                           int32_t high) {
    const qg_bake_config *config = q->links.config;
    const int32_t reach = qg_core_reach(config, 0) + 1;
    /* Search outward in rings, so that the nearest solid is reported. */
    for (int32_t ring = 0; ring <= 2 * reach; ring++)
        for (int32_t k = -reach; k <= reach; k++)
            for (int32_t i = -reach; i <= reach; i++) {
                if (qg_abs(i) + qg_abs(k) != ring || !qg_is_in_disc(config, i, k) ||
                    !qg_extents_overlap(qg_column_at(&q->links.clearance, x + i, z + k).solid, low,
                                        high))
                    continue;
                q->context->answer.at = qg_point_to_metres(
                    config->scale,
                    (qg_point){x + i + 0.5, (low + high) / 2.0 * config->scale.height_unit,
                               z + k + 0.5});
                qg_report_triangle(q->context, x + i, z + k, low, high, high);
                return;
            }
    /* No solid is there, so try the volumes. Setting the answer clears its volume, which is
     * therefore named again. */
    for (int32_t n = 0; n < 9; n++) {
        const int32_t i = x + n % 3 - 1, k = z + n / 3 - 1;
        if (!qg_report_volume(q->context, i, k, low, high, QG_RULE_NO_LINKS)) continue;
        qg_set_answer(q->context, QG_REASON_FORBIDDEN,
                      (qg_point){i + 0.5, high * config->scale.height_unit, k + 0.5}, 0,
                      "the way passes through a volume in which no link is made");
        (void)qg_report_volume(q->context, i, k, low, high, QG_RULE_NO_LINKS);
        return;
    }
}

/* Returns the x and z of the first cell in a stretch of a lane. */
static qg_fixed cell_of(const qg_lane *lane, const qg_stretch *stretch) {
    const qg_point p = qg_lane_point(lane, qg_inside_stretch(lane, stretch));
    return (qg_fixed){qg_round_down(p.x), 0, qg_round_down(p.z)};
}

/* Finds the stretch of the last lane that is blocked to the greatest height, for feet that come to
 * it at height `y`, and sets `*top` to that height. Returns NULL if the sweep listed none. */
static const qg_stretch *highest_stretch(const link_question *q, int32_t y, int32_t *top) {
    const qg_stretch *highest = NULL;
    *top = y;
    for (uint32_t i = 0; i < q->sweeper.stretches.count; i++) {
        const qg_stretch *stretch = &q->sweeper.stretches.items[i];
        const int32_t blocked_to = qg_extents_top(stretch->blocked, y - 1);
        if (highest && blocked_to <= *top) continue;
        highest = stretch;
        *top = blocked_to;
    }
    return highest;
}

/* Answers for a lane on which the sweep, with no limit on its rise, found no height that both
 * ends can reach. */
static void answer_blocked(const link_question *q, const qg_lane *lane) {
    const qg_link_context *links = &q->links;
    qg_extent free_heights[2];
    const qg_fixed ends[2] = {lane->high.at, lane->low.at};
    for (int i = 0; i < 2; i++)
        (void)qg_standing_clearance(links, qg_blocked_near(links, point_of(q, ends[i])), ends[i].y,
                                    &free_heights[i]);
    const int lower = free_heights[1].high < free_heights[0].high;
    /* If both ends have headroom up to the higher one's height, the obstruction lies between
     * them. */
    const int32_t feet = qg_max(ends[0].y, ends[1].y);
    int32_t top;
    const qg_stretch *stretch = highest_stretch(q, feet, &top);
    if (stretch && free_heights[lower].high >= feet) {
        const qg_fixed cell = cell_of(lane, stretch);
        const qg_point at = {cell.x + 0.5, feet * links->config->scale.height_unit, cell.z + 0.5};
        qg_set_answer(
            q->context, QG_REASON_BLOCKED, at, 0,
            "the body meets geometry on the way, and there is no headroom to rise over it");
        report_contact(q, cell.x, cell.z, feet + 1, feet + links->config->height);
        return;
    }
    if (free_heights[lower].high == QG_HEIGHT_LIMIT) {
        qg_set_answer(q->context, QG_REASON_BLOCKED, point_of(q, ends[0]), 0,
                      "the body has no room to leave the higher floor in this direction");
        return;
    }
    /* Otherwise it is the lower of the two ends' ceilings. */
    const int32_t head = free_heights[lower].high + links->config->height;
    const qg_point at = point_of(q, (qg_fixed){ends[lower].x, head, ends[lower].z});
    qg_set_answer(q->context, QG_REASON_BLOCKED, at, 0, "the head meets geometry above the %s",
                  (lower == 1) == q->upward ? "take-off" : "landing");
    report_contact(q, qg_round_down(at.x), qg_round_down(at.z), head, head);
}

/* Names the first unclimbable triangle, coming from the lane's low end, between two heights. */
static void report_unclimbable_wall(const link_question *q, const qg_lane *lane, int32_t low,
                                    int32_t high) {
    for (int32_t i = qg_round_up(4 * lane->length); i > 0 && q->context->answer.triangle < 0; i--) {
        const qg_point p = qg_lane_point(lane, qg_fmin(i / (4 * lane->length), 1));
        const int32_t x = qg_round_down(p.x), z = qg_round_down(p.z);
        if (qg_is_unclimbable(q->links.window, q->links.config, x, z, low, high))
            qg_report_triangle(q->context, x, z, low, high, high);
    }
}

/* The move exceeds `ability` by `excess` height units. Answers with why it cannot be climbed
 * instead. */
static void answer_too_tall(const link_question *q, const qg_lane *lane, qg_reason reason,
                            double excess, const char *ability) {
    const qg_bake_config *config = q->links.config;
    const int32_t wall = (lane->is_over_wall ? lane->cross.low : lane->high.at.y) - lane->low.at.y;
    const double past_climb = height_unit_metres(q, wall - q->links.climb),
                 amount = height_unit_metres(q, excess);
    const qg_point top = point_of(q, lane->high.at);
    int32_t blocked_to;
    const qg_stretch *stretch = highest_stretch(q, lane->cross.low, &blocked_to);
    /* A wall that is too thick to climb over, or a mere step, is no matter for a climb. */
    const bool is_too_thick = lane->is_over_wall && lane->length > qg_climb_over_reach(config);
    if (q->links.climb == 0 || wall <= config->max_rise || is_too_thick) {
        qg_set_answer(q->context, reason, top, amount, "it is %.2f m too much to %s%s", amount,
                      ability,
                      q->links.climb > 0 && is_too_thick
                          ? " over what is in the way, which is too thick to climb over"
                          : "");
    } else if (past_climb > 0) {
        qg_set_answer(q->context, reason, top, qg_fmin(amount, past_climb),
                      "it is %.2f m too much to %s, and %.2f m too much to climb", amount, ability,
                      past_climb);
    } else {
        const qg_point at = qg_lerp(point_of(q, lane->low.at), top, lane->climb_fails_at);
        qg_set_answer(q->context, QG_REASON_NO_WALL,
                      (qg_point){at.x, lane->climb_fails_y * config->scale.height_unit, at.z},
                      amount,
                      "it is %.2f m too much to %s, and a climb finds no wall that it can hold",
                      amount, ability);
        report_unclimbable_wall(q, lane, lane->climb_fails_y + config->max_rise,
                                lane->climb_fails_y + config->height);
        return;
    }
    if (stretch && reason == QG_REASON_TOO_HIGH &&
        (lane->cross.low > lane->high.at.y + config->max_rise || q->links.climb == 0))
        report_contact(q, cell_of(lane, stretch).x, cell_of(lane, stretch).z, blocked_to,
                       blocked_to);
}

/* Answers, and returns true, if the floor at an end has a rule. `what` is what that forbids. */
static bool answer_from_rules(const link_question *q, qg_surface_point end, uint8_t rule,
                              const char *what) {
    if (!(qg_facts_of(&q->links, end.polygon)->rules & rule)) return false;
    const int32_t x = end.at.x >> QG_SUBCELL_BITS, z = end.at.z >> QG_SUBCELL_BITS,
                  near = q->links.config->max_rise;
    qg_set_answer(q->context, QG_REASON_FORBIDDEN, point_of(q, end.at), 0,
                  "the floor is marked as no place to %s", what);
    if (!qg_report_volume(q->context, x, z, end.at.y - near, end.at.y + near,
                          rule | QG_RULE_NO_LINKS))
        qg_report_triangle(q->context, x, z, end.at.y - near, end.at.y + near, end.at.y);
    return true;
}

static void answer_possible(const link_question *q, qg_point at, const qg_link_move *move) {
    const char *name =
        move->kind == QG_MOVE_WALK ? "this move" : qg_mesh_move_name(q->context->mesh, move->kind);
    const char *by = move->kind == QG_MOVE_WALK ? "" : "this move by ";
    const char *cause = q->context->job.level.input.review_link
                            ? "it was rejected in review, or thinned"
                            : "it was thinned, or runs along no edge's perpendicular";
    if (q->added < 0)
        qg_set_answer(q->context, QG_REASON_NOT_KEPT, at, 0,
                      "the body can make %s%s, but %s, and no other way leads there", by, name,
                      cause);
    else
        qg_set_answer(q->context, QG_REASON_NOT_KEPT, at, q->added,
                      "the body can make %s%s, but %s; the best path is %.2f m longer", by, name,
                      cause, q->added);
}

/* By how many cells a lane exceeds a move's figures. A positive value is a failure. */
typedef struct shortfall {
    double too_far, too_high, too_deep;
} shortfall;

static shortfall shortfall_of(const link_question *q, const qg_lane *lane,
                              const qg_link_move *move) {
    const qg_bake_config *config = q->links.config;
    const int32_t from = (q->upward ? lane->low : lane->high).at.y,
                  to = (q->upward ? lane->high : lane->low).at.y;
    const double unit = config->scale.height_unit, up = (to - from) * unit;
    double farthest = move->envelope.farthest;
    if (move->kind == QG_MOVE_WALK) {
        if (lane->is_clear && qg_is_leap(&q->links, lane)) farthest = config->abilities.leap;
    } else if (move->type->carry && up <= move->envelope.up && -up <= move->envelope.down) {
        /* How far a jump or a glide carries depends on the height, so search for it. */
        qg_range carries = {0, farthest};
        for (int i = 0; i < 20; i++) {
            const double length = (carries.low + carries.high) / 2;
            const qg_way way = qg_way_in_empty_air(length, up);
            *(move->type->fit(&move->limits, &way).tracks ? &carries.low : &carries.high) = length;
        }
        farthest = carries.high;
    }
    return (shortfall){lane->length - farthest, (lane->cross.low - from) * unit - move->envelope.up,
                       -up - move->envelope.down};
}

static void answer_too_far(const link_question *q, const qg_lane *lane, double cells,
                           const char *name) {
    const double amount = qg_explain_metres(q->context, cells);
    qg_set_answer(
        q->context, QG_REASON_TOO_FAR, point_of(q, (q->upward ? lane->high : lane->low).at), amount,
        "it is too far by %.2f m%s%s: the nearest floor is %.2f m from the edge of the mesh",
        amount, name ? " for " : "", name ? name : "", qg_explain_metres(q->context, lane->length));
}

/* Answers for a lane that the four abilities cannot make. The tests come in order: the distance,
 * the clearance and the height. */
static lane_outcome answer_for_abilities(const link_question *q, const qg_lane *lane) {
    const shortfall by = shortfall_of(q, lane, &q->links.moves[QG_FLIGHT_ROW]);
    if (by.too_far > 0) {
        answer_too_far(q, lane, by.too_far, NULL);
        return OUT_OF_REACH;
    }
    if (!lane->has_level || (by.too_high <= 0 && by.too_deep <= 0)) {
        answer_blocked(q, lane);
        return OBSTRUCTED;
    }
    if (by.too_high > 0)
        answer_too_tall(q, lane, QG_REASON_TOO_HIGH, by.too_high * q->links.per_height_unit,
                        "jump");
    else
        answer_too_tall(q, lane, QG_REASON_TOO_DEEP, by.too_deep * q->links.per_height_unit,
                        "drop");
    return BEYOND_THE_MOVE;
}

/* Returns what a move needs besides room, if a lane lacks it, or else NULL. */
static const char *missing_hold(const qg_lane *lane, const qg_link_move *move) {
    if (move->type->tracks & QG_LINK_WALL) return "no wall that it can hold";
    if (move->type->tracks & QG_LINK_WALL_RUN) return "no wall beside a gap";
    return move->type->carry || !lane->has_level ? NULL : "nothing that it is made for";
}

/* Answers for a lane that no named move can make, with the move that comes nearest. A move that
 * has no wall to hold, or is not made for such ground, counts as a body's height farther off. */
static lane_outcome answer_for_table(const link_question *q, const qg_lane *lane) {
    const qg_link_move *nearest = q->links.moves;
    double least = HUGE_VAL;
    for (const qg_link_move *move = nearest; move < q->links.moves + q->links.move_count; move++) {
        const shortfall by = shortfall_of(q, lane, move);
        const double sum = qg_positive_part(by.too_far) + qg_positive_part(by.too_high) +
                           qg_positive_part(by.too_deep) +
                           (missing_hold(lane, move) ? q->links.height : 0);
        if (sum >= least) continue;
        least = sum;
        nearest = move;
    }
    const shortfall by = shortfall_of(q, lane, nearest);
    const char *name = qg_mesh_move_name(q->context->mesh, nearest->kind);
    const qg_point top = point_of(q, lane->high.at);
    if (by.too_far > 0) {
        answer_too_far(q, lane, by.too_far, name);
        return OUT_OF_REACH;
    }
    if (lane->is_clear && (by.too_high > 0 || by.too_deep > 0)) {
        const double amount = qg_explain_metres(q->context, qg_fmax(by.too_high, by.too_deep));
        qg_set_answer(q->context, by.too_high > 0 ? QG_REASON_TOO_HIGH : QG_REASON_TOO_DEEP, top,
                      amount, "it is %.2f m too %s for %s, the move that comes nearest", amount,
                      by.too_high > 0 ? "high" : "deep", name);
        return BEYOND_THE_MOVE;
    }
    if (lane->is_clear && missing_hold(lane, nearest)) {
        qg_set_answer(q->context, QG_REASON_NO_WALL, top, 0,
                      "%s, the move that comes nearest, finds %s", name,
                      missing_hold(lane, nearest));
        return BEYOND_THE_MOVE;
    }
    if (lane->has_level)
        qg_set_answer(q->context, QG_REASON_BLOCKED, top, 0,
                      "every track of %s, the move that comes nearest, meets geometry", name);
    else
        answer_blocked(q, lane);
    return OBSTRUCTED;
}

/* Answers for a lane that has just been swept, and returns how far it got. */
static lane_outcome answer_for_lane(const link_question *q, const qg_lane *lane) {
    const qg_surface_point from = q->upward ? lane->low : lane->high,
                           to = q->upward ? lane->high : lane->low;
    if (answer_from_rules(q, from, QG_RULE_NO_TAKE_OFF, "take off from") ||
        answer_from_rules(q, to, QG_RULE_NO_LANDING, "land on"))
        return FORBIDDEN_END;
    for (const qg_link_move *move = q->links.moves; move < q->links.moves + q->links.move_count;
         move++) {
        if (!qg_fit_lane(&q->links, lane, move, q->upward, 0).tracks) continue;
        answer_possible(q, point_of(q, from.at), move);
        return POSSIBLE;
    }
    return q->links.has_named_moves ? answer_for_table(q, lane) : answer_for_abilities(q, lane);
}

/* Returns the last place on the way from `from` to `to` where the body can stand, or else
 * `from`. */
static qg_surface_point last_standing_point(const qg_link_context *links, qg_point from,
                                            uint32_t polygon, qg_point to) {
    const double length = qg_fmax(qg_plan_distance(from, to), QG_INSET),
                 storey = links->config->height * links->config->scale.height_unit;
    const qg_surface_point start = {qg_point_to_fixed(links->config->scale, from), polygon};
    const double reached = qg_surface_walk(links->map, &polygon, from, to) * length;
    /* The mesh's edge may lie where no body fits, so back away from it by half a cell at a time. */
    for (int i = 0; i < 8; i++) {
        qg_point p = qg_lerp(from, to, qg_fmax(reached - QG_INSET - i * 0.5, 0) / length);
        p.y = qg_surface_height(links->map, polygon, p);
        if (!qg_point_is_in_range(links, p))
            return (qg_surface_point){qg_point_to_fixed(links->config->scale, p), polygon};
        const qg_surface_point surface = qg_find_surface_point(links, p, storey, polygon);
        qg_extent free_heights;
        if (surface.polygon != QG_NONE &&
            qg_standing_clearance(links, qg_blocked_near(links, p), surface.at.y, &free_heights))
            return surface;
    }
    return start;
}

/* Tries each lower end, from the nearest to the edge outward. */
static void try_lanes(link_question *q, qg_point high, uint32_t high_polygon, qg_point low,
                      uint32_t low_polygon) {
    const qg_link_context *links = &q->links;
    /* The high end stays fixed, at the last place before the edge where the body can stand. */
    qg_lane lane = {.high = last_standing_point(links, high, high_polygon, low)};
    const qg_point edge = point_of(q, lane.high.at);
    const double length = qg_plan_distance(low, edge), reach = links->config->abilities.reach + 1;
    qg_explanation best = q->context->answer;
    lane_outcome best_outcome = FORBIDDEN_END;
    for (int32_t i = 0; i <= reach && (i == 0 || i < length); i++) {
        const double distance = qg_fmin(i + 1, length);
        lane.low = last_standing_point(links, low, low_polygon,
                                       length > 0 ? qg_lerp(edge, low, distance / length) : low);
        qg_sweep_lane(&q->sweeper, &lane, &lane);
        if (q->context->scratch.failed) return;
        const lane_outcome outcome = answer_for_lane(q, &lane);
        if (i > 0 && outcome <= best_outcome) continue;
        best_outcome = outcome;
        best = q->context->answer;
    }
    q->context->answer = best;
}

/* Moves `*p` onto the mesh and returns its polygon. If there is none, answers with the reason
 * and returns QG_NONE. */
static uint32_t find_end(qg_explain_context *context, qg_point *p, const char *name) {
    const uint32_t polygon = qg_map_place_point(
        &context->mesh->map, qg_point_to_metres(context->job.config.scale, *p), p);
    if (polygon != QG_NONE) {
        /* Move slightly inside the polygon, so that a line from here does not graze an edge. */
        qg_point corners[QG_MAX_CORNERS];
        const uint32_t count = qg_surface_corners(&context->mesh->map, polygon, corners);
        for (uint32_t k = 0; k < count; k++) *p = qg_lerp(*p, corners[k], 1e-5);
        return polygon;
    }
    qg_find_floor_reason(context, *p);
    const qg_explanation floor = context->answer;
    (void)snprintf(context->answer.message, sizeof context->answer.message,
                   "there is no room to stand at the %s: %.400s", name, floor.message);
    return QG_NONE;
}

/* Sweeps from one point of the mesh toward another, and answers with what stops the body. */
static void answer_move(qg_explain_context *context, qg_point from, uint32_t start, qg_point to,
                        uint32_t end, double added) {
    link_question q = {.context = context, .upward = to.y > from.y, .added = added};
    const qg_point high = q.upward ? to : from, low = q.upward ? from : to;
    uint32_t polygon = q.upward ? end : start;
    qg_window window;
    /* Centre the window on the edge of the higher floor, as the bake of that edge's tile would. */
    if (!build_window(context,
                      qg_lerp(high, low, qg_surface_walk(&context->mesh->map, &polygon, high, low)),
                      &window))
        return;
    const qg_bounds range =
        qg_cells_near_middle(&window, qg_link_range_cells(&context->job.config));
    q.links = qg_link_context_make(&window, qg_clearance_make(&window, range, &context->scratch),
                                   &context->job.config, &context->scratch);
    if (context->scratch.failed) return;
    /* Lift the limit on rising, so that the answer can say by how much the way is too high. */
    q.sweeper.context = &q.links;
    qg_sweep_for(&q.sweeper, q.links.near_moves | q.links.long_moves);
    q.sweeper.tracks |= QG_FIT_LEVEL;
    q.sweeper.needs_side_wall = false;
    q.sweeper.over = 2 * QG_MAX_HEIGHT_UNIT;
    try_lanes(&q, high, q.upward ? end : start, low, q.upward ? start : end);
}

void qg_find_link_reason(qg_explain_context *context, qg_point from, qg_point to) {
    const uint32_t start = find_end(context, &from, "start");
    const uint32_t end = start == QG_NONE ? QG_NONE : find_end(context, &to, "end");
    if (end == QG_NONE) return;
    qg_point stop = from;
    const double added = try_path(context, from, to, &stop);
    if (context->status != QG_OK) return;
    /* A nearly straight path is the answer in itself, and try_path() has already set it. */
    if (added >= 0 && added <= NEARLY_STRAIGHT * (double)context->job.settings.height) return;
    answer_move(context, from, start, to, end, added);
    if (context->answer.reason != QG_REASON_TOO_FAR || added >= 0) return;
    /* If a path gets to another island on the way, what is missing is the move from there. */
    const uint32_t nearer = find_end(context, &stop, "start");
    if (nearer != QG_NONE &&
        qg_island_of(&context->mesh->map, nearer) != qg_island_of(&context->mesh->map, start))
        answer_move(context, stop, nearer, to, end, added);
}
