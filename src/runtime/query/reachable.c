/* reachable.c: all that a polygon leads to, under a filter. A flood spreads out from it, noting the
 * links on the way. A second flood can then spread back over those links alone, which leaves what
 * can also be returned from. */
#include "base/error.h"
#include "runtime/query/flood.h"
#include "runtime/query/query.h"

static const qg_circle anywhere = {.radius = HUGE_VAL};

/* `links` holds the landing and the take-off of each link, sorted. */
static void flood_back(const qg_access *access, const qg_key_list *links, qg_sparse_set *marks) {
    for (uint32_t i = 0; i < marks->count; i++) {
        const uint32_t id = marks->items[i];
        qg_flood_portals(access, id, anywhere, marks);
        for (uint32_t k = qg_lower_bound(links->items, links->count, qg_key(id, 0));
             k < links->count && qg_key_rank(links->items[k]) == id; k++)
            qg_sparse_set_add(marks, qg_key_index(links->items[k]));
    }
}

bool qg_mark_reachable(qg_query *query, const qg_compiled_filter *rules, uint32_t start,
                       qg_journey journey) {
    qg_sparse_set *marks = &query->polygons;
    qg_key_list *links = journey == QG_THERE_AND_BACK ? &query->keys : NULL;
    query->keys.count = 0;
    qg_sparse_set_restart(marks, start);
    for (uint32_t i = 0; i < marks->count; i++) {
        qg_flood_portals(&rules->access, marks->items[i], anywhere, marks);
        qg_flood_links(rules, marks->items[i], anywhere, marks, links, &query->memory);
    }
    if (!links) return true;
    if (query->memory.failed || !qg_sort(links->items, links->count, &query->memory)) return false;
    qg_sparse_set_restart(marks, start);
    flood_back(&rules->access, links, marks);
    return true;
}

qg_status qg_reachable_polygons(qg_query *query, qg_spot start, qg_journey journey,
                                const qg_filter *filter, qg_polygon_id *polygons, size_t capacity,
                                size_t *count, qg_error *err) {
    if (!count || (!polygons && capacity > 0))
        return QG_FAIL(err, QG_ERR_ARGUMENT, "polygons or count is NULL");
    *count = 0;
    if (journey > QG_THERE_AND_BACK)
        return QG_FAIL(err, QG_ERR_ARGUMENT, "journey is %u; need QG_THERE or QG_THERE_AND_BACK",
                       journey);
    qg_compiled_filter rules;
    qg_status status = qg_check_call(query, start.position, "start", err);
    if (status == QG_OK) status = qg_compile_filter(&rules, query->world, filter, err);
    if (status != QG_OK) return status;
    const uint32_t first = qg_place_of(&rules.access, start).id;
    if (first == QG_NONE) return QG_OK;
    if (journey == QG_THERE_AND_BACK && !qg_is_open(&rules.access, first)) return QG_OK;
    if (!qg_mark_reachable(query, &rules, first, journey))
        return qg_query_out_of_memory(query, err);
    for (uint32_t i = 0; i < query->polygons.count; i++) {
        const uint32_t id = query->polygons.items[i];
        if (!qg_is_open(&rules.access, id)) continue;
        if (*count < capacity) polygons[*count] = qg_handle_of(rules.access.map, id);
        ++*count;
    }
    return QG_OK;
}
