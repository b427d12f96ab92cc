/* agent.c is QinggongAgent3D: a node that its world's crowd moves. It joins the crowd when it is
 * first needed, so it may be placed and given a goal before the world has a mesh. It joins again,
 * with the same orders, whenever the mesh is replaced. */
#include "world.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef enum orders { STAND, GO_TO_GOAL, KEEP_VELOCITY } orders;

typedef struct agent_node {
    member member;
    qg_agent_settings settings;
    value forbidden_moves;
    qg_filter filters[2]; /* they take turns, since the crowd plans again only for another one */
    qg_agent_id id;
    GDObjectInstanceID parent; /* its parent, if that is a Node3D; or 0 */
    orders orders;
    qg_vec3 aim;   /* the goal or the velocity */
    qg_vec3 shown; /* where the node was last put */
    value move;    /* the name of the move that has started and not finished, or null */
    bool is_on_link;
    struct {
        qg_move move;
        qg_vec3 from, to;
    } link;                      /* that it is on, or will take next */
    uint32_t refused_generation; /* of a mesh that it could not join, so that it says so once */
} agent_node;

/* Counts the times that any agent has left its world, as each does before it is freed. */
static atomic_uint departures;

/* ---- Joining ---- */

/* Agents that forbid nothing have no filter, and so can share their searches. */
static bool choose_filter(agent_node *self, const world_node *world) {
    uint32_t forbidden = 0;
    if (!find_moves(self, world, self->forbidden_moves, &forbidden)) return false;
    const qg_filter *old = self->settings.filter;
    if (forbidden == (old ? old->forbidden_moves : 0)) return true;
    qg_filter *filter = &self->filters[old == &self->filters[0]];
    qg_filter_init(filter, sizeof *filter);
    filter->forbidden_moves = forbidden;
    self->settings.filter = forbidden ? filter : NULL;
    return true;
}

static qg_status send_orders(const agent_node *self, qg_crowd *crowd, orders what, qg_vec3 aim,
                             qg_error *error) {
    if (what == GO_TO_GOAL) return qg_crowd_set_goal(crowd, self->id, aim, error);
    if (what == KEEP_VELOCITY) return qg_crowd_set_velocity(crowd, self->id, aim, error);
    return qg_crowd_stop(crowd, self->id, error);
}

/* Puts the agent in the crowd of `world`, which has a mesh, unless it is there. */
static bool join(agent_node *self, const world_node *world) {
    if (self->member.generation == world->generation) return true;
    if (self->refused_generation == world->generation) return false;
    self->refused_generation = world->generation;
    if (!choose_filter(self, world)) return false;
    qg_error error;
    self->shown = to_point(ASK(object_of(self), "get_global_position"));
    if (qg_crowd_add(world->crowd, self->shown, &self->settings, &self->id, &error) != QG_OK)
        return fail(self, "%s", error.message), false;
    self->member.generation = world->generation;
    self->refused_generation = 0;
    if (self->orders != STAND)
        outcome(self, send_orders(self, world->crowd, self->orders, self->aim, &error), &error);
    return true;
}

static void leave(agent_node *self) {
    const world_node *world = member_host(&self->member);
    if (world) qg_crowd_remove(world->crowd, self->id);
    member_leave(&self->member);
    departures++;
    self->refused_generation = 0;
}

/* ---- A step ----
 * Moving a node or sending a signal runs scripts, which may free any agent, free the world or bake
 * it again. So all the news is gathered first. As it is told, an agent's address is trusted only
 * while no agent has left any world; after that, each is looked up by its id. */

typedef struct agent_news {
    GDObjectInstanceID agent;
    agent_node *address;
    uint32_t events;
    qg_vec3 position, from, to;
    bool has_landed; /* it is on the ground now */
    value move;      /* the name of the link that it started, if any */
} agent_news;

static void send(GDObjectInstanceID id, const char *signal, const value *arguments, size_t count) {
    const agent_node *self = instance_with_id(id, &agent_class);
    if (!self) return;
    value all[2 + MAX_PARAMETERS] = {object_of(self), of_name(signal)};
    for (size_t i = 0; i < count; i++) all[2 + i] = arguments[i];
    call_with("emit_signal", all, 2 + count);
}

static void finish_move(GDObjectInstanceID id) {
    agent_node *self = instance_with_id(id, &agent_class);
    if (!self || type_of(self->move) == TYPE(NIL)) return;
    const value name = construct(TYPE(STRING), &self->move, 1);
    store(&self->move, NO_VALUE);
    send(id, "move_finished", &name, 1);
}

/* True if a node leaves its children's coordinates as they are. */
static bool is_at_origin(GDObjectInstanceID id) {
    GDExtensionObjectPtr node = godot.object_get_instance_from_id(id);
    if (!node) return true;
    const transform t = to_transform(ASK(of_object(node), "get_global_transform"));
    bool is_identity = t.origin.x == 0 && t.origin.y == 0 && t.origin.z == 0;
    for (size_t i = 0; i < 9; i++)
        is_identity &= t.rows[i / 3][i % 3] == (i % 4 == 0 ? 1.0f : 0.0f);
    return is_identity;
}

static void send_signals(const agent_news *news) {
    if (news->events & (QG_EVENT_LINK_END | QG_EVENT_LINK_START)) finish_move(news->agent);
    agent_node *self = instance_with_id(news->agent, &agent_class);
    if (self && news->events & QG_EVENT_LINK_START) {
        store(&self->move, news->move);
        send(news->agent, "move_started",
             VALUES(news->move, of_point(news->from), of_point(news->to)));
        if (news->has_landed) finish_move(news->agent);
    }
    if (news->events & QG_EVENT_ARRIVED) send(news->agent, "arrived", NULL, 0);
    if (news->events & QG_EVENT_BLOCKED) send(news->agent, "blocked", NULL, 0);
}

/* Setting a global position inverts the parent's transform each time, and setting a local one
 * does not. Agents mostly share a parent that stands at the origin, where the two are equal.
 */
static void tell_all(const agent_news *all, size_t count) {
    const unsigned departures_before = departures;
    GDObjectInstanceID parent = 0;
    bool is_local_global = true;
    for (const agent_news *news = all; news < all + count; news++) {
        agent_node *self = departures == departures_before
                               ? news->address
                               : instance_with_id(news->agent, &agent_class);
        if (!self || !self->member.world) continue;
        if (self->parent != parent) is_local_global = is_at_origin(parent = self->parent);
        self->shown = news->position;
        (is_local_global ? set_local_position : set_global_position)(self->member.base.object,
                                                                     news->position);
        if (!news->events) continue;
        send_signals(news);
        /* A handler may have moved the parent, so it is looked at again. */
        parent = 0, is_local_global = true;
    }
}

static void note_link(agent_node *self, const world_node *world) {
    qg_crossing crossing = QG_CROSSING_INIT;
    if (!qg_crowd_crossing(world->crowd, self->id, &crossing)) return;
    self->link.move = crossing.move;
    self->link.from = crossing.from, self->link.to = crossing.to;
}

static void gather_news(agent_node *self, const world_node *world, const qg_crowd_agents *agents,
                        list *all) {
    agent_news news = {.agent = self->member.base.id,
                       .address = self,
                       .events = agents->events[self->id],
                       .position = agents->positions[self->id],
                       .has_landed = agents->moves[self->id] == QG_MOVE_WALK};
    /* An agent can be taken off a link with no event, by place() or by a new mesh. */
    if (self->is_on_link && news.has_landed) news.events |= QG_EVENT_LINK_END;
    self->is_on_link = !news.has_landed;
    /* A short link, such as a teleport, is over within one step. Only the note that was made while
     * it lay ahead can then name it. */
    const bool has_started = news.events & QG_EVENT_LINK_START;
    if (has_started && !news.has_landed) note_link(self, world);
    if (has_started) {
        news.move = of_text(qg_mesh_move_name(world->mesh, self->link.move));
        news.from = self->link.from, news.to = self->link.to;
    }
    if (news.events) note_link(self, world);
    const qg_vec3 a = news.position, b = self->shown;
    if (news.events || a.x != b.x || a.y != b.y || a.z != b.z) LIST_ADD(all, news);
}

value agents_step(world_node *world, float seconds) {
    agent_node *const *members = world->agents.items;
    list news = {0};
    for (size_t i = 0; i < world->agents.count; i++) join(members[i], world);
    qg_error error;
    qg_crowd_agents agents = QG_CROWD_AGENTS_INIT;
    qg_status status = qg_crowd_update(world->crowd, seconds, &error);
    if (status == QG_OK) status = qg_crowd_get_agents(world->crowd, &agents, &error);
    for (size_t i = 0; status == QG_OK && i < world->agents.count; i++)
        if (members[i]->member.generation == world->generation)
            gather_news(members[i], world, &agents, &news);
    const value result = outcome(world, status, &error);
    if (news.items) tell_all(news.items, news.count);
    free(news.items);
    return result;
}

/* ---- Methods ---- */

static value give_orders(agent_node *self, orders what, qg_vec3 aim) {
    const world_node *world = instance_with_id(self->member.world, &world_class);
    if (!world)
        return fail(self, "this agent has no world: it is outside the tree, or that was freed");
    if (world->mesh) {
        qg_error error;
        if (!join(self, world)) return of_int(GODOT_FAILED);
        if (send_orders(self, world->crowd, what, aim, &error) != QG_OK)
            return fail(self, "%s", error.message);
    }
    self->orders = what, self->aim = aim;
    return of_int(GODOT_OK);
}

static value go_to(void *self, const value *arguments) {
    return give_orders(self, GO_TO_GOAL, to_point(arguments[0]));
}

static value walk(void *self, const value *arguments) {
    return give_orders(self, KEEP_VELOCITY, to_point(arguments[0]));
}

static value stop(void *self, const value *arguments) {
    (void)arguments;
    return give_orders(self, STAND, (qg_vec3){0, 0, 0});
}

static value place(void *pointer, const value *arguments) {
    agent_node *self = pointer;
    const world_node *world = member_host(&self->member);
    qg_error error;
    if (world && qg_crowd_place(world->crowd, self->id, to_point(arguments[0]), &error) != QG_OK)
        return fail(self, "%s", error.message);
    self->shown = to_point(arguments[0]);
    set_global_position(self->member.base.object, self->shown);
    return of_int(GODOT_OK);
}

/* Returns the agent's world, and fills `agents`; or NULL if it is in no crowd. */
static const world_node *read_crowd(const agent_node *self, qg_crowd_agents *agents) {
    const world_node *world = member_host(&self->member);
    *agents = (qg_crowd_agents)QG_CROWD_AGENTS_INIT;
    return world && qg_crowd_get_agents(world->crowd, agents, NULL) == QG_OK ? world : NULL;
}

static value get_status(void *pointer, const value *arguments) {
    (void)arguments;
    const agent_node *self = pointer;
    qg_crowd_agents all;
    return of_text(
        qg_agent_status_name(read_crowd(self, &all) ? all.statuses[self->id] : QG_AGENT_NONE));
}

static value get_velocity(void *pointer, const value *arguments) {
    (void)arguments;
    const agent_node *self = pointer;
    qg_crowd_agents all;
    return of_point(read_crowd(self, &all) ? all.velocities[self->id] : (qg_vec3){0, 0, 0});
}

static value get_move(void *pointer, const value *arguments) {
    (void)arguments;
    const agent_node *self = pointer;
    return type_of(self->move) == TYPE(NIL) ? of_text(qg_move_name(QG_MOVE_WALK)) : self->move;
}

static value get_move_progress(void *pointer, const value *arguments) {
    (void)arguments;
    const agent_node *self = pointer;
    qg_crowd_agents all;
    return of_float(read_crowd(self, &all) ? all.progress[self->id] : 0);
}

/* ---- The class ---- */

static void init(void *pointer) {
    agent_node *self = pointer;
    self->settings = (qg_agent_settings)QG_AGENT_SETTINGS_INIT;
}

static void changed(void *pointer, size_t offset) {
    agent_node *self = pointer;
    self->refused_generation = 0;
    if (offset == offsetof(member, world_path) && to_bool(ASK(object_of(self), "is_inside_tree"))) {
        leave(self);
        member_enter(&self->member);
    }
    const world_node *world = member_host(&self->member);
    qg_error error;
    if (!world) return;
    if (offset == offsetof(agent_node, forbidden_moves) && !choose_filter(self, world)) return;
    outcome(self, qg_crowd_configure(world->crowd, self->id, &self->settings, &error), &error);
}

static void notified(void *self, int32_t what) {
    if (what == ENTER_TREE) {
        const value parent = ASK(object_of(self), "get_parent");
        ((agent_node *)self)->parent =
            is_a(parent, "Node3D") ? godot.variant_get_object_instance_id(&parent) : 0;
        member_enter(self);
    }
    if (what == EXIT_TREE) leave(self);
}

static void finish(void *pointer) {
    agent_node *self = pointer;
    leave(self);
    store(&self->move, NO_VALUE);
}

#define AT(field) offsetof(agent_node, field)
static const property properties[] = {
    MEMBER_WORLD_PROPERTY,
    {"speed", TYPE(FLOAT), AT(settings.speed), HINT_RANGE, "0,20,0.01,or_greater,suffix:m/s"},
    {"acceleration", TYPE(FLOAT), AT(settings.acceleration), NO_HINT},
    {"radius", TYPE(FLOAT), AT(settings.radius), NO_HINT},
    {"height", TYPE(FLOAT), AT(settings.height), NO_HINT},
    {"priority", TYPE(INT), AT(settings.priority), HINT_RANGE, "0,255"},
    {"forbidden_moves", TYPE(PACKED_STRING_ARRAY), AT(forbidden_moves), NO_HINT},
    {0}};

static const method methods[] = {{"go_to", go_to, TYPE(INT), {{"goal", TYPE(VECTOR3)}}, 0},
                                 {"walk", walk, TYPE(INT), {{"velocity", TYPE(VECTOR3)}}, 0},
                                 {"stop", stop, .result = TYPE(INT)},
                                 {"place", place, TYPE(INT), {{"point", TYPE(VECTOR3)}}, 0},
                                 {"get_status", get_status, .result = TYPE(STRING)},
                                 {"get_velocity", get_velocity, .result = TYPE(VECTOR3)},
                                 {"get_move", get_move, .result = TYPE(STRING)},
                                 {"get_move_progress", get_move_progress, .result = TYPE(FLOAT)},
                                 {0}};

static const method signals[] = {
    {"move_started",
     .parameters = {{"move", TYPE(STRING)}, {"from", TYPE(VECTOR3)}, {"to", TYPE(VECTOR3)}}},
    {"move_finished", .parameters = {{"move", TYPE(STRING)}}},
    {.name = "arrived"},
    {.name = "blocked"},
    {0}};

const class_info agent_class = {
    "QinggongAgent3D", "Node3D", sizeof(agent_node), properties, methods, signals, init, changed,
    notified,          finish};
