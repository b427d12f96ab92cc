/* base_geometry.c: stores and loads a tile's rasterized geometry, and adds obstacles to it. The
 * result is presented as a tile input that has no faces and whose `source` supplies the spans,
 * so the later stages need not know whether they are in a bake or a rebuild. */
#include "baker/terrain/base_geometry.h"

#include "baker/terrain/coverage_packing.h"
#include "baker/terrain/obstacle.h"
#include "baker/terrain/span_packing.h"
#include "base/error.h"

static qg_tile_input tile_input_at(int32_t x, int32_t z, const qg_bake_config *config) {
    static const qg_surface plain = {0};
    return (qg_tile_input){.tile_x = x,
                           .tile_z = z,
                           .x = x * QG_TILE_CELLS - config->margin,
                           .z = z * QG_TILE_CELLS - config->margin,
                           .surface_count = 1,
                           .surfaces = &plain};
}

bool qg_base_geometry_make_empty(qg_base_geometry *base, int32_t x, int32_t z,
                                 const qg_bake_config *config, qg_arena *arena) {
    *base = (qg_base_geometry){.tile_input = tile_input_at(x, z, config)};
    return qg_spans_make(&base->spans, config, 0, arena);
}

/* An enclosure that reaches no other tile can be classified now, and then needs no number of its
 * own. */
bool qg_base_geometry_set_enclosures(qg_base_geometry *base, qg_enclosure_map found,
                                     qg_arena *arena) {
    qg_enclosures *enclosures = &found.enclosures;
    uint32_t *number = QG_NONES(arena, enclosures->count), kept = 0;
    const uint8_t *verdicts = qg_judge_enclosures(enclosures, arena);
    if (!number || !verdicts) return false;
    for (uint32_t c = 0; c < enclosures->count; c++)
        if (verdicts[c] == QG_ENCLOSURE_UNDECIDED)
            enclosures->enclosures[number[c] = kept++] = enclosures->enclosures[c];
    /* Of the others, the solid ones share one last number, and the rest get none. */
    for (uint32_t c = 0; c < enclosures->count; c++)
        if (verdicts[c] == QG_ENCLOSURE_SOLID) number[c] = kept;
    /* Apply the new numbers to the border runs, and then to the spans. */
    for (int side = 0; side < 4; side++) {
        qg_border_run *runs = enclosures->border_runs[side].items;
        for (uint32_t i = 0; i < enclosures->border_runs[side].count; i++)
            runs[i].enclosure = number[runs[i].enclosure];
    }
    bool is_any_enclosed = kept > 0;
    for (uint32_t s = 0; enclosures->count > 0 && s < base->spans.count; s++) {
        if (found.enclosure_of[s] != QG_NONE) found.enclosure_of[s] = number[found.enclosure_of[s]];
        is_any_enclosed |= found.enclosure_of[s] != QG_NONE;
    }
    enclosures->count = kept;
    /* If no gap is left in any enclosure, the tile needs no map of them. */
    base->enclosure_map = is_any_enclosed ? found : (qg_enclosure_map){0};
    return !is_any_enclosed || qg_enclosures_add_solid(&base->enclosure_map.enclosures, arena);
}

/* Base geometry with obstacles added. It serves as a tile input's `source`. */
typedef struct base_with_obstacles {
    const qg_base_geometry *base;
    qg_obstacle_raster obstacle_raster;
    qg_enclosure_map enclosure_map;
    bool *is_malformed; /* set if reading the fragments fails */
} base_with_obstacles;

/* The `more_spans` callback. The tile input has no faces, so `spans` holds nothing that must be
 * kept. */
static bool supply_spans(const qg_tile_input *tile_input, const qg_bake_config *config,
                         uint8_t rules, qg_spans *spans, qg_arena *arena, qg_arena *scratch) {
    const base_with_obstacles *c = tile_input->source;
    /* The link stage asks for the unclimbable spans alone, and those are stored separately. */
    const qg_spans *kept = rules == QG_RULE_NO_CLIMB ? &c->base->unclimbable : &c->base->spans;
    if (kept->first) *spans = *kept;
    if (c->obstacle_raster.obstacles.count == 0) return true;
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    qg_span_accumulator accumulator = qg_accumulator_make(tile_input, config, rules, scratch);
    if (scratch->failed) return false;
    qg_rasterize_obstacles(&c->obstacle_raster, &accumulator);
    if (!qg_accumulator_merge_into(&accumulator, spans, arena)) return false;
    qg_arena_rewind(scratch, mark);
    return true;
}

/* The `more_fragments` callback. A column with no stored fragments is as its spans say. */
static void supply_fragments(const qg_tile_input *tile_input, qg_coverage *coverage) {
    const base_with_obstacles *c = tile_input->source;
    *c->is_malformed |= !qg_get_fragments(c->base->fragments, coverage);
    for (uint32_t i = 0; i < coverage->wanted.count; i++)
        if (qg_coverage_column(coverage, coverage->wanted.items[i])->first == QG_NONE)
            qg_coverage_add_spans(coverage, coverage->wanted.items[i], &c->base->spans);
    qg_add_obstacle_fragments(c->obstacle_raster.obstacles, tile_input, coverage);
}

/* Gives each gap of `now` the enclosure of the base geometry's gap that contains it. */
static uint32_t *inherit_enclosures(const qg_base_geometry *base, const qg_spans *now,
                                    qg_arena *arena) {
    const qg_spans *before = &base->spans;
    uint32_t *enclosure_of = QG_NEW(arena, uint32_t, now->count);
    for (uint32_t c = 0; enclosure_of && c < (uint32_t)(now->width * now->width); c++) {
        uint32_t old = before->first[c], enclosure = QG_NONE;
        for (uint32_t s = now->first[c]; s < now->first[c + 1]; s++) {
            /* A gap lies above its span, so take the last old span that ends no higher. */
            while (old < before->first[c + 1] && before->high[old] <= now->high[s])
                enclosure = base->enclosure_map.enclosure_of[old++];
            enclosure_of[s] = enclosure;
        }
    }
    return enclosure_of;
}

qg_status qg_base_geometry_add_obstacles(const qg_base_geometry *base, qg_prisms obstacles,
                                         const qg_bake_config *config, qg_tile_input *tile_input,
                                         qg_spans *spans, qg_arena *arena, qg_arena *scratch,
                                         qg_error *err) {
    base_with_obstacles *c = QG_NEW(arena, base_with_obstacles, 1);
    bool *is_malformed = QG_ZEROS(arena, bool, 1);
    if (!c || !is_malformed) return QG_OUT_OF_MEMORY(err);
    *c = (base_with_obstacles){
        .base = base, .enclosure_map = base->enclosure_map, .is_malformed = is_malformed};
    /* Replace the faces by a callback that supplies the stored spans and the obstacles. */
    *tile_input = base->tile_input;
    tile_input->face_count = 0;
    tile_input->more_faces = NULL;
    tile_input->more_spans = supply_spans;
    tile_input->more_fragments = supply_fragments;
    tile_input->is_rasterized = true;
    tile_input->source = c;
    tile_input->enclosure_map = &c->enclosure_map;
    const qg_status status =
        qg_obstacle_raster_gather(&c->obstacle_raster, obstacles, tile_input, config, arena, err);
    if (status != QG_OK) return status;
    if (!supply_spans(tile_input, config, 0, spans, arena, scratch)) return QG_OUT_OF_MEMORY(err);
    if (spans->count > QG_MAX_SPANS)
        return QG_FAIL(err, QG_ERR_LIMIT, "obstacles make more than %d solid spans in one tile",
                       QG_MAX_SPANS);
    /* Obstacles change the spans' indices, so the enclosure of each must be found again. */
    if (c->enclosure_map.enclosure_of && c->obstacle_raster.obstacles.count > 0)
        c->enclosure_map.enclosure_of = inherit_enclosures(base, spans, arena);
    return arena->failed ? QG_OUT_OF_MEMORY(err) : QG_OK;
}

static qg_status fail_as_malformed(int32_t x, int32_t z, qg_error *err) {
    return QG_FAIL(err, QG_ERR_FORMAT, "tile (%d, %d): its kept spans are malformed", x, z);
}

qg_status qg_check_fragments_read(const qg_tile_input *tile_input, qg_error *err) {
    const base_with_obstacles *c = tile_input->source;
    return *c->is_malformed ? fail_as_malformed(tile_input->tile_x, tile_input->tile_z, err)
                            : QG_OK;
}

void qg_put_base_geometry(qg_byte_writer *out, const qg_base_geometry *base,
                          const qg_bake_config *config) {
    const qg_tile_input *tile_input = &base->tile_input;
    qg_prisms volumes = {tile_input->prisms, tile_input->prism_count};
    /* Only the volumes that overlap this tile are stored with it. */
    if (!qg_prisms_near(volumes, tile_input->tile_x, tile_input->tile_z, config, &volumes,
                        out->arena))
        return;
    const uint32_t start = qg_open_section(out, QG_KEPT_SPANS_SECTION);
    /* There is always at least one surface, so the count is stored less one. */
    qg_put_varint(out, tile_input->surface_count - 1);
    for (uint32_t i = 0; i < tile_input->surface_count; i++)
        qg_put_surface(out, tile_input->surfaces[i]);
    qg_put_prisms(out, volumes);
    if (!config->is_coarse) {
        qg_put_varint(out, base->fragments.size);
        qg_put_bytes(out, base->fragments.bytes, base->fragments.size);
    }
    qg_put_spans(out, &base->spans, base->enclosure_map.enclosure_of);
    if (base->unclimbable.count > 0) qg_put_spans(out, &base->unclimbable, NULL);
    qg_close_section(out, start);
}

static void get_tile_input(qg_byte_reader *in, qg_tile_input *tile_input, qg_arena *arena) {
    tile_input->surface_count = qg_get_varint(in, QG_MAX_SURFACES - 1) + 1;
    qg_surface *surfaces = QG_NEW(arena, qg_surface, tile_input->surface_count);
    for (uint32_t i = 0; surfaces && i < tile_input->surface_count; i++)
        surfaces[i] = qg_get_surface(in);
    tile_input->surfaces = surfaces;
    const qg_prisms volumes = qg_get_prisms(in, arena);
    /* A prism with no corners is a cylinder, which only an obstacle can be. */
    for (uint32_t i = 0; i < volumes.count; i++) in->bad |= volumes.items[i].corner_count == 0;
    tile_input->prisms = volumes.items;
    tile_input->prism_count = volumes.count;
}

qg_status qg_get_base_geometry(const qg_tile *tile, const qg_enclosures *enclosures,
                               const qg_bake_config *config, qg_base_geometry *out, qg_arena *arena,
                               qg_error *err) {
    qg_byte_reader in = qg_byte_reader_of(qg_tile_section(tile, QG_KEPT_SPANS_SECTION));
    *out = (qg_base_geometry){.tile_input = tile_input_at(tile->x, tile->z, config)};
    get_tile_input(&in, &out->tile_input, arena);
    if (!config->is_coarse) out->fragments = qg_get_sized_bytes(&in);
    /* The limit allows for the one enclosure that stands for the insides of solids. */
    const qg_span_limits limits = {config, out->tile_input.surface_count, enclosures->count + 1};
    qg_get_spans(&in, limits, &out->spans, &out->enclosure_map.enclosure_of, arena);
    /* The unclimbable spans follow only if the tile has any. */
    uint32_t *unused;
    if (in.at != in.end) qg_get_spans(&in, limits, &out->unclimbable, &unused, arena);
    /* An enclosure still joins the neighbours' parts if all its floor here is open. */
    if (enclosures->count > 0 && !out->enclosure_map.enclosure_of)
        out->enclosure_map.enclosure_of = QG_NONES(arena, out->spans.count);
    if (out->enclosure_map.enclosure_of) {
        out->enclosure_map.enclosures = *enclosures;
        (void)qg_enclosures_add_solid(&out->enclosure_map.enclosures, arena);
    }
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    return qg_was_read_to_end(&in) ? QG_OK : fail_as_malformed(tile->x, tile->z, err);
}
