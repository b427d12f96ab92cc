/* obstacle.c is QinggongObstacle3D: an upright box or cylinder that stands on the node's origin.
 * Before each step the world compares every obstacle with what it last built, and rebuilds once for
 * all that differ. */
#include "world.h"

#include <math.h>
#include <stdlib.h>

#define DEGREES_IN_RADIAN 57.29578f

typedef struct obstacle_node {
    member member;
    uint32_t shape;
    value size;
    bool walkable_top;
    qg_obstacle tried; /* what it was at the last rebuild; its id is 0 before the first */
    uint32_t tried_generation;
    bool is_edited;
} obstacle_node;

static float axis_length(const transform *t, size_t axis) {
    return hypotf(hypotf(t->rows[0][axis], t->rows[1][axis]), t->rows[2][axis]);
}

static qg_obstacle describe(const obstacle_node *self) {
    const transform t = to_transform(ASK(object_of(self), "get_global_transform"));
    const qg_vec3 size = to_point(self->size);
    qg_obstacle solid = QG_OBSTACLE_INIT;
    solid.id = self->tried.id, solid.shape = self->shape, solid.position = t.origin;
    solid.size_x = size.x * axis_length(&t, 0);
    solid.height = size.y * axis_length(&t, 1);
    solid.size_z = size.z * axis_length(&t, 2);
    solid.radius = fmaxf(solid.size_x, solid.size_z) / 2;
    if (self->shape == QG_OBSTACLE_BOX)
        solid.turn = atan2f(-t.rows[2][0], t.rows[0][0]) * DEGREES_IN_RADIAN;
    solid.surface.rules = self->walkable_top ? 0 : QG_RULE_NOT_WALKABLE;
    return solid;
}

/* An upper bound on how far any point of an obstacle has moved, in metres. */
static float movement(const qg_obstacle *a, const qg_obstacle *b) {
    const float turn = fabsf(remainderf(a->turn - b->turn, 360)) / DEGREES_IN_RADIAN;
    return fabsf(a->position.x - b->position.x) + fabsf(a->position.y - b->position.y) +
           fabsf(a->position.z - b->position.z) + fabsf(a->size_x - b->size_x) +
           fabsf(a->size_z - b->size_z) + fabsf(a->height - b->height) + 2 * a->radius * turn;
}

static qg_status rebuild(world_node *world, const qg_change *change, qg_error *error) {
    const qg_status status =
        world->rebuilder ? QG_OK : qg_rebuilder_create(world->mesh, NULL, &world->rebuilder, error);
    return status == QG_OK ? qg_rebuild(world->rebuilder, world->world, change, error) : status;
}

/* Rebuilds round some obstacles, and takes out those that have left. */
static qg_status build(world_node *world, void *const *nodes, size_t count, qg_error *error) {
    list solids = {0};
    for (size_t i = 0; i < count; i++) LIST_ADD(&solids, ((obstacle_node *)nodes[i])->tried);
    qg_change change = QG_CHANGE_INIT;
    change.obstacles = solids.items, change.obstacle_count = count;
    change.removed = world->removed_obstacles.items;
    change.removed_count = world->removed_obstacles.count;
    const qg_status status = rebuild(world, &change, error);
    free(solids.items);
    if (status != QG_OK) return status;
    world->removed_obstacles.count = 0;
    for (size_t i = 0; i < count; i++) ((member *)nodes[i])->generation = world->generation;
    return QG_OK;
}

value obstacles_update(world_node *world) {
    list moved = {0};
    for (size_t i = 0; i < world->obstacles.count; i++) {
        void *node = ((void **)world->obstacles.items)[i];
        obstacle_node *self = node;
        if (!self->tried.id) self->tried.id = ++world->last_obstacle_id;
        const qg_obstacle solid = describe(self);
        /* A body that only trembles at rest must not cause a rebuild in every frame. */
        if (self->tried_generation == world->generation && !self->is_edited &&
            movement(&solid, &self->tried) < world->settings.cell_size / 4)
            continue;
        self->tried = solid, self->tried_generation = world->generation, self->is_edited = false;
        LIST_ADD(&moved, node);
    }
    value result = of_int(GODOT_OK);
    if (moved.count == 0 && world->removed_obstacles.count == 0) return result;
    qg_error error;
    if (build(world, moved.items, moved.count, &error) != QG_OK) {
        /* One bad obstacle must not keep out the rest, so each is tried alone. */
        result = fail(world, "%s", error.message);
        for (size_t i = 0; i < moved.count; i++) build(world, (void **)moved.items + i, 1, &error);
    }
    free(moved.items);
    drawing_update(world);
    return result;
}

/* ---- The class ---- */

static void leave(void *pointer) {
    obstacle_node *self = pointer;
    world_node *world = member_host(&self->member);
    if (world) LIST_ADD(&world->removed_obstacles, self->tried.id);
    member_leave(&self->member);
    self->tried.id = self->tried_generation = 0;
}

static void init(void *pointer) {
    obstacle_node *self = pointer;
    self->shape = QG_OBSTACLE_BOX;
    self->walkable_top = true;
    store(&self->size, of_point((qg_vec3){1, 1, 1}));
}

static void changed(void *pointer, size_t offset) {
    obstacle_node *self = pointer;
    self->is_edited = true;
    if (offset != offsetof(member, world_path) || !to_bool(ASK(object_of(self), "is_inside_tree")))
        return;
    leave(self);
    member_enter(&self->member);
}

static void notified(void *self, int32_t what) {
    if (what == ENTER_TREE) member_enter(self);
    if (what == EXIT_TREE) leave(self);
}

#define AT(field) offsetof(obstacle_node, field)
static const property properties[] = {MEMBER_WORLD_PROPERTY,
                                      {"shape", TYPE(INT), AT(shape), HINT_ENUM, "Cylinder,Box"},
                                      {"size", TYPE(VECTOR3), AT(size), NO_HINT},
                                      {"walkable_top", TYPE(BOOL), AT(walkable_top), NO_HINT},
                                      {0}};

const class_info obstacle_class = {"QinggongObstacle3D",
                                   "Node3D",
                                   sizeof(obstacle_node),
                                   properties,
                                   NULL,
                                   NULL,
                                   init,
                                   changed,
                                   notified,
                                   leave};
