/* component_table.c: islands and strong components, in pages that are copied when they are first
 * written. Numbers that fall out of use are chained together and used again, so a component table
 * does not grow as a world churns.
 */
#include "runtime/graph/connectivity.h"

#include "base/sort.h"

#include <string.h>

enum { TABLE_STEP = 32 }; /* pages by which the table of them grows */

static qg_group *edit_group(qg_component_table *component_table, uint32_t number,
                            qg_journal *journal) {
    const size_t steps = number / QG_GROUPS_IN_A_PAGE / TABLE_STEP + 1;
    qg_group **pages =
        qg_cow_own(journal, component_table->pages, steps * TABLE_STEP * sizeof(qg_group *));
    if (!pages) return NULL;
    component_table->pages = pages;
    qg_group *page = qg_cow_own(journal, pages[number / QG_GROUPS_IN_A_PAGE],
                                QG_GROUPS_IN_A_PAGE * sizeof *page);
    if (!page) return NULL;
    pages[number / QG_GROUPS_IN_A_PAGE] = page;
    return &page[number % QG_GROUPS_IN_A_PAGE];
}

uint32_t qg_component_table_take(qg_component_table *component_table, qg_journal *journal) {
    const uint32_t number =
        component_table->vacant == QG_NONE ? component_table->count : component_table->vacant;
    qg_group *group = edit_group(component_table, number, journal);
    if (!group) return QG_NONE;
    if (number == component_table->count)
        component_table->count++;
    else
        component_table->vacant = group->scc;
    group->bounds = QG_NO_BOUNDS;
    group->scc = QG_NONE;
    return number;
}

bool qg_component_table_vacate(qg_component_table *component_table, uint32_t number,
                               qg_journal *journal) {
    const uint32_t next = component_table->vacant;
    component_table->vacant = number;
    return qg_component_table_set(component_table, number, QG_NO_BOUNDS, next, journal);
}

bool qg_component_table_set(qg_component_table *component_table, uint32_t number, qg_bounds bounds,
                            uint32_t scc, qg_journal *journal) {
    const qg_group *old = qg_group_of(component_table, number);
    if (old->scc == scc && memcmp(&old->bounds, &bounds, sizeof bounds) == 0) return true;
    qg_group *group = edit_group(component_table, number, journal);
    if (!group) return false;
    group->bounds = bounds;
    group->scc = scc;
    return true;
}

/* How many more arcs lead from one strong component to another than did. */
typedef struct gain {
    uint32_t from, to;
    int32_t arcs;
} gain;
typedef QG_LIST(gain) gain_list;

static uint64_t key_at(const qg_key_list *keys, uint32_t i) {
    return i < keys->count ? keys->items[i] : UINT64_MAX;
}

static bool list_gains(const qg_key_list *gone, const qg_key_list *come, gain_list *out,
                       qg_arena *scratch) {
    for (uint32_t g = 0, c = 0; g < gone->count || c < come->count;) {
        const uint64_t key = key_at(gone, g) < key_at(come, c) ? key_at(gone, g) : key_at(come, c);
        gain next = {qg_key_rank(key), qg_key_index(key), 0};
        for (; key_at(gone, g) == key; g++) next.arcs--;
        for (; key_at(come, c) == key; c++) next.arcs++;
        if (next.arcs != 0 && !QG_APPEND(scratch, out, next)) return false;
    }
    return true;
}

/* Merges a strong component's exits with its `count` gains. */
static bool renew_exits(qg_group *scc, const gain *gains, uint32_t count, qg_journal *journal) {
    const uint32_t had = scc->exit_count;
    uint32_t *to = QG_NEW(journal->scratch, uint32_t, 2 * ((size_t)had + count)), kept = 0;
    if (!to) return false;
    uint32_t *arcs = to + had + count;
    for (uint32_t e = 0, g = 0; e < had || g<count; kept += arcs[kept]> 0) {
        const uint32_t old = e < had ? scc->exits[e] : QG_NONE;
        const uint32_t gained = g < count ? gains[g].to : QG_NONE;
        to[kept] = old < gained ? old : gained;
        arcs[kept] = old <= gained ? scc->exits[had + e++] : 0;
        if (gained <= old) arcs[kept] += (uint32_t)gains[g++].arcs;
    }
    memmove(to + kept, arcs, kept * sizeof *arcs);
    qg_cow_retire(journal, scc->exits);
    scc->exit_count = kept;
    scc->exits = kept > 0 ? qg_cow_copy(journal, to, 2 * (size_t)kept * sizeof *to) : NULL;
    return kept == 0 || scc->exits;
}

bool qg_component_table_count_exits(qg_component_table *sccs, const qg_key_list *gone,
                                    const qg_key_list *come, qg_journal *journal) {
    gain_list gains = {0};
    if (!list_gains(gone, come, &gains, journal->scratch)) return false;
    for (uint32_t first = 0, end = 0; first < gains.count; first = end) {
        while (end < gains.count && gains.items[end].from == gains.items[first].from) end++;
        qg_group *scc = edit_group(sccs, gains.items[first].from, journal);
        if (!scc || !renew_exits(scc, &gains.items[first], end - first, journal)) return false;
    }
    return true;
}
