/* prism.c: checks, compares and stores the upright convex shapes that represent volumes and
 * obstacles. Their corners are in fixed point, so comparisons are exact. */
#include "baker/terrain/prism.h"

#include "baker/terrain/grid_mapping.h"
#include "base/hash.h"
#include "base/sort.h"

#include <string.h>

enum { ALL_RULES = 2 * QG_RULE_TWO_SIDED - 1 };

const char *qg_surface_fault(qg_surface surface) {
    if (surface.area >= QG_AREA_COUNT) return "its area is past 63";
    return surface.rules & ~ALL_RULES ? "its rules have unknown bits" : NULL;
}

static void find_box(qg_prism *prism) {
    prism->low = (qg_fixed){INT32_MAX, prism->low.y, INT32_MAX};
    prism->high = (qg_fixed){INT32_MIN, prism->high.y, INT32_MIN};
    for (const qg_fixed *c = prism->corners; c < prism->corners + prism->corner_count; c++) {
        prism->low.x = qg_min(prism->low.x, c->x);
        prism->low.z = qg_min(prism->low.z, c->z);
        prism->high.x = qg_max(prism->high.x, c->x);
        prism->high.z = qg_max(prism->high.z, c->z);
    }
}

bool qg_prism_set_outline(qg_prism *prism, qg_fixed *corners, uint32_t count) {
    prism->corners = corners;
    prism->corner_count = count;
    find_box(prism);
    /* The sign of the area gives the winding. Reverse a clockwise outline. */
    double area2 = 0;
    for (uint32_t k = 2; k < count; k++)
        area2 += (double)qg_fixed_signed_area2(corners[0], corners[k - 1], corners[k]);
    for (uint32_t k = 0; area2 < 0 && k < count / 2; k++) {
        const qg_fixed swapped = corners[k];
        corners[k] = corners[count - 1 - k];
        corners[count - 1 - k] = swapped;
    }
    /* In a convex outline no corner is outside any edge. Allow for the rounding of each corner. */
    for (uint32_t k = 0, before = count - 1; k < count; before = k++) {
        const qg_fixed a = corners[before], b = corners[k];
        const int64_t tolerance = 2 * ((int64_t)qg_abs(b.x - a.x) + qg_abs(b.z - a.z));
        for (uint32_t other = 0; other < count; other++)
            if (qg_fixed_signed_area2(a, b, corners[other]) < -tolerance) return false;
    }
    return area2 != 0;
}

bool qg_same_prism(const qg_prism *a, const qg_prism *b) {
    return a->user_id == b->user_id && a->corner_count == b->corner_count &&
           qg_surface_key(a->surface) == qg_surface_key(b->surface) &&
           memcmp(&a->low, &b->low, sizeof a->low) == 0 &&
           memcmp(&a->high, &b->high, sizeof a->high) == 0 &&
           (a->corner_count == 0 ||
            memcmp(a->corners, b->corners, a->corner_count * sizeof *a->corners) == 0);
}

uint64_t qg_prism_hash(uint64_t hash, const qg_prism *prism) {
    hash = qg_hash_add(qg_hash_add(hash, prism->user_id), qg_surface_key(prism->surface));
    hash = qg_hash_add(hash, qg_key((uint32_t)prism->low.x, (uint32_t)prism->high.x));
    hash = qg_hash_add(hash, qg_key((uint32_t)prism->low.y, (uint32_t)prism->high.y));
    hash = qg_hash_add(hash, qg_key((uint32_t)prism->low.z, (uint32_t)prism->high.z));
    for (uint32_t k = 0; k < prism->corner_count; k++)
        hash =
            qg_hash_add(hash, qg_key((uint32_t)prism->corners[k].x, (uint32_t)prism->corners[k].z));
    return qg_hash_add(hash, prism->corner_count);
}

bool qg_prism_is_near(const qg_prism *prism, int32_t x, int32_t z, const qg_bake_config *config) {
    const int32_t west = (x * QG_TILE_CELLS - config->margin) * QG_SUBCELLS,
                  north = (z * QG_TILE_CELLS - config->margin) * QG_SUBCELLS;
    const int32_t size = config->width * QG_SUBCELLS;
    return prism->high.x > west && prism->low.x < west + size && prism->high.z > north &&
           prism->low.z < north + size;
}

bool qg_prisms_near(qg_prisms all, int32_t x, int32_t z, const qg_bake_config *config,
                    qg_prisms *near, qg_arena *arena) {
    QG_LIST(qg_prism) list = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (qg_prism_is_near(&all.items[i], x, z, config) && !QG_APPEND(arena, &list, all.items[i]))
            return false;
    *near = (qg_prisms){list.items, list.count};
    return true;
}

void qg_put_surface(qg_byte_writer *out, qg_surface surface) {
    qg_put_varint(out, surface.area);
    qg_put_varint(out, surface.rules);
    qg_put_varint(out, surface.flags);
}

qg_surface qg_get_surface(qg_byte_reader *in) {
    qg_surface surface;
    surface.area = (uint8_t)qg_get_varint(in, QG_AREA_COUNT - 1);
    surface.rules = (uint8_t)qg_get_varint(in, ALL_RULES);
    surface.flags = (uint16_t)qg_get_varint(in, UINT16_MAX);
    return surface;
}

/* A cylinder is stored by the least corner of its box, and its radius. */
void qg_put_prisms(qg_byte_writer *out, qg_prisms prisms) {
    qg_put_varint(out, prisms.count);
    for (uint32_t i = 0; i < prisms.count; i++) {
        const qg_prism *p = &prisms.items[i];
        qg_put_varint(out, p->user_id);
        qg_put_surface(out, p->surface);
        qg_put_signed(out, p->low.y);
        qg_put_signed(out, p->high.y);
        qg_put_varint(out, p->corner_count);
        for (uint32_t k = 0; k < p->corner_count; k++) {
            qg_put_signed(out, p->corners[k].x);
            qg_put_signed(out, p->corners[k].z);
        }
        if (p->corner_count > 0) continue;
        qg_put_signed(out, p->low.x);
        qg_put_signed(out, p->low.z);
        qg_put_varint(out, (uint32_t)(p->high.x - p->low.x) / 2);
    }
}

static qg_fixed get_corner(qg_byte_reader *in, int32_t y) {
    const int32_t x = qg_get_offset(in, 0, QG_FARTHEST_SUBCELL);
    return (qg_fixed){x, y, qg_get_offset(in, 0, QG_FARTHEST_SUBCELL)};
}

static bool get_prism(qg_byte_reader *in, qg_prism *p, qg_arena *arena) {
    p->user_id = qg_get_varint(in, UINT32_MAX);
    p->surface = qg_get_surface(in);
    p->low.y = qg_get_offset(in, 0, QG_HEIGHT_LIMIT);
    p->high.y = qg_get_offset(in, 0, QG_HEIGHT_LIMIT);
    in->bad |= p->low.y > p->high.y;
    p->corner_count = qg_get_varint(in, QG_MAX_OUTLINE);
    /* A cylinder has no outline. Its box follows from its least corner and its radius. */
    if (p->corner_count == 0) {
        p->low = get_corner(in, p->low.y);
        const int32_t width = 2 * (int32_t)qg_get_varint(in, QG_FARTHEST_SUBCELL / 2);
        p->high = (qg_fixed){p->low.x + width, p->high.y, p->low.z + width};
        in->bad |= width == 0 || qg_max(p->high.x, p->high.z) > QG_FARTHEST_SUBCELL;
        return true;
    }
    qg_fixed *corners = QG_NEW(arena, qg_fixed, p->corner_count);
    if (!corners) return false;
    for (uint32_t k = 0; k < p->corner_count; k++) corners[k] = get_corner(in, 0);
    in->bad |= !qg_prism_set_outline(p, corners, p->corner_count);
    return true;
}

qg_prisms qg_get_prisms(qg_byte_reader *in, qg_arena *arena) {
    /* A prism takes at least 8 bytes, which bounds what a damaged count can allocate. */
    const uint32_t count = qg_get_varint(in, qg_bytes_left(in) / 8);
    qg_prism *items = QG_ZEROS(arena, qg_prism, count);
    for (uint32_t i = 0; items && i < count; i++)
        if (!get_prism(in, &items[i], arena)) return (qg_prisms){0};
    return items ? (qg_prisms){items, count} : (qg_prisms){0};
}
