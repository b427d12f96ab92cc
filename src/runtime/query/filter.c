/* filter.c: the defaults of a qg_filter, the checks on its fields, and its compilation against a
 * snapshot (filter.h). */
#include "runtime/query/filter.h"

#include <string.h>

#include "base/error.h"
#include "runtime/mesh/edge_gap.h"
#include "runtime/moves/default_costs.h"

#define FILTER_SIZE_V1 (offsetof(qg_filter, user) + sizeof(void *))
#define MAX_COST 1e9f
#define MIN_AREA_COST 1e-3f
#define MAX_MARGIN 100.0f /* metres */

static void set_defaults(qg_filter *filter) {
    *filter = (qg_filter){.struct_size = sizeof *filter,
                          .jump_height = QG_AUTO,
                          .drop_height = QG_AUTO,
                          .leap_distance = QG_AUTO,
                          .climb_height = QG_AUTO,
                          .snap_reach = QG_AUTO,
                          .snap_rise = QG_AUTO,
                          .stamina_recovery = 1};
    for (qg_move move = 0; move < QG_MOVE_COUNT; move++) {
        const bool is_auto = move == QG_MOVE_CLIMB_OVER || move >= QG_MOVE_USER;
        filter->move_factor[move] = is_auto ? QG_AUTO : qg_default_factor(NULL, move);
        filter->move_penalty[move] = is_auto ? QG_AUTO : qg_default_penalty(NULL, move);
        filter->move_drain[move] = move == QG_MOVE_TELEPORT ? 0.0f : 1.0f;
    }
    filter->move_drain[QG_MOVE_CLIMB_OVER] = QG_AUTO;
    for (int area = 0; area < QG_AREA_COUNT; area++) filter->area_cost[area] = 1;
}

void qg_filter_init(qg_filter *filter, size_t struct_size) {
    if (!filter || struct_size < sizeof filter->struct_size) return;
    qg_filter full;
    set_defaults(&full);
    full.struct_size = (uint32_t)struct_size;
    memcpy(filter, &full, struct_size < sizeof full ? struct_size : sizeof full);
}

void qg_filter_set_shortest(qg_filter *filter) {
    for (int move = 0; filter && move < QG_MOVE_COUNT; move++) {
        filter->move_factor[move] = move == QG_MOVE_TELEPORT ? 0.0f : 1.0f;
        filter->move_penalty[move] = 0;
        if (move == QG_MOVE_CLIMB_OVER)
            filter->move_factor[move] = filter->move_penalty[move] = QG_AUTO;
    }
}

/* A climb over a wall costs what a climb up does, unless it is given a cost of its own. Any
 * negative number counts as QG_AUTO, so a caller can scale all the costs in one loop. */
static void inherit_climb_cost(float costs[QG_MOVE_COUNT]) {
    if (costs[QG_MOVE_CLIMB_OVER] < 0) costs[QG_MOVE_CLIMB_OVER] = costs[QG_MOVE_CLIMB_UP];
}

/* A named move costs what its row says, unless it is given a cost of its own. A caller who scales
 * QG_AUTO scales that default. */
static void inherit_table_costs(qg_filter *filter, const qg_settings *settings) {
    for (qg_move move = QG_MOVE_USER; move < QG_MOVE_COUNT; move++) {
        if (filter->move_factor[move] < 0)
            filter->move_factor[move] *= -qg_default_factor(settings, move);
        if (filter->move_penalty[move] < 0)
            filter->move_penalty[move] *= -qg_default_penalty(settings, move);
    }
}

static qg_status check_length(float value, bool may_be_auto, const char *name, qg_error *err) {
    if ((value >= 0 && isfinite(value)) || (may_be_auto && value == QG_AUTO)) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "filter: %s is %g m; need finite and >= 0%s", name,
                   (double)value, may_be_auto ? ", or QG_AUTO" : "");
}

static qg_status check_costs(const float *costs, int count, float least, const char *name,
                             qg_error *err) {
    int good = 0; /* counted first without a branch, which the compiler turns into vector code */
    for (int i = 0; i < count; i++) good += (costs[i] >= least) & (costs[i] <= MAX_COST);
    for (int i = 0; good < count && i < count; i++)
        if (!(costs[i] >= least && costs[i] <= MAX_COST))
            return QG_FAIL_AT(err, QG_ERR_ARGUMENT, i, "filter: %s[%d] is %g; need %g to %g", name,
                              i, (double)costs[i], (double)least, (double)MAX_COST);
    return QG_OK;
}

static qg_status check_margin(float value, const char *name, qg_error *err) {
    if (value >= 0 && value <= MAX_MARGIN) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "filter: %s is %g m; need 0 to %g", name, (double)value,
                   (double)MAX_MARGIN);
}

static qg_status check_amount(float value, float most, const char *name, qg_error *err) {
    if (value >= 0 && value <= most) return QG_OK;
    return QG_FAIL(err, QG_ERR_ARGUMENT, "filter: %s is %g; need 0 to %g", name, (double)value,
                   (double)most);
}

static qg_status check_stamina(const qg_filter *f, qg_error *err) {
    qg_status status = check_amount(f->stamina, MAX_COST, "stamina", err);
    if (!status) status = check_amount(f->stamina_spent, f->stamina, "stamina_spent", err);
    if (!status) status = check_amount(f->stamina_recovery, MAX_COST, "stamina_recovery", err);
    return status ? status : check_costs(f->move_drain, QG_MOVE_COUNT, 0, "move_drain", err);
}

static qg_status check_filter(const qg_filter *f, qg_error *err) {
    qg_status status = check_length(f->jump_height, true, "jump_height", err);
    if (!status) status = check_length(f->drop_height, true, "drop_height", err);
    if (!status) status = check_length(f->leap_distance, true, "leap_distance", err);
    if (!status) status = check_length(f->climb_height, true, "climb_height", err);
    if (!status) status = check_length(f->max_cost, false, "max_cost", err);
    if (!status) status = check_length(f->goal_radius, false, "goal_radius", err);
    if (!status) status = check_margin(f->wall_margin, "wall_margin", err);
    if (!status) status = check_margin(f->drop_margin, "drop_margin", err);
    if (!status) status = check_costs(f->move_factor, QG_MOVE_COUNT, 0, "move_factor", err);
    if (!status) status = check_costs(f->move_penalty, QG_MOVE_COUNT, 0, "move_penalty", err);
    if (!status) status = check_costs(f->area_cost, QG_AREA_COUNT, MIN_AREA_COST, "area_cost", err);
    if (!status && f->stamina != 0) status = check_stamina(f, err);
    if (!status && f->options & ~(uint32_t)(QG_PARABOLAS_ONLY | QG_FOLLOW_GROUND))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "filter: options is 0x%x, which has unknown bits",
                       f->options);
    return status;
}

static void set_access(qg_access *access, const qg_snapshot *world, const qg_filter *filter) {
    const qg_settings *body = &world->map->settings;
    *access = (qg_access){.world = world, .map = world->map, .jump_height = body->jump_height};
    if (filter) {
        /* Areas that the world does not use are ignored, so that forbidding them keeps the fast
         * path. */
        access->forbidden_areas = filter->forbidden_areas & world->connectivity->areas;
        access->required_flags = filter->required_flags;
        access->forbidden_flags = filter->forbidden_flags;
        if (filter->jump_height >= 0 && filter->jump_height < body->jump_height)
            access->jump_height = filter->jump_height;
        access->reach_is_given = filter->snap_reach != QG_AUTO;
        access->rise_is_given = filter->snap_rise != QG_AUTO;
    }
    access->all_open = !access->forbidden_areas && !access->required_flags &&
                       !access->forbidden_flags && world->polygons_off.count == 0;
    const qg_scale scale = world->map->scale;
    access->reach = filter && access->reach_is_given ? (double)filter->snap_reach / scale.cell
                                                     : qg_widest_gap(body, scale);
    access->rise =
        (double)(filter && access->rise_is_given ? filter->snap_rise : 2 * body->height) /
        scale.cell;
}

qg_status qg_access_read(qg_access *access, const qg_snapshot *world, const qg_filter *filter,
                         qg_error *err) {
    if (filter) {
        if (filter->struct_size < FILTER_SIZE_V1 || filter->struct_size > sizeof *filter)
            return QG_FAIL(err, QG_ERR_VERSION,
                           "filter: not made by qg_filter_init(), or newer than this library");
        qg_status status = check_length(filter->snap_reach, true, "snap_reach", err);
        if (!status) status = check_length(filter->snap_rise, true, "snap_rise", err);
        if (status) return status;
    }
    set_access(access, world, filter);
    return QG_OK;
}

qg_closure qg_closure_of(const qg_access *access, uint32_t id) {
    const qg_tile_instance *instance = qg_instance_of(access->map, id);
    const qg_attributes attributes = qg_tile_attributes(instance->tile, id - instance->first_id);
    if (access->forbidden_areas >> attributes.area & 1 ||
        (attributes.flags & access->required_flags) != access->required_flags ||
        qg_is_shut(access, attributes.user_id, attributes.flags))
        return QG_CLOSED;
    qg_closure closure = QG_OPEN;
    for (uint32_t next = attributes.contacts; next != 0;) {
        const qg_door_contact contact = instance->tile->doors->contacts.items[next - 1];
        next = contact.next;
        if (!qg_is_shut(access, contact.user_id, contact.flags)) continue;
        if (contact.is_inside) return QG_CLOSED;
        closure = QG_NEAR_SHUT_DOOR;
    }
    return closure;
}

/* Lowers one ability to the filter's value, and forbids `moves` if the ability is then 0. */
static void limit_ability(qg_compiled_filter *filter, float *ability, float wanted,
                          uint32_t moves) {
    if (wanted != QG_AUTO && wanted < *ability) {
        *ability = wanted;
        filter->abilities_reduced = true;
    }
    if (*ability == 0) filter->moves &= ~moves;
}

/* Works out which moves are allowed, and whether the filter takes any link or part of one away. */
static void set_moves(qg_compiled_filter *compiled, const qg_snapshot *world) {
    const qg_filter *filter = &compiled->source;
    const uint32_t offered = world->connectivity->moves | world->added_moves;
    qg_settings body = world->map->settings;
    compiled->moves = offered & ~qg_with_climb_over(filter->forbidden_moves);
    compiled->has_hand_links =
        compiled->moves & (world->connectivity->placed_moves | world->added_moves);
    compiled->all_links = compiled->moves == offered;
    compiled->abilities_reduced = false;
    limit_ability(compiled, &body.jump_height, filter->jump_height, QG_MOVE_BIT(QG_MOVE_JUMP_UP));
    limit_ability(compiled, &body.drop_height, filter->drop_height, QG_MOVE_BIT(QG_MOVE_DROP));
    limit_ability(compiled, &body.leap_distance, filter->leap_distance, QG_MOVE_BIT(QG_MOVE_LEAP));
    limit_ability(compiled, &body.climb_height, filter->climb_height,
                  QG_MOVE_BIT(QG_MOVE_CLIMB_UP) | QG_MOVE_BIT(QG_MOVE_CLIMB_DOWN) |
                      QG_MOVE_BIT(QG_MOVE_CLIMB_OVER));
    compiled->abilities = compiled->abilities_reduced ? qg_abilities_of(&body) : world->abilities;
    if (compiled->abilities_reduced || filter->options & QG_PARABOLAS_ONLY || filter->judge_link ||
        filter->stamina > 0 || world->links_off.count > 0)
        compiled->all_links = false;
}

/* Finds the lowest prices that a path can meet in this world, from which the heuristic makes its
 * lower bounds. */
static void set_least_costs(qg_compiled_filter *compiled, const qg_snapshot *world) {
    const qg_filter *filter = &compiled->source;
    double least = MAX_COST, most = 0, penalty = MAX_COST, factor = MAX_COST;
    for (uint64_t areas = world->connectivity->areas; areas; areas &= areas - 1) {
        least = qg_fmin(least, filter->area_cost[qg_lowest_bit(areas)]);
        most = qg_fmax(most, filter->area_cost[qg_lowest_bit(areas)]);
    }
    compiled->uniform_rate = least == most ? least : 0;
    const uint32_t found = compiled->moves & world->connectivity->found_moves;
    for (uint32_t moves = found; moves; moves &= moves - 1) {
        factor = qg_fmin(factor, filter->move_factor[qg_lowest_bit(moves)]);
        penalty = qg_fmin(penalty, filter->move_penalty[qg_lowest_bit(moves)]);
    }
    compiled->min_rate = qg_fmin(least, factor);
    compiled->min_factor = factor;
    compiled->min_penalty = penalty / world->map->scale.cell;
}

static void set_link_prices(qg_compiled_filter *filter, uint32_t found, double cell) {
    for (uint32_t moves = found | QG_MOVE_BIT(QG_MOVE_WALK); moves; moves &= moves - 1) {
        const qg_move move = qg_lowest_bit(moves);
        const bool allowed = filter->moves & QG_MOVE_BIT(move);
        filter->link_prices[move] =
            (qg_link_price){allowed ? filter->source.move_penalty[move] / cell : HUGE_VAL,
                            filter->source.move_factor[move]};
    }
}

void qg_refresh_filter(qg_compiled_filter *filter, const qg_snapshot *world) {
    const double cell = world->map->scale.cell;
    set_access(&filter->access, world, &filter->source);
    set_moves(filter, world);
    set_least_costs(filter, world);
    if (filter->moves != 0) set_link_prices(filter, world->connectivity->found_moves, cell);
    filter->max_cost =
        filter->source.max_cost > 0 ? (double)filter->source.max_cost / cell : HUGE_VAL;
    filter->goal_radius = (double)filter->source.goal_radius / cell;
}

qg_status qg_compile_filter(qg_compiled_filter *compiled, const qg_snapshot *world,
                            const qg_filter *filter, qg_error *err) {
    qg_status status = qg_access_read(&compiled->access, world, filter, err);
    if (status != QG_OK) return status;
    if (!filter || filter->struct_size < sizeof *filter) set_defaults(&compiled->source);
    if (filter) {
        memcpy(&compiled->source, filter, filter->struct_size);
        compiled->source.struct_size = sizeof *filter;
    }
    inherit_climb_cost(compiled->source.move_factor);
    inherit_climb_cost(compiled->source.move_penalty);
    inherit_climb_cost(compiled->source.move_drain);
    inherit_table_costs(&compiled->source, &world->map->settings);
    if (filter) status = check_filter(&compiled->source, err);
    if (status == QG_OK) qg_refresh_filter(compiled, world);
    return status;
}
