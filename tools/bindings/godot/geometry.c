/* geometry.c walks a scene and turns what stands still in it into triangles: meshes, multimeshes,
 * grid maps, CSG shapes, and the collision shapes of static bodies. */
#include "geometry.h"

#include "classes.h"

#include <math.h>
#include <stdio.h>

static qg_vec3 minus(qg_vec3 a, qg_vec3 b) {
    return (qg_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static float dot(qg_vec3 a, qg_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static qg_vec3 cross(qg_vec3 a, qg_vec3 b) {
    return (qg_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Moves the triangles from corner `first` on. A mirror would turn them inside out, so it also
 * reverses them. */
static void apply_transform(list *corners, size_t first, value placement) {
    const transform t = to_transform(placement);
    qg_vec3 rows[3], *points = corners->items;
    for (size_t i = 0; i < 3; i++) rows[i] = (qg_vec3){t.rows[i][0], t.rows[i][1], t.rows[i][2]};
    const bool is_mirror = dot(rows[0], cross(rows[1], rows[2])) < 0;
    for (size_t i = first; i < corners->count; i++) {
        const qg_vec3 p = points[i];
        points[i] = (qg_vec3){dot(rows[0], p) + t.origin.x, dot(rows[1], p) + t.origin.y,
                              dot(rows[2], p) + t.origin.z};
        if (!is_mirror || i % 3 != 2) continue;
        const qg_vec3 last = points[i];
        points[i] = points[i - 1];
        points[i - 1] = last;
    }
}

/* `source` is a Mesh, a ConcavePolygonShape3D or null. */
static void add_faces(value source, list *corners) {
    size_t count;
    const qg_vec3 *points = to_points(ASK(source, "get_faces"), &count);
    list_add(corners, points, count - count % 3, sizeof *points);
}

static void add_placed_mesh(value mesh, value placement, list *corners) {
    const size_t first = corners->count;
    add_faces(mesh, corners);
    apply_transform(corners, first, placement);
}

/* ---- Collision shapes ---- */

/* Adds the triangle i, j, k if it lies on the convex hull. A face of many corners is covered by the
 * triangles that start at its first, so the others are passed over. */
static void add_hull_face(const qg_vec3 *points, size_t count, const size_t face[3],
                          list *corners) {
    const qg_vec3 a = points[face[0]], b = points[face[1]], c = points[face[2]];
    const qg_vec3 normal = cross(minus(b, a), minus(c, a));
    const float flat = 1e-4f * sqrtf(dot(normal, normal)); /* 0.1 mm from the plane */
    bool has_front = false, has_back = false;
    if (flat < 1e-12f) return;
    for (size_t i = 0; i < count; i++) {
        const float side = dot(normal, minus(points[i], a));
        has_front |= side > flat;
        has_back |= side < -flat;
        if ((has_front && has_back) || (i < face[0] && fabsf(side) <= flat)) return;
    }
    if (!has_back) list_add(corners, (qg_vec3[]){a, b, c}, 3, sizeof a);
    if (!has_front) list_add(corners, (qg_vec3[]){a, c, b}, 3, sizeof a);
}

/* It tries every three points. Collision hulls have few, and most triples fail at once. */
static void add_hull(value shape, list *corners) {
    size_t count;
    const qg_vec3 *points = to_points(ASK(shape, "get_points"), &count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            for (size_t k = j + 1; k < count; k++)
                add_hull_face(points, count, (size_t[]){i, j, k}, corners);
}

/* Its samples are a unit apart, round the origin. One that is not a number makes a hole. */
static void add_height_map(value shape, list *corners) {
    const size_t width = (size_t)to_int(ASK(shape, "get_map_width"));
    const size_t depth = (size_t)to_int(ASK(shape, "get_map_depth"));
    size_t size;
    const float *heights =
        (const void *)to_bytes(ASK(ASK(shape, "get_map_data"), "to_byte_array"), &size);
    if (size < width * depth * sizeof *heights) return;
    for (size_t row = 0; row + 1 < depth; row++) {
        for (size_t column = 0; column + 1 < width; column++) {
            qg_vec3 p[4];
            for (size_t i = 0; i < 4; i++) {
                const size_t x = column + i % 2, z = row + i / 2;
                p[i] = (qg_vec3){(float)x - (float)(width - 1) / 2, heights[z * width + x],
                                 (float)z - (float)(depth - 1) / 2};
            }
            if (isfinite(p[0].y + p[1].y + p[2].y + p[3].y))
                list_add(corners, (qg_vec3[]){p[0], p[1], p[2], p[1], p[3], p[2]}, 6, sizeof *p);
        }
    }
}

/* Godot's own mesh of the same form as a box, a sphere, a capsule or a cylinder; or null. */
static value mesh_of_shape(value shape) {
    value mesh = NO_VALUE;
    const value radius = ASK(shape, "get_radius");
    if (is_a(shape, "BoxShape3D")) {
        mesh = new_object("BoxMesh");
        CALL(mesh, "set_size", ASK(shape, "get_size"));
    } else if (is_a(shape, "SphereShape3D")) {
        mesh = new_object("SphereMesh");
        CALL(mesh, "set_radius", radius);
        CALL(mesh, "set_height", of_float(2 * to_float(radius)));
    } else if (is_a(shape, "CapsuleShape3D")) {
        mesh = new_object("CapsuleMesh");
        CALL(mesh, "set_radius", radius);
        CALL(mesh, "set_height", ASK(shape, "get_height"));
    } else if (is_a(shape, "CylinderShape3D")) {
        mesh = new_object("CylinderMesh");
        CALL(mesh, "set_top_radius", radius);
        CALL(mesh, "set_bottom_radius", radius);
        CALL(mesh, "set_height", ASK(shape, "get_height"));
    }
    return mesh;
}

static void add_shape(value shape, list *corners) {
    const value mesh = mesh_of_shape(shape);
    if (to_bool(mesh)) {
        add_faces(mesh, corners);
    } else if (is_a(shape, "ConcavePolygonShape3D")) {
        add_faces(shape, corners);
    } else if (is_a(shape, "ConvexPolygonShape3D")) {
        add_hull(shape, corners);
    } else if (is_a(shape, "HeightMapShape3D")) {
        add_height_map(shape, corners);
    } else {
        char name[64], message[128];
        (void)snprintf(message, sizeof message, "a %s has no bounded surface, and is not baked",
                       to_text(ASK(shape, "get_class"), name, sizeof name));
        warn(message);
    }
}

/* A body's shape owners cover its CollisionShape3D and its CollisionPolygon3D children alike. */
static void add_body(value body, list *corners) {
    const value owners = ASK(body, "get_shape_owners");
    for (size_t i = 0; i < size_of(owners); i++) {
        const value owner = item_of(owners, i);
        const size_t first = corners->count;
        if (to_bool(CALL(body, "is_shape_owner_disabled", owner))) continue;
        for (int64_t s = 0; s < to_int(CALL(body, "shape_owner_get_shape_count", owner)); s++)
            add_shape(CALL(body, "shape_owner_get_shape", owner, of_int(s)), corners);
        apply_transform(corners, first, CALL(body, "shape_owner_get_transform", owner));
    }
}

/* ---- Nodes ---- */

/* Grid maps and CSG shapes list their meshes as a transform, a mesh, a transform, and so on. */
static void add_listed_meshes(value node, list *corners) {
    /* A CSG shape otherwise makes its mesh only at the end of its first frame. */
    if (to_bool(ASK(node, "is_root_shape"))) ASK(node, "_update_shape");
    const value pairs = ASK(node, "get_meshes");
    for (size_t i = 0, count = size_of(pairs); i + 1 < count; i += 2)
        add_placed_mesh(item_of(pairs, i + 1), item_of(pairs, i), corners);
}

static void add_multimesh(value multimesh, list *corners) {
    int64_t count = to_int(ASK(multimesh, "get_visible_instance_count"));
    if (count < 0) count = to_int(ASK(multimesh, "get_instance_count"));
    for (int64_t i = 0; i < count; i++) {
        const size_t scope = scope_open();
        add_placed_mesh(ASK(multimesh, "get_mesh"),
                        CALL(multimesh, "get_instance_transform", of_int(i)), corners);
        scope_close(scope);
    }
}

static void add_node(value node, const geometry_sources *sources, list *corners) {
    const size_t first = corners->count;
    const bool is_seen = sources->meshes && to_bool(ASK(node, "is_visible_in_tree"));
    const bool is_solid = sources->collision_shapes &&
                          (to_int(ASK(node, "get_collision_layer")) & sources->collision_mask);
    if (is_seen && is_a(node, "MeshInstance3D"))
        add_faces(ASK(node, "get_mesh"), corners);
    else if (is_seen && is_a(node, "MultiMeshInstance3D"))
        add_multimesh(ASK(node, "get_multimesh"), corners);
    else if (is_solid && is_a(node, "StaticBody3D"))
        add_body(node, corners);
    else if (is_a(node, "CSGShape3D")
                 ? is_seen || (is_solid && to_bool(ASK(node, "is_using_collision")))
                 : (is_seen || is_solid) && is_a(node, "GridMap"))
        add_listed_meshes(node, corners);
    if (corners->count > first) apply_transform(corners, first, ASK(node, "get_global_transform"));
}

/* What moves is no part of the level, and neither is anything under it. */
static bool is_left_out(value node) {
    return instance_in(node, &agent_class) || instance_in(node, &obstacle_class) ||
           is_a(node, "CharacterBody3D") || is_a(node, "RigidBody3D") ||
           to_bool(CALL(node, "is_in_group", of_name("qinggong_ignore")));
}

void gather_geometry(value root, const geometry_sources *sources, list *corners) {
    const value waiting = construct(TYPE(ARRAY), NULL, 0);
    CALL(waiting, "append", root);
    while (to_bool(waiting)) {
        const size_t scope = scope_open();
        const value node = ASK(waiting, "pop_back");
        if (!is_left_out(node)) {
            add_node(node, sources, corners);
            CALL(waiting, "append_array", ASK(node, "get_children"));
        }
        scope_close(scope);
    }
}
