/* drafts.c: fills in a tile's arrays from rectangles, and builds and saves the sample mesh. */
#include "drafts.h"

#include "runtime/mesh/hand_link.h"
#include "support/testing.h"

void draft_start(draft *d, int32_t x, int32_t z) {
    *d = (draft){.tile = {.x = x,
                          .z = z,
                          .first_corner = d->first_corner,
                          .first_point = d->first_point,
                          .first_triangle = d->first_triangle,
                          .attributes = d->attributes,
                          .corner_x = d->corner_x,
                          .corner_z = d->corner_z,
                          .corner_y = d->corner_y,
                          .across = d->across,
                          .points = d->points,
                          .triangles = d->triangles,
                          .links = d->links}};
}

void draft_add(draft *d, rectangle r) {
    assert_true(d->tile.polygon_count < DRAFT_POLYGONS);
    const uint8_t x[4] = {r.x0, r.x0, r.x1, r.x1}, z[4] = {r.z0, r.z1, r.z1, r.z0};
    const uint32_t across[4] = {r.west, r.south, r.east, r.north};
    const uint32_t p = d->tile.polygon_count++, first = d->first_corner[p];
    for (uint32_t k = 0; k < 4; k++) {
        d->corner_x[first + k] = (uint16_t)(x[k] * QG_SUBCELLS);
        d->corner_z[first + k] = (uint16_t)(z[k] * QG_SUBCELLS);
        d->corner_y[first + k] = r.y;
        d->across[first + k] = across[k];
    }
    d->first_corner[p + 1] = first + 4;
    d->first_point[p + 1] = d->first_point[p];
    d->first_triangle[p + 1] = d->first_triangle[p];
}

void draft_add_mound(draft *d, int32_t y) {
    const uint32_t end = d->tile.polygon_count, c = d->first_corner[end - 1];
    d->points[d->first_point[end]++] = (qg_fixed){(d->corner_x[c] + d->corner_x[c + 2]) / 2, y,
                                                  (d->corner_z[c] + d->corner_z[c + 2]) / 2};
    for (uint16_t k = 0; k < 4; k++)
        d->triangles[d->first_triangle[end]++] = (qg_triangle){{k, (uint16_t)((k + 1) % 4), 4}};
}

qg_link link_along_x(qg_move kind, int from_x, int32_t from_y, int to_x, int32_t to_y, int z0,
                     int z1) {
    qg_link link = {.kind = (uint8_t)kind, .normal_x = -INT8_MAX, .ledge = QG_FRACTION / 5};
    for (int side = 0; side < 2; side++) {
        const int32_t z = (side ? z1 : z0) * QG_SUBCELLS;
        link.from[side] = (qg_fixed){from_x * QG_SUBCELLS, from_y, z};
        link.to[side] = (qg_fixed){to_x * QG_SUBCELLS, to_y, z};
        link.cross[side] = qg_max(from_y, to_y);
    }
    return link;
}

qg_mesh *start_mesh(const draft *drafts, uint32_t count, const qg_allocator *allocator) {
    qg_settings settings;
    assert_int_equal(qg_settings_resolve(NULL, &settings, NULL), QG_OK);
    qg_mesh *mesh = qg_mesh_create(allocator, count);
    assert_non_null(mesh);
    for (uint32_t i = 0; i < count; i++) {
        assert_null(qg_tile_find_defect(&drafts[i].tile));
        mesh->tiles[mesh->tile_count++] = qg_tile_create(&drafts[i].tile, allocator);
        assert_non_null(mesh->tiles[i]);
    }
    assert_true(qg_map_build(&mesh->map, &settings, mesh->tiles, count, &mesh->memory));
    return mesh;
}

void finish_mesh(qg_mesh *mesh) {
    qg_arena scratch = qg_arena_make(NULL, 0);
    assert_true(qg_mesh_finish(mesh, &scratch));
    qg_arena_release(&scratch);
}

static void draft_sample(draft drafts[2]) {
    draft_start(&drafts[0], -1, 0);
    draft_add(&drafts[0], (rectangle){64, 0, 128, 40, 0, OPEN, OPEN, QG_SEAM, OPEN});
    draft *d = &drafts[1];
    draft_start(d, 0, 0);
    draft_add(d, (rectangle){0, 0, 40, 20, 0, QG_SEAM, 1, OPEN, OPEN});
    draft_add(d, (rectangle){0, 20, 40, 40, 0, QG_SEAM, OPEN, OPEN, 0});
    draft_add_mound(d, METRE);
    draft_add(d, (rectangle){50, 0, 80, 40, 2 * METRE, OPEN, OPEN, OPEN, OPEN});
    d->attributes[2] = (qg_attributes){.user_id = SAMPLE_ROOF_ID, .flags = 0x8001, .area = 5};
    draft_add(d, (rectangle){100, 0, 110, 10, -METRE, OPEN, OPEN, OPEN, OPEN});
    d->links[0] = link_along_x(QG_MOVE_JUMP_UP, 40, 0, 50, 2 * METRE, 10, 30);
    d->links[0].proven = QG_LINK_PARABOLA | QG_LINK_WALL;
    d->links[0].bulge[0] = d->links[0].bulge[1] = METRE;
    memset(d->links[0].knots, QG_FRACTION / 2, sizeof d->links[0].knots);
    d->links[1] = link_along_x(QG_MOVE_DROP, 50, 2 * METRE, 40, 0, 15, 5);
    d->tile.link_count = 2;
}

qg_mesh *sample_mesh(const qg_allocator *allocator) {
    draft drafts[2];
    draft_sample(drafts);
    qg_mesh *mesh = start_mesh(drafts, 2, allocator);
    mesh->map.instances[1].mask[mesh->tiles[1]->piece[3]] = QG_SEALED;
    const qg_hand_link teleport = {.from = {{13, 2, 4}, {13, 2, 4}},
                                   .to = {{-6, 0, 4}, {-6, 0, 4}},
                                   .move = QG_MOVE_TELEPORT,
                                   .user_id = SAMPLE_TELEPORT_ID,
                                   .cost = 2.5f};
    qg_link *placed = QG_NEW(&mesh->memory, qg_link, 2);
    assert_int_equal(qg_hand_link_place(&mesh->map, &teleport, 0, placed, NULL), QG_OK);
    mesh->map.hand_links = placed;
    mesh->map.hand_link_count = 1;
    finish_mesh(mesh);
    return mesh;
}

bool append_bytes(void *file, const void *bytes, size_t size) {
    file_bytes *out = file;
    if (size > sizeof out->bytes - out->size) return false;
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
    return true;
}

file_bytes saved(const qg_mesh *mesh) {
    file_bytes file = {0};
    assert_int_equal(qg_mesh_save(mesh, append_bytes, &file, NULL), QG_OK);
    return file;
}

file_bytes sample_file(void) {
    qg_mesh *mesh = sample_mesh(NULL);
    const file_bytes file = saved(mesh);
    qg_mesh_destroy(mesh);
    return file;
}

qg_status load_bytes(const file_bytes *file, const qg_allocator *allocator, qg_mesh **out,
                     qg_error *err) {
    uint8_t *copy = file->size ? malloc(file->size) : NULL;
    if (copy) memcpy(copy, file->bytes, file->size);
    const qg_status status = qg_mesh_load(copy, file->size, allocator, out, err);
    free(copy);
    return status;
}

uint32_t u32_at(const file_bytes *file, size_t offset) {
    qg_byte_reader in = {file->bytes + offset, file->bytes + file->size, false};
    return qg_get_u32(&in);
}

void set_u32_at(file_bytes *file, size_t offset, uint32_t value) {
    for (size_t i = 0; i < 4; i++) file->bytes[offset + i] = (uint8_t)(value >> 8 * i);
}
