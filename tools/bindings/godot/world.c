/* world.c is QinggongWorld3D, which bakes a scene, holds one world on the mesh, finds paths, and
 * steps its crowd in each physics frame. The mesh is in global coordinates. */
#include "world.h"

#include "resources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(field) offsetof(world_node, field)

/* ---- The mesh ---- */

static void close_mesh(world_node *self) {
    qg_rebuilder_destroy(self->rebuilder);
    qg_crowd_destroy(self->crowd);
    qg_query_destroy(self->query);
    qg_world_destroy(self->world);
    qg_mesh_destroy(self->mesh);
    self->rebuilder = NULL, self->crowd = NULL, self->query = NULL;
    self->world = NULL, self->mesh = NULL;
    self->removed_obstacles.count = 0;
    self->generation++;
}

/* Takes over `mesh`, which may be NULL. Members see the new generation, and join again. */
static value open_mesh(world_node *self, qg_mesh *mesh) {
    close_mesh(self);
    self->mesh = mesh;
    qg_error error;
    qg_status status = mesh ? qg_world_create(mesh, &self->world, &error) : QG_OK;
    if (mesh && status == QG_OK) status = qg_query_create(self->world, &self->query, &error);
    if (mesh && status == QG_OK) status = qg_crowd_create(self->world, NULL, &self->crowd, &error);
    if (status != QG_OK) close_mesh(self);
    drawing_update(self);
    return outcome(self, status, &error);
}

static value fail_without_mesh(world_node *self) {
    return fail(self, "this world has no mesh; call bake(), or set mesh");
}

/* A bake that fails leaves the old mesh in place. */
static value bake_corners(world_node *self, const qg_vec3 *corners, size_t count) {
    qg_settings settings = self->settings;
    settings.flags =
        (self->allow_obstacles ? QG_KEEP_SPANS : 0u) | (self->two_sided ? QG_TWO_SIDED : 0u);
    if (!moves_to_settings(self, self->moves, &settings)) return of_int(GODOT_FAILED);
    if (count == 0) return fail(self, "there are no triangles to bake");
    if (count % 3 != 0) return fail(self, "faces must hold three points for each triangle");
    list indices = {0};
    for (uint32_t i = 0; i < count; i++) LIST_ADD(&indices, i);
    const qg_frame frame = QG_FRAME_GODOT;
    qg_input input = QG_INPUT_INIT;
    input.vertices = &corners->x, input.vertex_count = count;
    input.triangles = indices.items, input.triangle_count = count / 3;
    input.frame = &frame;
    qg_hints hints = QG_HINTS_INIT;
    if (qg_input_hints(&input, &settings, NULL, &hints, NULL) == QG_OK && hints.flags)
        warn(hints.message);
    qg_mesh *mesh;
    qg_error error;
    value resource = NO_VALUE;
    qg_status status = qg_bake(&input, &settings, NULL, &mesh, &error);
    free(indices.items);
    if (status == QG_OK) status = mesh_to_resource(mesh, &resource, &error);
    if (status != QG_OK) {
        qg_mesh_destroy(mesh);
        return outcome(self, status, &error);
    }
    store(&self->mesh_resource, resource);
    return open_mesh(self, mesh);
}

static value bake_faces(void *self, const value *arguments) {
    size_t count;
    const qg_vec3 *corners = to_points(arguments[0], &count);
    return bake_corners(self, corners, count);
}

static value bake(void *pointer, const value *arguments) {
    (void)arguments;
    world_node *self = pointer;
    value root = object_of(self);
    if (!to_bool(ASK(root, "is_inside_tree"))) return fail(self, "bake() needs the scene tree");
    if (to_bool(self->source)) root = CALL(root, "get_node_or_null", self->source);
    if (!to_bool(root)) return fail(self, "source names no node");
    list corners = {0};
    gather_geometry(root, &self->sources, &corners);
    const value result = bake_corners(self, corners.items, corners.count);
    free(corners.items);
    if (to_int(result) == GODOT_OK && is_in_editor())
        ASK(singleton("EditorInterface"), "mark_scene_as_unsaved");
    return result;
}

/* ---- Paths and links ---- */

bool find_moves(void *self, const world_node *world, value names, uint32_t *moves) {
    for (size_t i = size_of(names); i-- > 0;) {
        char name[2 * QG_MOVE_NAME_SIZE];
        to_text(item_of(names, i), name, sizeof name);
        qg_move move = QG_MOVE_WALK + 1;
        for (; move < QG_MOVE_COUNT; move++) {
            const char *known = qg_mesh_move_name(world->mesh, move);
            if (known && strcmp(name, known) == 0) break;
        }
        if (move == QG_MOVE_COUNT) {
            fail(self, "'%s' is no move of this mesh that can be forbidden", name);
            return false;
        }
        *moves |= QG_MOVE_BIT(move);
    }
    return true;
}

/* After an error the dictionary is empty. */
static value find_path(void *pointer, const value *arguments) {
    static const char *const statuses[] = {"failed", "partial", "complete"};
    world_node *self = pointer;
    const value result = construct(TYPE(DICTIONARY), NULL, 0);
    if (!self->mesh) return fail_without_mesh(self), result;
    qg_filter filter;
    const bool is_filtered = to_bool(arguments[2]);
    if (is_filtered) {
        qg_filter_init(&filter, sizeof filter);
        if (!find_moves(self, self, arguments[2], &filter.forbidden_moves)) return result;
    }
    qg_path path = QG_PATH_INIT;
    qg_error error;
    if (qg_find_path(self->query, to_point(arguments[0]), to_point(arguments[1]),
                     is_filtered ? &filter : NULL, &path, &error) != QG_OK)
        return fail(self, "%s", error.message), result;
    const value moves = construct(TYPE(PACKED_STRING_ARRAY), NULL, 0);
    for (size_t leg = 0; leg + 1 < path.point_count; leg++)
        CALL(moves, "append", of_text(qg_mesh_move_name(self->mesh, path.moves[leg])));
    set_item(result, of_text("status"), of_text(statuses[path.status]));
    set_item(result, of_text("points"), of_points(path.points, path.point_count));
    set_item(result, of_text("moves"), moves);
    set_item(result, of_text("length"), of_float(path.length));
    set_item(result, of_text("cost"), of_float(path.cost));
    return result;
}

static value nearest_point(void *pointer, const value *arguments) {
    world_node *self = pointer;
    qg_spot spot = {0};
    qg_error error;
    if (!self->mesh)
        fail_without_mesh(self);
    else
        outcome(self, qg_nearest_point(self->query, to_point(arguments[0]), NULL, &spot, &error),
                &error);
    return of_point(spot.polygon ? spot.position : (qg_vec3){INFINITY, INFINITY, INFINITY});
}

static value add_teleport(void *pointer, const value *arguments) {
    world_node *self = pointer;
    if (!self->mesh) return fail_without_mesh(self);
    qg_hand_link link = QG_HAND_LINK_INIT;
    link.from[0] = link.from[1] = to_point(arguments[0]);
    link.to[0] = link.to[1] = to_point(arguments[1]);
    link.two_way = to_bool(arguments[2]);
    qg_error error;
    const qg_status status = qg_world_add_link(self->world, &link, sizeof link, NULL, &error);
    drawing_update(self);
    return outcome(self, status, &error);
}

/* ---- Stepping ---- */

static value update_obstacles(void *pointer, const value *arguments) {
    (void)arguments;
    world_node *self = pointer;
    return self->mesh ? obstacles_update(self) : fail_without_mesh(self);
}

static value step(void *pointer, const value *arguments) {
    world_node *self = pointer;
    if (!self->mesh) return fail_without_mesh(self);
    const value rebuilt = obstacles_update(self), moved = agents_step(self, to_float(arguments[0]));
    return to_int(rebuilt) == GODOT_OK ? moved : rebuilt;
}

/* ---- Members ---- */

static list *list_of_kind(world_node *world, const member *self) {
    return self->base.class == &agent_class ? &world->agents : &world->obstacles;
}

void member_enter(member *self) {
    value node = object_of(self);
    world_node *world = NULL;
    if (to_bool(self->world_path))
        world = instance_in(CALL(node, "get_node_or_null", self->world_path), &world_class);
    else
        while (!world && to_bool(node = ASK(node, "get_parent")))
            world = instance_in(node, &world_class);
    if (world) {
        self->world = world->base.id;
        LIST_ADD(list_of_kind(world, self), self->base.id);
    } else if (!is_in_editor()) {
        fail(self, "this node needs a QinggongWorld3D above it, or in world_path");
    }
}

void member_leave(member *self) {
    world_node *world = instance_with_id(self->world, &world_class);
    self->world = 0, self->generation = 0;
    if (!world) return;
    list *members = list_of_kind(world, self);
    GDObjectInstanceID *ids = members->items;
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++)
        if (ids[i] != self->base.id) ids[kept++] = ids[i];
    members->count = kept;
}

world_node *member_host(const member *self) {
    world_node *world = instance_with_id(self->world, &world_class);
    return world && world->mesh && world->generation == self->generation ? world : NULL;
}

/* ---- The class ---- */

static void init(void *pointer) {
    world_node *self = pointer;
    self->settings = (qg_settings)QG_SETTINGS_INIT;
    self->sources = (geometry_sources){true, true, UINT32_MAX};
    self->allow_obstacles = self->bake_on_ready = self->auto_step = true;
    store(&self->bake_button, construct(TYPE(CALLABLE), VALUES(object_of(self), of_name("bake"))));
}

static void changed(void *pointer, size_t offset) {
    world_node *self = pointer;
    if (offset == AT(mesh_resource))
        open_mesh(self, to_bool(self->mesh_resource) ? mesh_from_resource(self, self->mesh_resource)
                                                     : NULL);
    if (offset == AT(show_mesh)) drawing_update(self);
}

static void notified(void *pointer, int32_t what) {
    world_node *self = pointer;
    if (what == READY && !is_in_editor()) {
        CALL(object_of(self), "set_physics_process_internal", of_bool(true));
        if (self->bake_on_ready && !to_bool(self->mesh_resource)) bake(self, NULL);
    } else if (what == INTERNAL_PHYSICS_PROCESS && self->auto_step && self->mesh) {
        step(self, (value[]){ASK(object_of(self), "get_physics_process_delta_time")});
    }
}

static void finish(void *pointer) {
    world_node *self = pointer;
    close_mesh(self);
    free(self->agents.items);
    free(self->obstacles.items);
    free(self->removed_obstacles.items);
}

enum { HINT_PHYSICS_LAYERS = 11 };
static const property properties[] = {
    {"mesh", TYPE(OBJECT), AT(mesh_resource), HINT_RESOURCE, "QinggongMesh"},
    {"bake_button", TYPE(CALLABLE), AT(bake_button), HINT_BUTTON, "Bake"},
    {"bake_on_ready", TYPE(BOOL), AT(bake_on_ready), NO_HINT},
    {"show_mesh", TYPE(BOOL), AT(show_mesh), NO_HINT},
    {"auto_step", TYPE(BOOL), AT(auto_step), NO_HINT},
    {"source", TYPE(NODE_PATH), AT(source), NO_HINT},
    {"use_meshes", TYPE(BOOL), AT(sources.meshes), NO_HINT},
    {"use_collision_shapes", TYPE(BOOL), AT(sources.collision_shapes), NO_HINT},
    {"collision_mask", TYPE(INT), AT(sources.collision_mask), HINT_PHYSICS_LAYERS, ""},
    {"two_sided", TYPE(BOOL), AT(two_sided), NO_HINT},
    {"allow_obstacles", TYPE(BOOL), AT(allow_obstacles), NO_HINT},
    {"cell_size", TYPE(FLOAT), AT(settings.cell_size), METRES},
    {"cell_height", TYPE(FLOAT), AT(settings.cell_height), METRES},
    {"radius", TYPE(FLOAT), AT(settings.radius), METRES},
    {"ledge_radius", TYPE(FLOAT), AT(settings.ledge_radius), NO_HINT},
    {"height", TYPE(FLOAT), AT(settings.height), METRES},
    {"step_height", TYPE(FLOAT), AT(settings.step), METRES},
    {"slope", TYPE(FLOAT), AT(settings.slope), HINT_RANGE, "0,85,0.1,degrees"},
    {"min_island_area", TYPE(FLOAT), AT(settings.min_island_area), NO_HINT},
    {"jump_height", TYPE(FLOAT), AT(settings.jump_height), METRES},
    {"drop_height", TYPE(FLOAT), AT(settings.drop_height), METRES},
    {"leap_distance", TYPE(FLOAT), AT(settings.leap_distance), METRES},
    {"climb_height", TYPE(FLOAT), AT(settings.climb_height), METRES},
    {"moves", TYPE(OBJECT), AT(moves), HINT_RESOURCE, "QinggongMoves"},
    {0}};

static const method methods[] = {
    {"bake", bake, .result = TYPE(INT)},
    {"bake_faces", bake_faces, TYPE(INT), {{"faces", TYPE(PACKED_VECTOR3_ARRAY)}}, 0},
    {"find_path",
     find_path,
     TYPE(DICTIONARY),
     {{"start", TYPE(VECTOR3)},
      {"goal", TYPE(VECTOR3)},
      {"forbidden_moves", TYPE(PACKED_STRING_ARRAY)}},
     1},
    {"nearest_point", nearest_point, TYPE(VECTOR3), {{"point", TYPE(VECTOR3)}}, 0},
    {"add_teleport",
     add_teleport,
     TYPE(INT),
     {{"from", TYPE(VECTOR3)}, {"to", TYPE(VECTOR3)}, {"two_way", TYPE(BOOL)}},
     1},
    {"update_obstacles", update_obstacles, .result = TYPE(INT)},
    {"step", step, TYPE(INT), {{"seconds", TYPE(FLOAT)}}, 0},
    {0}};

const class_info world_class = {
    "QinggongWorld3D", "Node3D", sizeof(world_node), properties, methods, NULL, init, changed,
    notified,          finish};
