/* random_level.c: builds the random tiles, meshes and changes of random_level.h from a seeded
 * generator, so that every run of a test is the same. */
#include "random_level.h"

#include "../mesh/drafts.h"

enum { STOREY = 10 * METRE, LEVELS = 3, MAX_CRATES = 20, MAX_LINKS = 16, MAX_SWAPPED = 4 };

static uint32_t random_below(level_generator *generator, uint32_t limit) {
    return qg_random_below(&generator->random, limit);
}

static void add_floors(draft *d, uint32_t seams, uint64_t shape) {
    level_generator shaper = {.random = {shape}};
    for (uint32_t level = 0; level < 2; level++) {
        uint32_t sides[4];
        for (int k = 0; k < 4; k++)
            sides[k] = random_below(&shaper, 100) < seams ? QG_SEAM + level : OPEN;
        draft_add(d, (rectangle){0, 0, QG_TILE_CELLS, QG_TILE_CELLS, (int32_t)level * STOREY,
                                 sides[0], sides[1], sides[2], sides[3]});
        d->attributes[level].area =
            (uint8_t)(random_below(&shaper, 200) == 0 ? 1 + random_below(&shaper, 8) : 0);
    }
    const uint32_t crates = random_below(&shaper, MAX_CRATES + 1);
    for (uint8_t x = 0; x < 6 * crates; x += 6)
        draft_add(d, (rectangle){x, 0, (uint8_t)(x + 5), QG_TILE_CELLS, 2 * STOREY, OPEN, OPEN,
                                 OPEN, OPEN});
}

/* Some of these links are so wide that they take off in two tiles. */
static qg_link random_link(level_generator *generator, int32_t x, int32_t z, qg_move kind) {
    const int from_x = x * QG_TILE_CELLS - 20 + (int)random_below(generator, QG_TILE_CELLS + 40);
    const int to_x = from_x - 60 + (int)random_below(generator, 121);
    const int z0 = z * QG_TILE_CELLS - 20 + (int)random_below(generator, QG_TILE_CELLS);
    const int32_t from_y = (int32_t)random_below(generator, LEVELS) * STOREY;
    const int32_t to_y = (int32_t)random_below(generator, LEVELS) * STOREY;
    return link_along_x(kind, from_x, from_y, to_x, to_y, z0,
                        z0 + 1 + (int)random_below(generator, 40));
}

qg_tile *random_tile(level_generator *generator, int32_t x, int32_t z, uint64_t shape) {
    draft d;
    qg_link links[MAX_LINKS];
    draft_start(&d, x, z);
    if (shape % 32 != 0) add_floors(&d, generator->seams, shape);
    d.tile.links = links;
    d.tile.link_count = random_below(generator, generator->links + 1);
    for (uint32_t i = 0; i < d.tile.link_count; i++)
        links[i] = random_link(generator, x, z,
                               random_below(generator, 500) ? QG_MOVE_LEAP : QG_MOVE_DROP);
    return qg_tile_create(&d.tile, generator->allocator);
}

int32_t random_tile_coordinate(level_generator *generator) {
    return (int32_t)random_below(generator, (uint32_t)generator->width + 2) - generator->width / 2 -
           1;
}

/* Returns the shape that random_mesh() gives a tile, so that a swap can restore the same
 * polygons. */
static uint64_t first_shape(int32_t x, int32_t z) {
    return qg_address_of(x, z) * (uint64_t)2654435761U >> 7;
}

static qg_link random_teleport(level_generator *generator) {
    qg_link ends[2];
    for (int k = 0; k < 2; k++) {
        const int32_t x = random_tile_coordinate(generator);
        ends[k] = random_link(generator, x, random_tile_coordinate(generator), QG_MOVE_TELEPORT);
    }
    return (qg_link){.from = {ends[0].from[0], ends[0].from[1]},
                     .to = {ends[1].to[0], ends[1].to[1]},
                     .kind = QG_MOVE_TELEPORT};
}

qg_mesh *random_mesh(level_generator *generator) {
    qg_settings settings;
    assert_ok(qg_settings_resolve(NULL, &settings, NULL));
    qg_mesh *mesh =
        qg_mesh_create(generator->allocator, (uint32_t)(generator->width * generator->width));
    assert_non_null(mesh);
    for (int32_t i = 0; i < generator->width * generator->width; i++) {
        const int32_t x = i % generator->width - generator->width / 2,
                      z = i / generator->width - generator->width / 2;
        if (random_below(generator, 25))
            mesh->tiles[mesh->tile_count++] = random_tile(generator, x, z, first_shape(x, z));
    }
    assert_true(qg_map_build(&mesh->map, &settings, mesh->tiles, mesh->tile_count, &mesh->memory));
    qg_link *teleports = QG_NEW(&mesh->memory, qg_link, (size_t)generator->width);
    assert_non_null(teleports);
    for (int32_t i = 0; i < generator->width; i++) teleports[i] = random_teleport(generator);
    mesh->map.hand_links = teleports;
    mesh->map.hand_link_count = (uint32_t)generator->width;
    finish_mesh(mesh);
    return mesh;
}

static qg_tile_replacement random_replacement(level_generator *generator, int32_t x, int32_t z,
                                              uint8_t *mask) {
    const uint32_t choice = random_below(generator, 10);
    for (int piece = 0; piece < 2 + MAX_CRATES; piece++)
        mask[piece] = choice % 4 == 0 && random_below(generator, 4) == 0 ? QG_SEALED : QG_LIVE;
    if (choice == 0) return (qg_tile_replacement){x, z, QG_MASK_ONLY, NULL, mask};
    if (choice <= 2) return (qg_tile_replacement){x, z, QG_AS_BAKED, NULL, NULL};
    const uint64_t shape = choice <= 6 ? qg_random_bits(&generator->random) : first_shape(x, z);
    return (qg_tile_replacement){x, z, QG_NEW_TILE, random_tile(generator, x, z, shape), mask};
}

static uint64_t swap_count_of(const qg_world *world) {
    const qg_snapshot *now = qg_world_pin(world);
    const uint64_t swap_count = now->swap_count;
    qg_snapshot_release(now);
    return swap_count;
}

static qg_status random_swap(level_generator *generator, qg_world *world) {
    qg_tile_replacement replacements[MAX_SWAPPED];
    uint8_t masks[MAX_SWAPPED][2 + MAX_CRATES];
    const int32_t x = random_tile_coordinate(generator), z = random_tile_coordinate(generator);
    const uint32_t count = 1 + random_below(generator, MAX_SWAPPED);
    qg_status status = QG_OK;
    for (uint32_t i = 0; i < count; i++) {
        replacements[i] =
            random_replacement(generator, x - (int32_t)i % 2, z - (int32_t)i / 2, masks[i]);
        if (replacements[i].kind == QG_NEW_TILE && !replacements[i].tile) status = QG_ERR_MEMORY;
    }
    if (status == QG_OK)
        status = qg_world_swap(world, swap_count_of(world), replacements, count, (qg_bytes){0},
                               NULL, NULL);
    for (uint32_t i = 0; status != QG_OK && i < count; i++) qg_tile_destroy(replacements[i].tile);
    return status;
}

static qg_vec3 middle_of(int32_t x, int32_t z) {
    return at((x + 0.5) * TILE, 0, (z + 0.5) * TILE);
}

qg_status random_change(level_generator *generator, qg_world *world) {
    const uint32_t choice = random_below(generator, 10);
    if (choice < 5) return random_swap(generator, world);
    const int32_t x = random_tile_coordinate(generator), z = random_tile_coordinate(generator),
                  size = (int32_t)random_below(generator, 3);
    if (choice < 7)
        return qg_world_unload(world, middle_of(x, z), middle_of(x + size, z + size / 2), NULL);
    return qg_world_load(world, middle_of(x - size, z - 2), middle_of(x + size, z + 2), NULL);
}

void swap_in_mesh(qg_world *world, const qg_mesh *other) {
    qg_tile_replacement *replacements = calloc(other->tile_count, sizeof *replacements);
    assert_non_null(replacements);
    for (uint32_t i = 0; i < other->tile_count; i++) {
        const qg_tile *tile = other->tiles[i];
        qg_arena scratch = qg_arena_make(NULL, 0);
        const qg_tile_draft copy = qg_tile_unpack(tile, &scratch);
        replacements[i] = (qg_tile_replacement){tile->x, tile->z, QG_NEW_TILE,
                                                qg_tile_create(&copy, &world->allocator),
                                                qg_mesh_tile_mask(other, i).bytes};
        qg_arena_release(&scratch);
    }
    assert_ok(qg_world_swap(world, swap_count_of(world), replacements, other->tile_count,
                            (qg_bytes){0}, NULL, NULL));
    free(replacements);
}

static bool add_bytes(void *user, const void *bytes, size_t size) {
    streamed_mesh *s = user;
    uint8_t *grown = realloc(s->bytes, s->size + size + 1);
    if (!grown) return false;
    memcpy(grown + s->size, bytes, size);
    *s = (streamed_mesh){grown, s->size + size, NULL};
    return true;
}

streamed_mesh streamed_mesh_of(const qg_mesh *mesh, const qg_allocator *allocator) {
    streamed_mesh s = {0};
    assert_ok(qg_mesh_save(mesh, add_bytes, &s, NULL));
    assert_ok(qg_mesh_open(
        &(qg_source){.struct_size = sizeof(qg_source), .size = s.size, .bytes = s.bytes}, allocator,
        &s.mesh, NULL));
    return s;
}

void streamed_mesh_free(streamed_mesh *s) {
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
