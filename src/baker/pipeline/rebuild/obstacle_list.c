/* obstacle_list.c: compares, updates and encodes lists of obstacles. They are sorted by id, so
 * each comparison or update is one merging pass along two lists. */
#include "baker/pipeline/rebuild/obstacle_list.h"

#include "baker/terrain/obstacle.h"
#include "base/error.h"
#include "qinggong/rebuild.h"
#include "runtime/world/world.h"

#define REMOVED_SECTION "gone"

typedef QG_LIST(qg_prism) prism_list;

const qg_prism *qg_obstacle_list_find(qg_prisms list, uint64_t id) {
    for (uint32_t low = 0, high = list.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (list.items[middle].user_id == id) return &list.items[middle];
        if (list.items[middle].user_id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool qg_obstacle_list_apply(qg_prisms before, const qg_obstacle_diff *diff, qg_prisms *after,
                            qg_arena *arena) {
    const qg_prisms put = diff->put;
    const qg_key_list removed = diff->removed;
    qg_prism *items = QG_NEW(arena, qg_prism, (size_t)before.count + put.count);
    if (!items) return false;
    uint32_t count = 0, p = 0, r = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        const uint32_t id = before.items[i].user_id;
        while (p < put.count && put.items[p].user_id < id) items[count++] = put.items[p++];
        while (r < removed.count && removed.items[r] < id) r++;
        /* An old obstacle is dropped if it is replaced or removed. */
        const bool is_gone = (p < put.count && put.items[p].user_id == id) ||
                             (r < removed.count && removed.items[r] == id);
        if (!is_gone) items[count++] = before.items[i];
    }
    while (p < put.count) items[count++] = put.items[p++];
    *after = (qg_prisms){items, count};
    return true;
}

bool qg_obstacle_list_diff(qg_prisms before, qg_prisms after, qg_obstacle_diff *out,
                           qg_arena *arena) {
    prism_list put = {0};
    *out = (qg_obstacle_diff){0};
    for (uint32_t b = 0, a = 0; b < before.count || a < after.count;) {
        const uint64_t old_id = b < before.count ? before.items[b].user_id : UINT64_MAX,
                       new_id = a < after.count ? after.items[a].user_id : UINT64_MAX;
        /* An id that only the old list has was removed. One that is new, or whose obstacle
         * differs, was put. */
        if (old_id < new_id)
            (void)QG_APPEND(arena, &out->removed, old_id);
        else if (new_id < old_id || !qg_same_prism(&before.items[b], &after.items[a]))
            (void)QG_APPEND(arena, &put, after.items[a]);
        b += old_id <= new_id;
        a += new_id <= old_id;
    }
    out->put = (qg_prisms){put.items, put.count};
    return !arena->failed;
}

void qg_obstacle_list_write(qg_byte_writer *out, qg_prisms baked, qg_prisms now) {
    qg_obstacle_diff own;
    if (!qg_obstacle_list_diff(baked, now, &own, out->arena)) return;
    qg_put_obstacles(out, own.put);
    if (own.removed.count == 0) return;
    const uint32_t start = qg_open_section(out, REMOVED_SECTION);
    for (uint32_t i = 0; i < own.removed.count; i++) qg_put_varint(out, own.removed.items[i]);
    qg_close_section(out, start);
}

qg_status qg_obstacle_list_read(qg_prisms baked, qg_bytes optional_sections, qg_prisms *out,
                                qg_arena *arena, qg_error *err) {
    *out = baked;
    if (optional_sections.size == 0) return QG_OK;
    qg_obstacle_diff own = {0};
    const qg_status status = qg_get_obstacles(optional_sections, &own.put, arena, err);
    if (status != QG_OK) return status;
    qg_byte_reader in = qg_byte_reader_of(qg_find_section(optional_sections, REMOVED_SECTION));
    while (!arena->failed && !in.bad && in.at != in.end)
        (void)QG_APPEND(arena, &own.removed, qg_get_varint(&in, UINT32_MAX));
    if (in.bad) return QG_FAIL(err, QG_ERR_FORMAT, "the list of removed obstacles is malformed");
    return !arena->failed && qg_obstacle_list_apply(baked, &own, out, arena)
               ? QG_OK
               : QG_OUT_OF_MEMORY(err);
}

/* Converts an obstacle back to metres, and shows it to the caller. */
static void show_obstacle(const qg_prism *p, qg_scale scale, qg_obstacle_visitor *visit,
                          void *user) {
    const qg_fixed middle = {p->low.x + (p->high.x - p->low.x) / 2, p->low.y,
                             p->low.z + (p->high.z - p->low.z) / 2};
    const double subcell = scale.cell * QG_SUBCELL;
    float outline[QG_MAX_OUTLINE][2];
    for (uint32_t k = 0; k < p->corner_count; k++) {
        outline[k][0] = (float)((p->corners[k].x - middle.x) * subcell);
        outline[k][1] = (float)((p->corners[k].z - middle.z) * subcell);
    }
    const bool is_cylinder = p->corner_count == 0;
    const qg_obstacle shown = {
        .struct_size = sizeof shown,
        .id = p->user_id,
        .shape = is_cylinder ? QG_OBSTACLE_CYLINDER : QG_OBSTACLE_PRISM,
        .position = qg_point_to_metres(scale, qg_point_from_fixed(scale, middle)),
        .height = (float)((p->high.y - p->low.y) * scale.height_unit * scale.cell),
        .radius = is_cylinder ? (float)((p->high.x - middle.x) * subcell) : 0,
        .surface = p->surface,
        .corner_count = p->corner_count,
        .outline = is_cylinder ? NULL : (const float *)outline};
    visit(user, &shown);
}

qg_status qg_world_list_obstacles(const qg_world *world, qg_obstacle_visitor *visit, void *user,
                                  qg_error *err) {
    if (!world || !visit) return QG_FAIL(err, QG_ERR_ARGUMENT, "world or visit is NULL");
    qg_arena arena = qg_arena_make(&world->allocator, 0);
    const qg_snapshot *now = qg_world_pin(world);
    qg_prisms baked, all = {0};
    qg_status status = qg_get_obstacles(world->mesh->optional_sections, &baked, &arena, err);
    if (status == QG_OK)
        status = qg_obstacle_list_read(baked, now->optional_sections, &all, &arena, err);
    qg_snapshot_release(now);
    for (uint32_t i = 0; status == QG_OK && i < all.count; i++)
        show_obstacle(&all.items[i], world->mesh->map.scale, visit, user);
    qg_arena_release(&arena);
    return status;
}
