/* shard.c: divides a level's tiles among shards, and encodes the shard section.
 *
 * To find its links, a shard must also mesh the tiles around its own, so it should be compact.
 * The tiles are cut in two across their longer side, in the ratio of the shards that each half
 * will hold, until one shard is left (recursive bisection; Berger and Bokhari 1987). Every
 * machine computes the same cuts, so the machines need not communicate.
 *
 *     .-------.---------.
 *     |   1   |    3    |
 *     |-------+----.----|
 *     |   2   | 4  | 5  |
 *     '-------'----'----'
 */
#include "baker/pipeline/shard.h"

#include "baker/pipeline/bake_record.h"
#include "base/hash.h"
#include "base/sort.h"

enum { BARE_TILE_WEIGHT = 100 }; /* a tile costs about this many faces, beside its own */
enum { LINK_BYTES = 60 };        /* the smallest encoding of one */

static uint64_t weight_of(uint64_t key, const qg_digest *digests) {
    return BARE_TILE_WEIGHT + (uint64_t)digests[qg_key_index(key)].face_count;
}

static void sort_along_longer_side(qg_key_list *tiles, const qg_level *level, qg_arena *scratch) {
    qg_fixed low = {INT32_MAX, 0, INT32_MAX}, high = {INT32_MIN, 0, INT32_MIN};
    for (uint32_t i = 0; i < tiles->count; i++) {
        const uint64_t address = level->addresses[qg_key_index(tiles->items[i])];
        const int32_t x = qg_address_x(address), z = qg_address_z(address);
        low = (qg_fixed){qg_min(low.x, x), 0, qg_min(low.z, z)};
        high = (qg_fixed){qg_max(high.x, x), 0, qg_max(high.z, z)};
    }
    for (uint32_t i = 0; i < tiles->count; i++) {
        const uint32_t tile = qg_key_index(tiles->items[i]);
        const uint32_t x = (uint32_t)(qg_address_x(level->addresses[tile]) - low.x);
        const uint32_t z = (uint32_t)(qg_address_z(level->addresses[tile]) - low.z);
        tiles->items[i] = qg_key(high.x - low.x > high.z - low.z ? x << 16 | z : z << 16 | x, tile);
    }
    (void)qg_sort(tiles->items, tiles->count, scratch);
}

/* Returns how many of the first tiles come nearest to the fraction `part` / `whole` of the total
 * weight. */
static uint32_t find_split(const qg_key_list *tiles, const qg_digest *digests, uint32_t part,
                           uint32_t whole) {
    uint64_t total = 0, before = 0;
    for (uint32_t i = 0; i < tiles->count; i++) total += weight_of(tiles->items[i], digests);
    uint32_t count = 0;
    while (count < tiles->count &&
           before + weight_of(tiles->items[count], digests) / 2 < total * part / whole)
        before += weight_of(tiles->items[count++], digests);
    return count;
}

qg_key_list qg_shard_tiles(const qg_shard *shard, const qg_level *level, const qg_digest *digests,
                           qg_arena *scratch) {
    qg_key_list tiles = {0};
    for (uint32_t t = 0; t < level->tile_count; t++)
        if (digests[t].hash) (void)QG_APPEND(scratch, &tiles, t);
    /* Only the half that holds this shard has to be cut again. */
    for (uint32_t number = shard->number, count = shard->count; count > 1 && tiles.count > 0;) {
        sort_along_longer_side(&tiles, level, scratch);
        const uint32_t half = count / 2, first_half = find_split(&tiles, digests, half, count);
        if (number <= half) {
            tiles.count = first_half;
            count = half;
        } else {
            tiles.items += first_half;
            tiles.count -= first_half;
            number -= half;
            count -= half;
        }
    }
    return tiles;
}

static void put_global_input(qg_byte_writer *out, const qg_global_input *global_input) {
    qg_put_varint(out, global_input->link_count);
    for (uint32_t i = 0; i < global_input->link_count; i++) {
        const qg_hand_link *link = &global_input->links[i];
        for (int side = 0; side < 2; side++) qg_put_vec3(out, link->from[side]);
        for (int side = 0; side < 2; side++) qg_put_vec3(out, link->to[side]);
        qg_put_varint(out, link->move);
        qg_put_varint(out, link->user_id);
        qg_put_float(out, link->cost);
        qg_put_varint(out, link->two_way != 0);
        qg_put_float(out, link->speed);
        qg_put_varint(out, link->via_count);
        for (uint32_t k = 0; k < link->via_count && k < QG_MAX_VIA_POINTS; k++)
            qg_put_vec3(out, link->via[k]);
    }
    qg_put_seeds(out, global_input->seeds, global_input->seed_count);
}

static void get_global_input(qg_byte_reader *in, qg_global_input *global_input, qg_arena *arena) {
    global_input->link_count = qg_get_varint(in, qg_bytes_left(in) / LINK_BYTES);
    qg_hand_link *links = QG_NEW(arena, qg_hand_link, global_input->link_count);
    for (uint32_t i = 0; links && i < global_input->link_count; i++) {
        for (int side = 0; side < 2; side++) links[i].from[side] = qg_get_vec3(in);
        for (int side = 0; side < 2; side++) links[i].to[side] = qg_get_vec3(in);
        links[i].move = qg_get_varint(in, UINT32_MAX);
        links[i].user_id = qg_get_varint(in, UINT32_MAX);
        links[i].cost = qg_get_float(in);
        links[i].two_way = qg_get_varint(in, 1);
        links[i].speed = qg_get_float(in);
        links[i].via_count = qg_get_varint(in, UINT32_MAX);
        for (uint32_t k = 0; k < QG_MAX_VIA_POINTS; k++)
            links[i].via[k] = k < links[i].via_count ? qg_get_vec3(in) : (qg_vec3){0, 0, 0};
    }
    global_input->links = links;
    global_input->seeds = qg_get_seeds(in, &global_input->seed_count, arena);
}

uint64_t qg_shard_signature(const qg_shard *shard, const qg_level *level, const qg_digest *digests,
                            qg_arena *scratch) {
    qg_byte_writer global_input = {.arena = scratch};
    put_global_input(&global_input, &shard->global_input);
    const qg_bytes record = shard->global_input.optional_sections;
    qg_put_bytes(&global_input, record.bytes, record.size);
    uint64_t hash = qg_hash_bytes(shard->count, global_input.bytes.items, global_input.bytes.count);
    for (uint32_t t = 0; t < level->tile_count; t++)
        if (digests[t].hash)
            hash = qg_hash_add(qg_hash_add(hash, level->addresses[t]), digests[t].hash);
    return hash;
}

void qg_put_shard(qg_byte_writer *out, const qg_shard *shard) {
    qg_put_varint(out, shard->number);
    qg_put_varint(out, shard->count);
    qg_put_u64(out, shard->signature);
    put_global_input(out, &shard->global_input);
}

bool qg_get_shard(qg_bytes body, qg_shard *shard, qg_arena *arena) {
    qg_byte_reader in = qg_byte_reader_of(body);
    *shard = (qg_shard){.number = qg_get_varint(&in, QG_MAX_SHARDS)};
    shard->count = qg_get_varint(&in, QG_MAX_SHARDS);
    shard->signature = qg_get_u64(&in);
    get_global_input(&in, &shard->global_input, arena);
    return !arena->failed && qg_was_read_to_end(&in) && shard->number >= 1 &&
           shard->number <= shard->count;
}
