/* digest.c: computes the hash of a tile's input. The hash is stored in the file, so like the
 * mesh it must not depend on the order of the faces, on repeated faces, or on which corner of a
 * face comes first. Addition ignores order, so a face's hash is the sum of those of its directed
 * edges, and a tile's is the sum of those of its distinct faces. */
#include "baker/pipeline/digest.h"

#include "base/hash.h"

#include <string.h>

uint64_t qg_digest_bake(const qg_level *level, const qg_settings *settings, qg_arena *scratch) {
    qg_byte_writer out = {.arena = scratch};
    qg_put_bytes(&out, QG_VERSION, strlen(QG_VERSION));
    qg_put_settings(&out, *settings);
    for (uint32_t i = 0; i < level->surface_count; i++) qg_put_surface(&out, level->surfaces[i]);
    const uint64_t hash = qg_hash_bytes(0, out.bytes.items, out.bytes.count);
    return level->input.review_link ? qg_hash_add(hash, level->input.review_edition) : hash;
}

static uint64_t word_of(qg_fixed v) {
    return ((uint64_t)(uint32_t)v.x << 32 | (uint32_t)v.z) + (uint32_t)v.y * 0xd1342543de82ef95U;
}

static uint64_t hash_face(const qg_face *face) {
    const uint64_t a = word_of(face->v[0]), b = word_of(face->v[1]), c = word_of(face->v[2]);
    /* Multiplying one end makes an edge differ from its reverse, so the winding counts. */
    const uint64_t odd = 0xff51afd7ed558ccdU;
    const uint64_t edges =
        qg_hash_add(a * odd, b) + qg_hash_add(b * odd, c) + qg_hash_add(c * odd, a);
    /* The result is never 0, which marks an empty slot in sum_faces(). */
    return qg_hash_add(edges, face->surface) | 1;
}

static bool sum_faces(const qg_tile_input *tile_input, qg_digest *out, qg_arena *scratch) {
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    /* An open-addressing set, at most half full, detects repeated faces. */
    size_t slots = 2;
    while (slots / 2 < tile_input->face_count) slots *= 2;
    uint64_t *seen = QG_ZEROS(scratch, uint64_t, slots);
    if (!seen) return false;
    for (uint32_t i = 0; i < tile_input->face_count; i++) {
        const uint64_t hash = hash_face(&tile_input->faces[i]);
        size_t slot = (size_t)(hash >> 32) & (slots - 1);
        while (seen[slot] != 0 && seen[slot] != hash) slot = (slot + 1) & (slots - 1);
        if (seen[slot] != 0) continue;
        seen[slot] = hash;
        out->hash += hash;
        out->face_count++;
    }
    qg_arena_rewind(scratch, mark);
    return true;
}

bool qg_digest_tile_input(uint64_t bake, const qg_tile_input *tile_input, qg_digest *out,
                          qg_arena *scratch) {
    *out = (qg_digest){0};
    if (qg_tile_input_is_empty(tile_input)) return true;
    if (!sum_faces(tile_input, out, scratch)) return false;
    uint64_t hash = qg_hash_add(qg_hash_add(bake, out->hash), qg_terrain_hash(tile_input));
    for (uint32_t i = 0; i < tile_input->prism_count; i++)
        hash = qg_prism_hash(hash, &tile_input->prisms[i]);
    out->hash = hash | 1;
    return true;
}
