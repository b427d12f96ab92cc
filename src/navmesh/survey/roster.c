/* roster.c: islands and realms, in pages that are copied when they are first written. Numbers that
 * fall out of use are chained together and used again, so a roster does not grow as a world churns.
 */
#include "navmesh/survey/survey.h"

#include "base/sort.h"

#include <string.h>

enum { TABLE_STEP = 32 }; /* pages by which the table of them grows */

static qg_group *edit_group(qg_roster *roster, uint32_t number, qg_journal *journal) {
    const size_t steps = number / QG_GROUPS_IN_A_PAGE / TABLE_STEP + 1;
    qg_group **pages = qg_part_own(journal, roster->pages, steps * TABLE_STEP * sizeof(qg_group *));
    if (!pages) return NULL;
    roster->pages = pages;
    qg_group *page = qg_part_own(journal, pages[number / QG_GROUPS_IN_A_PAGE],
                                 QG_GROUPS_IN_A_PAGE * sizeof *page);
    if (!page) return NULL;
    pages[number / QG_GROUPS_IN_A_PAGE] = page;
    return &page[number % QG_GROUPS_IN_A_PAGE];
}

uint32_t qg_roster_take(qg_roster *roster, qg_journal *journal) {
    const uint32_t number = roster->vacant == QG_NONE ? roster->count : roster->vacant;
    qg_group *group = edit_group(roster, number, journal);
    if (!group) return QG_NONE;
    if (number == roster->count)
        roster->count++;
    else
        roster->vacant = group->realm;
    group->bounds = QG_NO_BOUNDS;
    group->realm = QG_NONE;
    return number;
}

bool qg_roster_vacate(qg_roster *roster, uint32_t number, qg_journal *journal) {
    const uint32_t next = roster->vacant;
    roster->vacant = number;
    return qg_roster_set(roster, number, QG_NO_BOUNDS, next, journal);
}

bool qg_roster_set(qg_roster *roster, uint32_t number, qg_bounds bounds, uint32_t realm,
                   qg_journal *journal) {
    const qg_group *old = qg_group_of(roster, number);
    if (old->realm == realm && memcmp(&old->bounds, &bounds, sizeof bounds) == 0) return true;
    qg_group *group = edit_group(roster, number, journal);
    if (!group) return false;
    group->bounds = bounds;
    group->realm = realm;
    return true;
}

/* How many more arcs lead from one realm to another than did. */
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

/* Merges a realm's exits with its `count` gains. */
static bool renew_exits(qg_group *realm, const gain *gains, uint32_t count, qg_journal *journal) {
    const uint32_t had = realm->exit_count;
    uint32_t *to = QG_NEW(journal->scratch, uint32_t, 2 * ((size_t)had + count)), kept = 0;
    if (!to) return false;
    uint32_t *arcs = to + had + count;
    for (uint32_t e = 0, g = 0; e < had || g<count; kept += arcs[kept]> 0) {
        const uint32_t old = e < had ? realm->exits[e] : QG_NONE;
        const uint32_t gained = g < count ? gains[g].to : QG_NONE;
        to[kept] = old < gained ? old : gained;
        arcs[kept] = old <= gained ? realm->exits[had + e++] : 0;
        if (gained <= old) arcs[kept] += (uint32_t)gains[g++].arcs;
    }
    memmove(to + kept, arcs, kept * sizeof *arcs);
    qg_part_retire(journal, realm->exits);
    realm->exit_count = kept;
    realm->exits = kept > 0 ? qg_part_copy(journal, to, 2 * (size_t)kept * sizeof *to) : NULL;
    return kept == 0 || realm->exits;
}

bool qg_roster_count_exits(qg_roster *realms, const qg_key_list *gone, const qg_key_list *come,
                           qg_journal *journal) {
    gain_list gains = {0};
    if (!list_gains(gone, come, &gains, journal->scratch)) return false;
    for (uint32_t first = 0, end = 0; first < gains.count; first = end) {
        while (end < gains.count && gains.items[end].from == gains.items[first].from) end++;
        qg_group *realm = edit_group(realms, gains.items[first].from, journal);
        if (!realm || !renew_exits(realm, &gains.items[first], end - first, journal)) return false;
    }
    return true;
}
