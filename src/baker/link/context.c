/* context.c: turns the settings into the link stage's table of moves, and derives the stage's
 * limits from that. */
#include "baker/link/context.h"

#include "baker/link/blocks.h"

#define DETOUR 1.25 /* body heights that a route may add and still replace a link */

/* An island is tiny if it is smaller than a square whose side is this fraction of that detour. */
#define TINY_ISLAND 0.3

/* A probe goes one cell farther than any link, and starts anywhere in its own cell. */
int32_t qg_link_range_cells(const qg_bake_config *config) {
    const int32_t cells = qg_round_up(config->abilities.reach) + 2;
    return (cells + QG_BLOCK_CELLS - 1) / QG_BLOCK_CELLS * QG_BLOCK_CELLS;
}

static double detour_of(const qg_bake_config *config) {
    return DETOUR * config->height * config->scale.height_unit;
}

int32_t qg_link_dependency_cells(const qg_bake_config *config) {
    return qg_link_range_cells(config) + qg_max(qg_block_border(config), config->margin);
}

int32_t qg_link_reach(const qg_bake_config *config) {
    return (qg_link_range_cells(config) + QG_TILE_CELLS - 1) / QG_TILE_CELLS;
}

bool qg_is_tiny_island(const qg_bake_config *config, int64_t area2) {
    const double side = TINY_ISLAND * detour_of(config) * QG_SUBCELLS;
    return (double)area2 < 2 * side * side;
}

/* Returns the least distance, in cells, from any point at which the feet are free to any solid. */
static double least_clearance(const qg_bake_config *config) {
    const double radius = qg_swept_radius(config);
    double least = radius - QG_FINE_ALLOWANCE - sqrt(0.5) / QG_FINE;
    /* Whole cells may come nearer. This goes round the cells just outside the dilating disc. */
    for (int32_t i = 1, k = qg_core_reach(config, 0) + 2; k > 0; i++) {
        while (k > 0 && !qg_is_in_disc(config, i, k - 1)) k--;
        least = qg_fmin(least, sqrt((i - 1) * (i - 1) + qg_max(k - 1, 0) * qg_max(k - 1, 0)));
    }
    return least;
}

/* A track midway between two lanes must still keep the promised distance from every solid, and by
 * Pythagoras that gives the spacing. It is also at most two cells, because a volume that forbids
 * links is dilated by only one. The last 3% allows for the rounding of the lanes' ends. */
static double lane_spacing_of(const qg_bake_config *config) {
    const double kept = least_clearance(config), promised = qg_fmax(config->radius - 1, 0);
    return 0.97 * qg_fmin(2 * sqrt(kept * kept - promised * promised), 2);
}

/* Adds a row to the table, and widens the context's limits to cover it. */
static void add_move(qg_link_context *context, const qg_move_type *type, qg_move_limits limits,
                     qg_move kind) {
    const uint32_t row = context->move_count++;
    const qg_move_envelope most = type->envelope(&limits);
    context->moves[row] = (qg_link_move){type, limits, most, kind};
    /* A short move that can rise and fall straight gains nothing by starting on open ground. */
    const bool is_long =
        type->carry && (most.farthest > qg_near_reach(context) || !(type->tracks & QG_FIT_LEVEL));
    if (is_long) context->long_moves |= qg_both_ways(row);
    /* Every move but a glide is also sought between nearby edges. */
    if (type->tracks & QG_LINK_GLIDE) return;
    context->near_moves |= qg_both_ways(row);
    context->reach = qg_fmax(
        context->reach, is_long ? qg_fmin(most.farthest, qg_near_reach(context)) : most.farthest);
    const int32_t up = qg_height_units(context, most.up),
                  down = qg_height_units(context, most.down);
    context->depth = qg_max(context->depth, qg_max(up, down));
    if (type->tracks & QG_LINK_WALL) {
        context->climb = qg_max(context->climb, up);
        context->over = qg_max(context->over, context->config->height);
    } else {
        context->rise = qg_max(context->rise, up);
        context->fall = qg_max(context->fall, down);
        context->over = qg_max(context->over, qg_height_units(context, most.over));
    }
}

/* The four abilities are a flight and a climb. qg_fit_lane() adds the two rules that a row cannot
 * state: a leap has its own reach, and this climb crosses no gap. */
static void add_default_moves(qg_link_context *context) {
    const qg_abilities *can = &context->config->abilities;
    qg_move_limits limits = {
        can->jump, can->reach, can->drop, 0, can->step, context->height, context->config->radius};
    add_move(context, &qg_flight_type, limits, QG_MOVE_WALK);
    limits.rise = can->climb;
    if (can->climb > 0) add_move(context, &qg_climb_type, limits, QG_MOVE_WALK);
}

static const qg_polygon_facts *list_facts(const qg_map *map, qg_arena *arena) {
    qg_polygon_facts *facts = QG_NEW(arena, qg_polygon_facts, map->id_limit);
    for (const qg_tile_instance *instance = qg_next_instance(map, NULL); instance && facts;
         instance = qg_next_instance(map, instance))
        for (uint32_t p = 0; p < instance->tile->polygon_count; p++) {
            const qg_attributes attributes = qg_tile_attributes(instance->tile, p);
            facts[instance->first_id + p] = (qg_polygon_facts){
                instance->island[instance->tile->piece[p]], attributes.area, attributes.rules};
        }
    return facts;
}

qg_link_context qg_link_context_make(const qg_window *window, qg_clearance clearance,
                                     const qg_bake_config *config, qg_arena *arena) {
    const qg_settings *settings = &window->map.settings;
    qg_link_context context = {
        .window = window,
        .map = &window->map,
        .config = config,
        .arena = arena,
        .clearance = clearance,
        .has_named_moves = settings->move_count > 0,
        .per_height_unit = 1 / config->scale.height_unit,
        .height = config->height * config->scale.height_unit,
        .detour = detour_of(config),
        .lane_spacing = lane_spacing_of(config),
        .foot_tolerance = qg_min(config->max_rise + qg_cells_within(config->radius) * config->slope,
                                 qg_most_foot_tolerance(config))};
    context.facts = list_facts(context.map, arena);
    context.walk_nodes = QG_ZEROS(arena, uint8_t, context.map->id_limit);
    context.polygon_cache = qg_polygon_cache_make(context.map, arena);
    for (int32_t i = 0; i < window->width * window->width; i++)
        context.has_unclimbable |= window->columns[i] && window->columns[i]->unclimbable.first;
    for (uint32_t row = 0; row < settings->move_count; row++)
        add_move(&context, qg_move_type_of(settings->moves[row].type),
                 qg_move_limits_of(settings, &settings->moves[row]), QG_MOVE_USER + row);
    if (!context.has_named_moves) add_default_moves(&context);
    return context;
}

qg_move_set qg_moves_in_envelope(const qg_link_context *context, qg_move_set set, double length,
                                 qg_range drop) {
    qg_move_set able = 0;
    for (uint32_t row = 0; row < context->move_count; row++) {
        const qg_move_envelope *most = &context->moves[row].envelope;
        if (length > most->farthest) continue;
        if (drop.low <= most->down && -drop.high <= most->up) able |= qg_move_set_of(row, false);
        if (drop.low <= most->up && -drop.high <= most->down) able |= qg_move_set_of(row, true);
    }
    return set & able;
}

qg_move_set qg_moves_with_tracks(const qg_link_context *context, qg_move_set set, uint32_t tracks) {
    for (uint32_t row = 0; row < context->move_count; row++)
        if (!(context->moves[row].type->tracks & tracks)) set &= ~qg_both_ways(row);
    return set;
}
