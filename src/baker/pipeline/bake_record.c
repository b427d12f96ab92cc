/* bake_record.c: encodes and decodes the record of a bake's input (bake_record.h). */
#include "baker/pipeline/bake_record.h"

#include "baker/terrain/obstacle.h"
#include "baker/voxel/floor.h"
#include "base/error.h"

#define INPUT_SECTION "bake"

enum { SEED_BYTES = 12 };

void qg_put_vec3(qg_byte_writer *out, qg_vec3 p) {
    qg_put_float(out, p.x);
    qg_put_float(out, p.y);
    qg_put_float(out, p.z);
}

qg_vec3 qg_get_vec3(qg_byte_reader *in) {
    const float x = qg_get_float(in), y = qg_get_float(in);
    return (qg_vec3){x, y, qg_get_float(in)};
}

void qg_put_seeds(qg_byte_writer *out, const qg_vec3 *seeds, uint32_t count) {
    qg_put_varint(out, count);
    for (uint32_t i = 0; i < count; i++) qg_put_vec3(out, seeds[i]);
}

const qg_vec3 *qg_get_seeds(qg_byte_reader *in, uint32_t *count, qg_arena *arena) {
    *count = qg_get_varint(in, qg_bytes_left(in) / SEED_BYTES);
    qg_vec3 *seeds = QG_NEW(arena, qg_vec3, *count);
    for (uint32_t i = 0; seeds && i < *count; i++) seeds[i] = qg_get_vec3(in);
    return seeds;
}

void qg_put_volumes(qg_byte_writer *out, qg_prisms volumes) {
    const uint32_t start = qg_open_section(out, QG_VOLUME_SECTION);
    qg_put_prisms(out, volumes);
    qg_close_section(out, start);
}

void qg_put_level_doors(qg_byte_writer *out, qg_prisms volumes) {
    qg_doors doors = {0};
    if (!qg_list_doors(volumes.items, volumes.count, &doors, out->arena)) return;
    const uint32_t start = qg_open_section(out, QG_DOOR_SECTION);
    qg_put_doors(out, &doors);
    qg_close_section(out, start);
}

qg_status qg_get_volumes(qg_bytes optional_sections, qg_prisms *out, qg_arena *arena,
                         qg_error *err) {
    const qg_bytes section = qg_find_section(optional_sections, QG_VOLUME_SECTION);
    if (!section.bytes) return QG_OK;
    qg_byte_reader in = qg_byte_reader_of(section);
    *out = qg_get_prisms(&in, arena);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    /* A prism with no corners is a cylinder, which only an obstacle can be. */
    for (uint32_t i = 0; i < out->count; i++) in.bad |= out->items[i].corner_count == 0;
    return qg_was_read_to_end(&in)
               ? QG_OK
               : QG_FAIL(err, QG_ERR_FORMAT, "the list of volumes is malformed");
}

void qg_put_bake_record(qg_byte_writer *out, const qg_level *level) {
    const qg_input *in = &level->input;
    qg_put_obstacles(out, level->terrain.obstacles);
    const qg_prisms volumes = {level->prisms, (uint32_t)in->volume_count};
    if (volumes.count > 0) qg_put_volumes(out, volumes);
    qg_put_level_doors(out, volumes);
    const uint32_t start = qg_open_section(out, INPUT_SECTION);
    qg_put_varint(out, in->review_link != NULL);
    qg_put_seeds(out, in->seeds, (uint32_t)in->seed_count);
    qg_close_section(out, start);
}

qg_status qg_get_bake_record(qg_bytes optional_sections, qg_bake_record *out, qg_arena *arena,
                             qg_error *err) {
    const qg_bytes section = qg_find_section(optional_sections, INPUT_SECTION);
    *out = (qg_bake_record){.is_complete = section.bytes != NULL};
    qg_status status = qg_get_obstacles(optional_sections, &out->obstacles, arena, err);
    if (status == QG_OK) status = qg_get_volumes(optional_sections, &out->volumes, arena, err);
    if (status != QG_OK || !out->is_complete) return status;
    qg_byte_reader in = qg_byte_reader_of(section);
    out->has_reviewer = qg_get_varint(&in, 1) != 0;
    out->seeds = qg_get_seeds(&in, &out->seed_count, arena);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    return qg_was_read_to_end(&in)
               ? QG_OK
               : QG_FAIL(err, QG_ERR_FORMAT, "the record of the bake is malformed");
}
