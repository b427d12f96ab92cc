#include "land.h"

#include "../mesh/drafts.h"

enum { STOREY = 10 * METRE, LEVELS = 3, MOST_CRATES = 20, MOST_LINKS = 16, MOST_SWAPPED = 4 };

static uint32_t below(land *l, uint32_t limit) {
    return qg_random_below(&l->random, limit);
}

static void add_floors(draft *d, uint32_t seams, uint64_t shape) {
    land dice = {.random = {shape}};
    for (uint32_t level = 0; level < 2; level++) {
        uint32_t sides[4];
        for (int k = 0; k < 4; k++) sides[k] = below(&dice, 100) < seams ? QG_SEAM + level : OPEN;
        draft_add(d, (rectangle){0, 0, QG_TILE_CELLS, QG_TILE_CELLS, (int32_t)level * STOREY,
                                 sides[0], sides[1], sides[2], sides[3]});
        d->attributes[level].area = (uint8_t)(below(&dice, 200) == 0 ? 1 + below(&dice, 8) : 0);
    }
    const uint32_t crates = below(&dice, MOST_CRATES + 1);
    for (uint8_t x = 0; x < 6 * crates; x += 6)
        draft_add(d, (rectangle){x, 0, (uint8_t)(x + 5), QG_TILE_CELLS, 2 * STOREY, OPEN, OPEN,
                                 OPEN, OPEN});
}

/* Some are so wide that they take off in two tiles. */
static qg_link random_link(land *l, int32_t x, int32_t z, qg_move kind) {
    const int from_x = x * QG_TILE_CELLS - 20 + (int)below(l, QG_TILE_CELLS + 40);
    const int to_x = from_x - 60 + (int)below(l, 121);
    const int z0 = z * QG_TILE_CELLS - 20 + (int)below(l, QG_TILE_CELLS);
    const int32_t from_y = (int32_t)below(l, LEVELS) * STOREY;
    const int32_t to_y = (int32_t)below(l, LEVELS) * STOREY;
    return link_along_x(kind, from_x, from_y, to_x, to_y, z0, z0 + 1 + (int)below(l, 40));
}

qg_tile *random_tile(land *l, int32_t x, int32_t z, uint64_t shape) {
    draft d;
    qg_link links[MOST_LINKS];
    draft_start(&d, x, z);
    if (shape % 32 != 0) add_floors(&d, l->seams, shape);
    d.tile.links = links;
    d.tile.link_count = below(l, l->links + 1);
    for (uint32_t i = 0; i < d.tile.link_count; i++)
        links[i] = random_link(l, x, z, below(l, 500) ? QG_MOVE_LEAP : QG_MOVE_DROP);
    return qg_tile_create(&d.tile, l->allocator);
}

int32_t random_place(land *l) {
    return (int32_t)below(l, (uint32_t)l->width + 2) - l->width / 2 - 1;
}

/* A tile's first polygons can be known again from its place. */
static uint64_t first_shape(int32_t x, int32_t z) {
    return qg_address_of(x, z) * (uint64_t)2654435761U >> 7;
}

static qg_link random_teleport(land *l) {
    qg_link ends[2];
    for (int k = 0; k < 2; k++) {
        const int32_t x = random_place(l);
        ends[k] = random_link(l, x, random_place(l), QG_MOVE_TELEPORT);
    }
    return (qg_link){.from = {ends[0].from[0], ends[0].from[1]},
                     .to = {ends[1].to[0], ends[1].to[1]},
                     .kind = QG_MOVE_TELEPORT};
}

qg_mesh *random_mesh(land *l) {
    qg_settings settings;
    assert_ok(qg_settings_resolve(NULL, &settings, NULL));
    qg_mesh *mesh = qg_mesh_create(l->allocator, (uint32_t)(l->width * l->width));
    assert_non_null(mesh);
    for (int32_t i = 0; i < l->width * l->width; i++) {
        const int32_t x = i % l->width - l->width / 2, z = i / l->width - l->width / 2;
        if (below(l, 25)) mesh->tiles[mesh->tile_count++] = random_tile(l, x, z, first_shape(x, z));
    }
    assert_true(qg_map_build(&mesh->map, &settings, mesh->tiles, mesh->tile_count, &mesh->memory));
    qg_link *teleports = QG_NEW(&mesh->memory, qg_link, (size_t)l->width);
    assert_non_null(teleports);
    for (int32_t i = 0; i < l->width; i++) teleports[i] = random_teleport(l);
    mesh->map.hand_links = teleports;
    mesh->map.hand_link_count = (uint32_t)l->width;
    finish_mesh(mesh);
    return mesh;
}

static qg_replacement random_replacement(land *l, int32_t x, int32_t z, uint8_t *mask) {
    const uint32_t dice = below(l, 10);
    for (int piece = 0; piece < 2 + MOST_CRATES; piece++)
        mask[piece] = dice % 4 == 0 && below(l, 4) == 0 ? QG_SEALED : QG_LIVE;
    if (dice == 0) return (qg_replacement){x, z, QG_MASK_ONLY, NULL, mask};
    if (dice <= 2) return (qg_replacement){x, z, QG_AS_BAKED, NULL, NULL};
    const uint64_t shape = dice <= 6 ? qg_random_bits(&l->random) : first_shape(x, z);
    return (qg_replacement){x, z, QG_NEW_TILE, random_tile(l, x, z, shape), mask};
}

static uint64_t edition_of(const qg_world *world) {
    const qg_snapshot *now = qg_world_pin(world);
    const uint64_t edition = now->edition;
    qg_snapshot_release(now);
    return edition;
}

static qg_status random_swap(land *l, qg_world *world) {
    qg_replacement replacements[MOST_SWAPPED];
    uint8_t masks[MOST_SWAPPED][2 + MOST_CRATES];
    const int32_t x = random_place(l), z = random_place(l);
    const uint32_t count = 1 + below(l, MOST_SWAPPED);
    qg_status status = QG_OK;
    for (uint32_t i = 0; i < count; i++) {
        replacements[i] = random_replacement(l, x - (int32_t)i % 2, z - (int32_t)i / 2, masks[i]);
        if (replacements[i].kind == QG_NEW_TILE && !replacements[i].tile) status = QG_ERR_MEMORY;
    }
    if (status == QG_OK)
        status = qg_world_swap(world, edition_of(world), replacements, count, (qg_bytes){0}, NULL);
    for (uint32_t i = 0; status != QG_OK && i < count; i++) qg_tile_destroy(replacements[i].tile);
    return status;
}

static qg_vec3 middle_of(int32_t x, int32_t z) {
    return at((x + 0.5) * TILE, 0, (z + 0.5) * TILE);
}

qg_status random_change(land *l, qg_world *world) {
    const uint32_t dice = below(l, 10);
    if (dice < 5) return random_swap(l, world);
    const int32_t x = random_place(l), z = random_place(l), size = (int32_t)below(l, 3);
    if (dice < 7)
        return qg_world_unload(world, middle_of(x, z), middle_of(x + size, z + size / 2), NULL);
    return qg_world_load(world, middle_of(x - size, z - 2), middle_of(x + size, z + 2), NULL);
}

void become(qg_world *world, const qg_mesh *other) {
    qg_replacement *replacements = calloc(other->tile_count, sizeof *replacements);
    assert_non_null(replacements);
    for (uint32_t i = 0; i < other->tile_count; i++) {
        const qg_tile *tile = other->tiles[i];
        replacements[i] =
            (qg_replacement){tile->x, tile->z, QG_NEW_TILE, qg_tile_create(tile, &world->allocator),
                             qg_mesh_mask(other, i).bytes};
    }
    assert_ok(qg_world_swap(world, edition_of(world), replacements, other->tile_count,
                            (qg_bytes){0}, NULL));
    free(replacements);
}

static bool add_bytes(void *user, const void *bytes, size_t size) {
    stream *s = user;
    uint8_t *grown = realloc(s->bytes, s->size + size + 1);
    if (!grown) return false;
    memcpy(grown + s->size, bytes, size);
    *s = (stream){grown, s->size + size, NULL};
    return true;
}

stream stream_of(const qg_mesh *mesh, const qg_allocator *allocator) {
    stream s = {0};
    assert_ok(qg_mesh_save(mesh, add_bytes, &s, NULL));
    assert_ok(qg_mesh_open(
        &(qg_source){.struct_size = sizeof(qg_source), .size = s.size, .bytes = s.bytes}, allocator,
        &s.mesh, NULL));
    return s;
}

void stream_free(stream *s) {
    qg_mesh_destroy(s->mesh);
    free(s->bytes);
}

void load_tile(qg_world *world, int32_t x, int32_t z) {
    assert_ok(qg_world_load(world, middle_of(x, z), middle_of(x, z), NULL));
}

void unload_tile(qg_world *world, int32_t x, int32_t z) {
    assert_ok(qg_world_unload(world, middle_of(x, z), middle_of(x, z), NULL));
}

void load_all(qg_world *world) {
    assert_ok(qg_world_load(world, at(-HUGE_VAL, 0, -HUGE_VAL), at(HUGE_VAL, 0, HUGE_VAL), NULL));
}

qg_world_info info_of(const qg_world *world) {
    qg_world_info info = QG_WORLD_INFO_INIT;
    assert_ok(qg_world_get_info(world, &info, NULL));
    return info;
}
