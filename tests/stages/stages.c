#include "stages.h"

#include "baker/pipeline/level.h"
#include "baker/region/distance_field.h"

enum { BLOCK = 1 << 20 };

qg_settings cell_settings(float radius, float deviation) {
    qg_settings settings = QG_SETTINGS_INIT;
    settings.cell_size = 1;
    settings.cell_height = 0.5f;
    settings.height = 9;
    settings.step = 2;
    settings.radius = radius;
    settings.max_deviation = deviation;
    return settings;
}

static void find_tile_input(stages *s, const qg_input *input, const qg_settings *settings,
                            int32_t x, int32_t z) {
    *s = (stages){.arena = qg_arena_make(NULL, BLOCK), .scratch = qg_arena_make(NULL, BLOCK)};
    qg_settings full;
    assert_int_equal(qg_settings_resolve(settings, &full, NULL), QG_OK);
    s->config = qg_bake_config_of(&full, true);
    s->config.is_validated = true;
    qg_level level;
    assert_int_equal(qg_level_read(input, &s->config, &level, &s->arena, NULL), QG_OK);
    assert_int_equal(qg_level_bin(&level, &s->config, &s->arena, NULL), QG_OK);
    assert_int_equal(qg_level_gather(&level, x, z, &s->config, &s->tile_input, &s->arena, NULL),
                     QG_OK);
    assert_false(qg_tile_input_is_empty(&s->tile_input));
}

void stages_rasterize(stages *s, const qg_scene *scene, const qg_settings *settings) {
    const qg_input input = qg_scene_input(scene);
    find_tile_input(s, &input, settings, 0, 0);
    assert_true(qg_rasterize(&s->tile_input, &s->config, 0, &s->spans, &s->arena, &s->scratch));
}

stages stages_like(const stages *other, const qg_allocator *allocator) {
    return (stages){.arena = qg_arena_make(allocator, 0),
                    .scratch = qg_arena_make(allocator, 0),
                    .config = other->config,
                    .tile_input = other->tile_input};
}

/* Returns the scratch arena without its spare blocks, so that each stage makes its own requests. */
static qg_arena *fresh_scratch(stages *s) {
    qg_arena_release_after(&s->scratch, qg_arena_get_mark(&s->scratch));
    return &s->scratch;
}

qg_status stages_from_tile_input(stages *s) {
    qg_arena *arena = &s->arena;
    if (!qg_rasterize(&s->tile_input, &s->config, 0, &s->spans, arena, fresh_scratch(s)))
        return QG_ERR_MEMORY;
    qg_status status =
        qg_floor_build(&s->tile_input, &s->spans, &s->config, &s->floor, arena, arena, NULL);
    if (status != QG_OK) return status;
    if (!qg_enclosures_find(&s->tile_input, &s->floor, &s->config, &s->enclosure_map, arena,
                            fresh_scratch(s)) ||
        !qg_floor_refine(&s->floor, &s->tile_input, &s->config,
                         s->config.seal ? &s->enclosure_map : NULL, arena, fresh_scratch(s)) ||
        !qg_regions_build(&s->floor, &s->config, &s->regions, arena, fresh_scratch(s)) ||
        !qg_outlines_build(&s->floor, &s->regions, &s->config, &s->outlines, arena,
                           fresh_scratch(s)))
        return QG_ERR_MEMORY;
    status = qg_polygons_build(&s->floor, &s->regions, &s->outlines, &s->polygons, arena, NULL);
    if (status != QG_OK) return status;
    return qg_heights_build(&s->floor, &s->regions, &s->config, &s->polygons, arena,
                            fresh_scratch(s))
               ? QG_OK
               : QG_ERR_MEMORY;
}

void stages_run_tile(stages *s, const qg_input *input, const qg_settings *settings, int32_t x,
                     int32_t z) {
    find_tile_input(s, input, settings, x, z);
    assert_int_equal(stages_from_tile_input(s), QG_OK);
}

void stages_run(stages *s, const qg_scene *scene, const qg_settings *settings) {
    const qg_input input = qg_scene_input(scene);
    stages_run_tile(s, &input, settings, 0, 0);
    const uint8_t *distance = qg_distance_field(&s->floor, &s->arena);
    assert_non_null(distance);
    qg_error err;
    if (qg_spans_validate(&s->spans, &s->config, &err) ||
        qg_floor_validate(&s->floor, &s->config, &err) ||
        qg_enclosures_validate(&s->floor, &s->enclosure_map, &s->scratch, &err) ||
        qg_distance_field_validate(&s->floor, distance, &err) ||
        qg_regions_validate(&s->floor, &s->regions, &err) ||
        qg_outlines_validate(&s->outlines, &err) ||
        qg_polygons_validate(&s->polygons, &s->outlines, &err) ||
        qg_safety_validate(&s->polygons.draft, &s->floor, &s->config, &s->scratch, &err))
        fail_msg("%s", err.message);
}

void stages_free(stages *s) {
    qg_arena_release(&s->arena);
    qg_arena_release(&s->scratch);
}

void draw_plan(qg_scene *scene, int x, int z, const char *plan) {
    for (int column = x; *plan; plan++, column++) {
        const float x0 = (float)column, z0 = (float)z;
        if (*plan == '.' || *plan == '#') qg_scene_plane(scene, x0, z0, x0 + 1, z0 + 1, 0);
        if (*plan == '#')
            qg_scene_triangle(scene, (qg_vec3){x0 + 0.2f, 0, z0 + 0.5f},
                              (qg_vec3){x0 + 0.8f, 0, z0 + 0.5f},
                              (qg_vec3){x0 + 0.5f, 12, z0 + 0.5f});
        if (*plan != '\n') continue;
        column = x - 1;
        z++;
    }
}

uint32_t cell_at(const stages *s, int32_t x, int32_t z, uint32_t storey) {
    const uint32_t *first = s->spans.first + qg_tile_column(&s->floor, x, z);
    assert_true(first[0] + storey < first[1]);
    return first[0] + storey;
}

void assert_same_spans(const qg_spans *a, const qg_spans *b) {
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->first, b->first, (size_t)(a->width * a->width) * sizeof *a->first);
    assert_memory_equal(a->low, b->low, a->count * sizeof *a->low);
    assert_memory_equal(a->high, b->high, a->count * sizeof *a->high);
    assert_memory_equal(a->floor, b->floor, a->count * sizeof *a->floor);
}

uint32_t vertex_count(const stages *s) {
    return s->outlines.first[s->outlines.region_count];
}

uint32_t kept_cells(const stages *s) {
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < s->spans.count; cell++)
        count += s->regions.label[cell] != QG_NONE;
    return count;
}
