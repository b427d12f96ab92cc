/* component_table.c: the storage for the records of islands and strong components
 * (connectivity.h). Records are kept in pages, and an edit copies a page when it first writes to
 * it, so older snapshots are not disturbed. Freed numbers go on a free list and are used again,
 * so the table does not keep growing as tiles are loaded and unloaded. */
#include "runtime/graph/connectivity.h"

#include "base/sort.h"

#include <string.h>

enum { TABLE_STEP = 8 }; /* an array of page pointers grows by this many at a time */

/* Returns the length of an array of page pointers that covers `number`. */
static uint32_t pages_to_cover(uint32_t number) {
    return (number / QG_COMPONENTS_PER_PAGE / TABLE_STEP + 1) * TABLE_STEP;
}

/* Returns a record that this edit may write, or NULL if memory runs out. */
static qg_component_record *writable_record(qg_component_table *table, uint32_t number,
                                            qg_cow_transaction *transaction) {
    /* Both the array of pages and the page itself may be shared, or may not exist yet. */
    const uint32_t last = number < table->expected ? table->expected - 1 : number;
    qg_component_record **pages = qg_cow_make_writable(
        transaction, table->pages, pages_to_cover(last) * sizeof(qg_component_record *));
    if (!pages) return NULL;
    table->pages = pages;
    const uint32_t first = number - number % QG_COMPONENTS_PER_PAGE;
    const bool is_short =
        number < table->expected && table->expected - first < QG_COMPONENTS_PER_PAGE;
    qg_component_record *page = qg_cow_make_writable(
        transaction, pages[number / QG_COMPONENTS_PER_PAGE],
        (is_short ? table->expected - first : QG_COMPONENTS_PER_PAGE) * sizeof *page);
    if (!page) return NULL;
    pages[number / QG_COMPONENTS_PER_PAGE] = page;
    return &page[number % QG_COMPONENTS_PER_PAGE];
}

uint32_t qg_component_table_allocate(qg_component_table *table, qg_cow_transaction *transaction) {
    const uint32_t number = table->first_free == QG_NONE ? table->count : table->first_free;
    qg_component_record *component = writable_record(table, number, transaction);
    if (!component) return QG_NONE;
    /* A free record's `scc` field is the link to the next free one. */
    if (number == table->count)
        table->count++;
    else
        table->first_free = component->scc;
    component->bounds = QG_NO_BOUNDS;
    component->scc = QG_NONE;
    return number;
}

bool qg_component_table_free(qg_component_table *table, uint32_t number,
                             qg_cow_transaction *transaction) {
    const uint32_t next = table->first_free;
    table->first_free = number;
    return qg_component_table_set(table, number, QG_NO_BOUNDS, next, transaction);
}

bool qg_component_table_set(qg_component_table *table, uint32_t number, qg_bounds bounds,
                            uint32_t scc, qg_cow_transaction *transaction) {
    const qg_component_record *old = qg_component_at(table, number);
    if (old->scc == scc && memcmp(&old->bounds, &bounds, sizeof bounds) == 0) return true;
    qg_component_record *component = writable_record(table, number, transaction);
    if (!component) return false;
    component->bounds = bounds;
    component->scc = scc;
    return true;
}

/* The change in the number of arcs that lead from one strong component to another. */
typedef struct exit_delta {
    uint32_t from, to;
    int32_t arcs;
} exit_delta;
typedef QG_LIST(exit_delta) exit_delta_list;

/* Past the end of the list, this returns a sentinel that sorts after every key. */
static uint64_t key_at(const qg_key_list *keys, uint32_t i) {
    return i < keys->count ? keys->items[i] : UINT64_MAX;
}

/* Merges the two sorted lists into one delta for each pair whose count of arcs has changed. */
static bool list_exit_deltas(const qg_key_list *old_exits, const qg_key_list *new_exits,
                             exit_delta_list *out, qg_arena *scratch) {
    for (uint32_t g = 0, c = 0; g < old_exits->count || c < new_exits->count;) {
        const uint64_t key = key_at(old_exits, g) < key_at(new_exits, c) ? key_at(old_exits, g)
                                                                         : key_at(new_exits, c);
        exit_delta next = {qg_key_rank(key), qg_key_index(key), 0};
        for (; key_at(old_exits, g) == key; g++) next.arcs--;
        for (; key_at(new_exits, c) == key; c++) next.arcs++;
        if (next.arcs != 0 && !QG_APPEND(scratch, out, next)) return false;
    }
    return true;
}

/* Returns a strong component's exits, in a page that this edit may write, or NULL if memory runs
 * out. */
static qg_scc_exit_list *writable_exits(qg_component_table *table, uint32_t number,
                                        qg_cow_transaction *transaction) {
    const uint32_t count = pages_to_cover(table->count - 1);
    qg_scc_exit_list **pages =
        qg_cow_make_writable(transaction, table->exit_pages, count * sizeof(qg_scc_exit_list *));
    if (!pages) return NULL;
    table->exit_pages = pages;
    table->exit_page_count = count;
    qg_scc_exit_list *page = qg_cow_make_writable(
        transaction, pages[number / QG_COMPONENTS_PER_PAGE], QG_COMPONENTS_PER_PAGE * sizeof *page);
    if (!page) return NULL;
    pages[number / QG_COMPONENTS_PER_PAGE] = page;
    return &page[number % QG_COMPONENTS_PER_PAGE];
}

/* Replaces a strong component's exits with the result of applying `count` deltas to them. */
static bool apply_exit_deltas(qg_scc_exit_list *exits, const exit_delta *deltas, uint32_t count,
                              qg_cow_transaction *transaction) {
    const uint32_t old_count = exits->count;
    uint32_t *to = QG_NEW(transaction->scratch, uint32_t, 2 * ((size_t)old_count + count)),
             kept = 0;
    if (!to) return false;
    /* Merge the two sorted lists into `to` and `arcs`, the two halves of one scratch array. */
    uint32_t *arcs = to + old_count + count;
    for (uint32_t e = 0, g = 0; e < old_count || g < count;) {
        const uint32_t old = e < old_count ? exits->to[e] : QG_NONE;
        const uint32_t changed = g < count ? deltas[g].to : QG_NONE;
        to[kept] = old < changed ? old : changed;
        arcs[kept] = old <= changed ? exits->to[old_count + e++] : 0;
        if (changed <= old) arcs[kept] += (uint32_t)deltas[g++].arcs;
        /* An exit that has lost its last arc is dropped. */
        if (arcs[kept] > 0) kept++;
    }
    /* Close the gap between the halves, and store them as a new block. */
    memmove(to + kept, arcs, kept * sizeof *arcs);
    qg_cow_retire(transaction, exits->to);
    exits->count = kept;
    exits->to = kept > 0 ? qg_cow_copy(transaction, to, 2 * (size_t)kept * sizeof *to) : NULL;
    return kept == 0 || exits->to;
}

bool qg_component_table_update_exits(qg_component_table *sccs, const qg_key_list *old_exits,
                                     const qg_key_list *new_exits,
                                     qg_cow_transaction *transaction) {
    exit_delta_list deltas = {0};
    if (!list_exit_deltas(old_exits, new_exits, &deltas, transaction->scratch)) return false;
    /* The deltas are sorted, so those of one strong component form a run. */
    for (uint32_t first = 0, end = 0; first < deltas.count; first = end) {
        while (end < deltas.count && deltas.items[end].from == deltas.items[first].from) end++;
        qg_scc_exit_list *exits = writable_exits(sccs, deltas.items[first].from, transaction);
        if (!exits || !apply_exit_deltas(exits, &deltas.items[first], end - first, transaction))
            return false;
    }
    return true;
}
