/* drawing.c shows a world's polygons and links, in the library's colours. The drawing is an
 * internal child of the world's node, so it is neither saved with the scene nor baked. */
#include "world.h"

#include <stdlib.h>

#define LIFT 0.05f /* metres above the floor, or the floor would hide it */

/* Godot's numbers for the parts of a mesh, and for a material's settings. */
enum { PRIMITIVE_LINES = 1, PRIMITIVE_TRIANGLES = 3 };
enum { ARRAY_VERTEX = 0, ARRAY_COLOR = 3, ARRAY_MAX = 13 };
enum { UNSHADED = 0, TRANSPARENCY_ALPHA = 1, CULL_DISABLED = 2, INTERNAL_MODE_BACK = 2 };

typedef struct surface {
    list points, colours;
} surface;

typedef struct surfaces {
    surface faces, lines;
} surfaces;

static void add_vertex(surface *to, const qg_primitive *primitive, uint32_t index) {
    qg_vec3 point = primitive->points[index];
    point.y += LIFT;
    const uint32_t rgb = primitive->colour;
    const float colour[4] = {(float)(rgb >> 16 & 255) / 255, (float)(rgb >> 8 & 255) / 255,
                             (float)(rgb & 255) / 255, primitive->filled ? 0.5f : 0.8f};
    LIST_ADD(&to->points, point);
    list_add(&to->colours, colour, 1, sizeof colour);
}

static bool paint(void *user, const qg_primitive *primitive) {
    surfaces *all = user;
    surface *to = primitive->filled ? &all->faces : &all->lines;
    for (uint32_t i = primitive->filled ? 2 : 1; i < primitive->point_count; i++) {
        if (primitive->filled) add_vertex(to, primitive, 0);
        add_vertex(to, primitive, i);
        add_vertex(to, primitive, i - 1);
    }
    return true;
}

/* Adds a surface to an ArrayMesh, and frees its lists. */
static void move_into_mesh(value mesh, int64_t primitive, surface *source) {
    if (source->points.count > 0) {
        const value arrays = construct(TYPE(ARRAY), NULL, 0);
        CALL(arrays, "resize", of_int(ARRAY_MAX));
        set_item(arrays, of_int(ARRAY_VERTEX),
                 of_points(source->points.items, source->points.count));
        set_item(arrays, of_int(ARRAY_COLOR),
                 of_colours(source->colours.items, source->colours.count));
        CALL(mesh, "add_surface_from_arrays", of_int(primitive), arrays);
    }
    free(source->points.items);
    free(source->colours.items);
}

static value add_drawing_node(world_node *world) {
    const value node = new_object("MeshInstance3D"), material = new_object("StandardMaterial3D");
    CALL(material, "set_shading_mode", of_int(UNSHADED));
    CALL(material, "set_transparency", of_int(TRANSPARENCY_ALPHA));
    CALL(material, "set_cull_mode", of_int(CULL_DISABLED));
    CALL(material, "set", of_name("vertex_color_use_as_albedo"), of_bool(true));
    CALL(material, "set", of_name("vertex_color_is_srgb"), of_bool(true));
    CALL(node, "set_material_override", material);
    CALL(node, "set_cast_shadows_setting", of_int(0));
    CALL(node, "set_as_top_level", of_bool(true));
    CALL(object_of(world), "add_child", node, of_bool(false), of_int(INTERNAL_MODE_BACK));
    world->drawing = godot.variant_get_object_instance_id(&node);
    return node;
}

void drawing_update(world_node *world) {
    value node = of_object(godot.object_get_instance_from_id(world->drawing));
    if (!world->show_mesh || !world->mesh) {
        if (to_bool(node)) CALL(node, "set_mesh", NO_VALUE);
        return;
    }
    if (!to_bool(node)) node = add_drawing_node(world);
    surfaces all = {0};
    qg_drawing drawing = QG_DRAWING_INIT;
    drawing.paint = paint, drawing.user = &all;
    qg_error error;
    outcome(world, qg_draw_world(world->world, &drawing, &error), &error);
    const value mesh = new_object("ArrayMesh");
    move_into_mesh(mesh, PRIMITIVE_TRIANGLES, &all.faces);
    move_into_mesh(mesh, PRIMITIVE_LINES, &all.lines);
    CALL(node, "set_mesh", mesh);
}
