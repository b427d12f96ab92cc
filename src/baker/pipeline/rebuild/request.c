/* request.c: reduces a caller's change to the obstacles that the world is to have, and the cells
 * in which anything differs. It also tells the caller how much of the level a change needs. */
#include "baker/pipeline/rebuild/request.h"

#include "baker/pipeline/rebuild/obstacle_list.h"
#include "baker/terrain/grid_mapping.h"
#include "baker/terrain/obstacle.h"
#include "baker/terrain/sized_array.h"
#include "base/error.h"
#include "base/sort.h"
#include "runtime/world/mesh.h"

enum { LAST_CELL = QG_FARTHEST_SUBCELL / QG_SUBCELLS };

static int32_t cell_at(float metres, qg_scale scale, int32_t spare) {
    const double cell = qg_round_down(qg_clamp((double)metres / scale.cell, -LAST_CELL, LAST_CELL));
    return (int32_t)qg_clamp(cell + spare, -LAST_CELL, LAST_CELL);
}

/* Returns the cells under a box, and one more each way, since a face on a cell's side can fill
 * the cell beyond it. */
static qg_bounds cells_of(qg_rectangle box, qg_scale scale) {
    return (qg_bounds){cell_at(box.low_x, scale, -1), cell_at(box.low_z, scale, -1),
                       cell_at(box.high_x, scale, 1), cell_at(box.high_z, scale, 1)};
}

static bool is_box(qg_rectangle box) {
    return box.low_x <= box.high_x && box.low_z <= box.high_z;
}

qg_rectangle qg_rebuild_extent(const qg_mesh *mesh, qg_rectangle box) {
    if (!mesh || !is_box(box)) return box;
    const qg_settings *settings = &mesh->map.settings;
    const qg_baker baker = qg_baker_make(settings, 0);
    const qg_bake_config *config = &baker.config;
    const qg_bounds tiles = qg_tiles_near(cells_of(box, config->scale), config->margin);
    /* Without kept spans, solid columns must come from the level. Tiles within reach of the
     * change may be linked again, and each needs the tiles within reach of itself: hence twice
     * the reach. */
    const bool reads_around = !qg_keeps_spans(&baker) && qg_wants_links(&baker);
    const int32_t border =
        config->margin + 1 + (reads_around ? 2 * qg_link_reach(config) * QG_TILE_CELLS : 0);
    return (qg_rectangle){
        (float)((tiles.low_x * QG_TILE_CELLS - border) * config->scale.cell),
        (float)((tiles.low_z * QG_TILE_CELLS - border) * config->scale.cell),
        (float)(((tiles.high_x + 1) * QG_TILE_CELLS + border) * config->scale.cell),
        (float)(((tiles.high_z + 1) * QG_TILE_CELLS + border) * config->scale.cell)};
}

static qg_status read_boxes(const qg_change *change, qg_scale scale, qg_rebuild_request *out,
                            qg_arena *arena, qg_error *err) {
    const qg_status status = qg_check_sized_array(change->boxes, change->box_count, "boxes", err);
    for (size_t i = 0; status == QG_OK && i < change->box_count; i++) {
        if (!is_box(change->boxes[i]))
            return QG_FAIL_AT(err, QG_ERR_INPUT, i,
                              "box %zu: its low sides are not at or below its high ones", i);
        if (!QG_APPEND(arena, &out->boxes, cells_of(change->boxes[i], scale)))
            return QG_OUT_OF_MEMORY(err);
    }
    return status;
}

static qg_status read_removed(const qg_change *change, qg_prisms before, qg_key_list *ids,
                              qg_arena *arena, qg_error *err) {
    const qg_status status =
        qg_check_sized_array(change->removed, change->removed_count, "removed", err);
    if (status != QG_OK) return status;
    for (size_t i = 0; i < change->removed_count; i++) {
        if (!qg_obstacle_list_find(before, change->removed[i]))
            return QG_FAIL_AT(err, QG_ERR_ARGUMENT, i,
                              "removed %zu: the world has no obstacle with the id %u", i,
                              change->removed[i]);
        if (!QG_APPEND(arena, ids, change->removed[i])) return QG_OUT_OF_MEMORY(err);
    }
    return qg_sort(ids->items, ids->count, arena) ? QG_OK : QG_OUT_OF_MEMORY(err);
}

static void add_footprint(const qg_prism *p, qg_rebuild_request *out, qg_arena *arena) {
    if (!p) return;
    const qg_bounds cells = {p->low.x >> QG_SUBCELL_BITS, p->low.z >> QG_SUBCELL_BITS,
                             (p->high.x - 1) >> QG_SUBCELL_BITS,
                             (p->high.z - 1) >> QG_SUBCELL_BITS};
    (void)QG_APPEND(arena, &out->footprints, cells);
}

/* Lists the cells under each obstacle that appears or disappears. One that moves has both an old
 * and a new footprint, and one that is put just where it was has none. */
static bool list_footprints(qg_prisms before, qg_rebuild_request *out, qg_arena *arena) {
    qg_obstacle_diff changed;
    if (!qg_obstacle_list_diff(before, out->obstacles, &changed, arena)) return false;
    for (uint32_t i = 0; i < changed.removed.count; i++)
        add_footprint(qg_obstacle_list_find(before, changed.removed.items[i]), out, arena);
    for (uint32_t i = 0; i < changed.put.count; i++) {
        add_footprint(qg_obstacle_list_find(before, changed.put.items[i].user_id), out, arena);
        add_footprint(&changed.put.items[i], out, arena);
    }
    return !arena->failed;
}

static qg_status read_obstacles(const qg_change *change, qg_scale scale, qg_prisms baked,
                                qg_bytes optional_sections, qg_rebuild_request *out,
                                qg_arena *arena, qg_error *err) {
    qg_prisms before;
    qg_obstacle_diff asked = {0};
    qg_status status = qg_obstacle_list_read(baked, optional_sections, &before, arena, err);
    if (status == QG_OK)
        status = qg_obstacles_read(change->obstacles, change->obstacle_count, scale, &asked.put,
                                   arena, err);
    if (status == QG_OK) status = read_removed(change, before, &asked.removed, arena, err);
    if (status != QG_OK) return status;
    return qg_obstacle_list_apply(before, &asked, &out->obstacles, arena) &&
                   list_footprints(before, out, arena)
               ? QG_OK
               : QG_OUT_OF_MEMORY(err);
}

static qg_status read_level(const qg_change *change, const qg_baker *baker, qg_rebuild_request *out,
                            qg_arena *arena, qg_error *err) {
    out->has_level = out->boxes.count > 0 || (out->footprints.count > 0 && !qg_keeps_spans(baker));
    if (!out->has_level) return QG_OK;
    if (!change->level)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "change: need a level, because %s",
                       out->boxes.count > 0 ? "there are boxes"
                                            : "the mesh was baked without QG_KEEP_SPANS");
    qg_input input = QG_INPUT_INIT;
    qg_status status =
        qg_read_struct(&input, sizeof input, QG_INPUT_SIZE_V1, change->level, "level", err);
    /* A rebuild takes its obstacles from the change and the world, and places no links or seeds. */
    input.obstacle_count = input.link_count = input.seed_count = 0;
    if (status == QG_OK) status = qg_level_read(&input, &baker->config, &out->level, arena, err);
    out->level.is_partial = true;
    return status == QG_OK ? qg_level_bin(&out->level, &baker->config, arena, err) : status;
}

/* Works out the world's new volumes, and encodes how they and its obstacles differ from the bake's.
 * Returns false if memory runs out. */
static bool record_changes(const qg_bake_config *config, qg_rebuild_request *out, qg_arena *arena) {
    if (!qg_volume_list_update(out, config, arena)) return false;
    qg_byte_writer sections = {.arena = arena};
    qg_obstacle_list_write(&sections, out->baked->obstacles, out->obstacles);
    if (!qg_same_volumes(out->volumes, out->baked->volumes)) {
        qg_put_volumes(&sections, out->volumes);
        qg_put_level_doors(&sections, out->volumes);
    }
    out->optional_sections = qg_bytes_of(&sections);
    return !arena->failed;
}

qg_status qg_rebuild_request_read(const qg_change *given, const qg_baker *baker,
                                  const qg_bake_record *baked, qg_bytes optional_sections,
                                  qg_rebuild_request *out, qg_arena *arena, qg_error *err) {
    const qg_scale scale = baker->config.scale;
    qg_change change = QG_CHANGE_INIT;
    qg_status status =
        qg_read_struct(&change, sizeof change, QG_CHANGE_SIZE_V1, given, "change", err);
    if (status == QG_OK && change.reserved)
        status = QG_FAIL(err, QG_ERR_ARGUMENT, "change: reserved is not 0");
    *out = (qg_rebuild_request){
        .baked = baked, .review = QG_INPUT_INIT, .volumes_before = baked->volumes};
    out->review.review_link = change.review_link;
    out->review.user = change.user;
    if (status == QG_OK) status = read_boxes(&change, scale, out, arena, err);
    if (status == QG_OK)
        status =
            read_obstacles(&change, scale, baked->obstacles, optional_sections, out, arena, err);
    if (status == QG_OK) status = read_level(&change, baker, out, arena, err);
    if (status == QG_OK)
        status = qg_get_volumes(optional_sections, &out->volumes_before, arena, err);
    if (status != QG_OK) return status;
    if (baked->has_reviewer && !change.review_link && qg_wants_links(baker) &&
        out->boxes.count + out->footprints.count > 0)
        return QG_FAIL(err, QG_ERR_ARGUMENT,
                       "change: need review_link, because the mesh was baked with one, and the "
                       "links that it rejected would come back");
    return record_changes(&baker->config, out, arena) ? QG_OK : QG_OUT_OF_MEMORY(err);
}
