/* world.c is QinggongWorld3D, which bakes a scene, holds one world on the mesh, finds paths, and
 * steps its crowd in each physics frame. The mesh is in global coordinates. */
#include "world.h"

#include "resources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(field) offsetof(world_node, field)

/* The words of a path's dictionary, which each world makes once. The first are the statuses. */
enum { STATUS = QG_PATH_COMPLETE + 1, POINTS, MOVES, LENGTH, COST };
static const char *const path_words[PATH_WORD_COUNT] = {"failed", "partial", "complete", "status",
                                                        "points", "moves",   "length",   "cost"};

/* ---- The mesh ---- */

static void close_mesh(world_node *self) {
    qg_rebuilder_destroy(self->rebuilder);
    qg_tester_destroy(self->tester);
    qg_crowd_destroy(self->crowd);
    qg_query_destroy(self->query);
    qg_world_destroy(self->world);
    qg_mesh_destroy(self->mesh);
    self->rebuilder = NULL, self->tester = NULL, self->crowd = NULL, self->query = NULL;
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

/* Returns the number of a move other than walking, or 0 once it has reported. */
static qg_move find_move(void *self, const world_node *world, value given) {
    char name[2 * QG_MOVE_NAME_SIZE];
    to_text(given, name, sizeof name);
    for (qg_move move = QG_MOVE_WALK + 1; move < QG_MOVE_COUNT; move++) {
        const char *known = qg_mesh_move_name(world->mesh, move);
        if (known && strcmp(name, known) == 0) return move;
    }
    fail(self, "'%s' is no kind of link of this mesh", name);
    return 0;
}

bool find_moves(void *self, const world_node *world, value names, uint32_t *moves) {
    for (size_t i = size_of(names); i-- > 0;) {
        const qg_move move = find_move(self, world, item_of(names, i));
        if (!move) return false;
        *moves |= QG_MOVE_BIT(move);
    }
    return true;
}

/* Anything but a number becomes one that the library refuses, naming the field. */
static float to_amount(value given) {
    if (type_of(given) == TYPE(INT)) return (float)to_int(given);
    return type_of(given) == TYPE(FLOAT) ? to_float(given) : NAN;
}

static bool read_drains(world_node *self, value drains, qg_filter *filter) {
    const value names = ASK(drains, "keys");
    for (size_t i = size_of(names); i-- > 0;) {
        const qg_move move = find_move(self, self, item_of(names, i));
        if (!move) return false;
        filter->move_drain[move] = to_amount(get_item(drains, item_of(names, i)));
    }
    return true;
}

static bool read_stamina(world_node *self, value stamina, qg_filter *filter) {
    const value keys = ASK(stamina, "keys");
    for (size_t i = size_of(keys); i-- > 0;) {
        char key[32];
        const value item = get_item(stamina, item_of(keys, i));
        to_text(item_of(keys, i), key, sizeof key);
        if (strcmp(key, "most") == 0)
            filter->stamina = to_amount(item);
        else if (strcmp(key, "spent") == 0)
            filter->stamina_spent = to_amount(item);
        else if (strcmp(key, "recovery") == 0)
            filter->stamina_recovery = to_amount(item);
        else if (strcmp(key, "drains") != 0 || type_of(item) != TYPE(DICTIONARY))
            return fail(self,
                        "stamina has '%s'; need most, spent, recovery, or a dictionary of drains",
                        key),
                   false;
        else if (!read_drains(self, item, filter))
            return false;
    }
    return true;
}

static value move_names_of(const world_node *self, const qg_path *path) {
    list names = {0};
    for (size_t leg = 0; leg + 1 < path->point_count; leg++)
        list_add(&names, (const char *[]){qg_mesh_move_name(self->mesh, path->moves[leg])}, 1,
                 sizeof(char *));
    const value moves = of_texts(names.items, names.count);
    free(names.items);
    return moves;
}

/* After an error the dictionary is empty. */
static value find_path(void *pointer, const value *arguments) {
    world_node *self = pointer;
    const value result = construct(TYPE(DICTIONARY), NULL, 0);
    if (!self->mesh) return fail_without_mesh(self), result;
    qg_filter filter;
    const bool is_filtered = to_bool(arguments[2]) || to_bool(arguments[3]);
    if (is_filtered) {
        qg_filter_init(&filter, sizeof filter);
        if (!find_moves(self, self, arguments[2], &filter.forbidden_moves) ||
            !read_stamina(self, arguments[3], &filter))
            return result;
    }
    qg_path path = QG_PATH_INIT;
    qg_error error;
    if (qg_find_path(self->query, to_point(arguments[0]), to_point(arguments[1]),
                     is_filtered ? &filter : NULL, &path, &error) != QG_OK)
        return fail(self, "%s", error.message), result;
    set_item(result, self->words[STATUS], self->words[path.status]);
    set_item(result, self->words[POINTS], of_points(path.points, path.point_count));
    set_item(result, self->words[MOVES], move_names_of(self, &path));
    set_item(result, self->words[LENGTH], of_float(path.length));
    set_item(result, self->words[COST], of_float(path.cost));
    return result;
}

/* After an error the dictionary is empty. */
static value test_move(void *pointer, const value *arguments) {
    world_node *self = pointer;
    const value result = construct(TYPE(DICTIONARY), NULL, 0);
    uint32_t moves = to_bool(arguments[2]) ? 0 : UINT32_MAX;
    if (!self->mesh) return fail_without_mesh(self), result;
    if (!find_moves(self, self, arguments[2], &moves)) return result;
    qg_error error;
    qg_move_verdict verdict = QG_VERDICT_OFF_MESH;
    qg_crossing crossing = QG_CROSSING_INIT;
    qg_status status = self->tester ? QG_OK : qg_tester_create(self->mesh, &self->tester, &error);
    if (status == QG_OK)
        status = qg_test_move(self->tester, self->query, moves, to_point(arguments[0]),
                              to_point(arguments[1]), NULL, &verdict, &crossing, &error);
    if (status != QG_OK) return fail(self, "%s", error.message), result;
    set_item(result, of_text("verdict"), of_text(qg_move_verdict_name(verdict)));
    if (verdict != QG_VERDICT_POSSIBLE) return result;
    set_item(result, of_text("move"), of_text(qg_mesh_move_name(self->mesh, crossing.move)));
    set_item(result, of_text("track"), of_points(crossing.points, crossing.point_count));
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
        list_add(list_of_kind(world, self), (void *[]){self}, 1, sizeof(void *));
    } else if (!is_in_editor()) {
        fail(self, "this node needs a QinggongWorld3D above it, or in world_path");
    }
}

void member_leave(member *self) {
    world_node *world = instance_with_id(self->world, &world_class);
    self->world = 0, self->generation = 0;
    if (!world) return;
    list *members = list_of_kind(world, self);
    void **all = members->items;
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++)
        if (all[i] != self) all[kept++] = all[i];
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
    for (size_t i = 0; i < PATH_WORD_COUNT; i++) store(&self->words[i], of_text(path_words[i]));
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
    for (size_t i = 0; i < PATH_WORD_COUNT; i++) store(&self->words[i], NO_VALUE);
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
      {"forbidden_moves", TYPE(PACKED_STRING_ARRAY)},
      {"stamina", TYPE(DICTIONARY)}},
     2},
    {"test_move",
     test_move,
     TYPE(DICTIONARY),
     {{"from", TYPE(VECTOR3)}, {"to", TYPE(VECTOR3)}, {"moves", TYPE(PACKED_STRING_ARRAY)}},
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
