/* refine.c: erodes the floor again in fine cells (fine_cells.h), where erosion by whole cells may
 * have closed a passage or removed a top that the body fits.
 *
 *      # # # m m m m # # #      1. A cell is in doubt if erosion reached it from opposite sides,
 *      # # # m ? ? m # # #         and the floor there is wide enough for the body.
 *      m m m m ? ? m m m m      2. Cells in doubt form groups. One that could change nothing, as in
 *      m m m m ? ? m m m m         a room's corner or a solid, is dropped before it costs more.
 *      . . . . . . . . . .      3. In the rest, each fine cell's distance from the solid and void
 *                                  fine cells around it (fine_hazards.h) says whether it is kept.
 *      # wall    m eroded       4. The groups are formed again from what was kept, and again those
 *      . kept    ? in doubt        that change nothing are dropped.
 *
 * A top whose width is just at the limit would be kept here and there, as a row of tiny islands. So
 * there are two thresholds, as in Canny's edge detector (1986): a group that joins nothing stays
 * only if it is ample somewhere, and then it is wide enough to be unbroken.
 *
 * Two tiles must agree on the cells along their seam. Steps 1 and 3 read only what both can see,
 * and steps 2 and 4 never drop a group that crosses it. So a top at the limit is kept there. */
#include "baker/voxel/enclosures.h"
#include "baker/voxel/fine_hazards.h"
#include "base/packed_array.h"

/* These bits of a cell's state are set only while the floor is being refined. */
enum {
    IN_DOUBT = 1, /* and, from step 3 on, some of it is kept */
    AMPLE = 2,    /* it has, or before step 3 may have, a fine cell past the higher threshold */
    GROUPED = 4,  /* it has been put in a group */
    BESIDE = 8,   /* it is kept whole, and touches the group that is being judged */
    UNREACHED =
        16 /* it is in that group, and the search from the group's contacts has yet to come */
};

#define AMPLE_ALLOWANCE 0.05 /* cells; the higher threshold is the radius less this */

/* A cell in doubt. */
typedef struct candidate {
    uint32_t cell;
    uint16_t safe; /* its fine cells that a polygon may enter, from step 3 on */
} candidate;

typedef struct refiner {
    qg_floor *floor;
    const qg_bake_config *config;
    qg_arena *arena;
    uint8_t *state; /* by slot */
    QG_LIST(candidate) candidates;
    const uint32_t *enclosure_of;  /* by cell; NULL if none is known to be in a solid */
    const uint8_t *verdicts;       /* by enclosure */
    qg_index_list group, contacts; /* a group, and the whole kept cells that it is joined to */
    qg_index_list beside;          /* the cells that have the bit BESIDE */
    qg_index_list queue;           /* of a breadth-first search */
} refiner;

/* Returns the bit 1 << direction for each side of a cell of the tile that is on a seam. */
static uint32_t seams_of(const qg_floor *floor, uint32_t cell) {
    const int32_t x = qg_cell_x(floor, cell), z = qg_cell_z(floor, cell), last = QG_TILE_CELLS - 1;
    return (uint32_t)((x == last) << QG_EAST | (z == 0) << QG_NORTH | (x == 0) << QG_WEST |
                      (z == last) << QG_SOUTH);
}

/* ---- Step 1: the cells in doubt ---- */

/* Returns true if erosion closes in on a cell from opposite sides, or if the cell is all that parts
 * two kept cells that meet at a corner. */
static bool is_pinched(const qg_floor *floor, uint32_t cell) {
    /* Erosion comes from a direction if it reaches any of the nine cells around that is not on the
     * far side. Each of these sets has a bit for each direction. */
    uint32_t from = floor->marks[cell], kept_beside = 0, eroded_corner = 0;
    for (int d = 0; d < 4; d++) {
        const int left = (d + 1) & 3;
        const uint32_t next = qg_neighbour(floor, cell, d);
        const uint32_t corner = floor->marks[qg_slot(qg_neighbour(floor, next, left))];
        from |=
            (floor->marks[qg_slot(next)] & ~(1U << (d ^ 2))) | (corner & (1U << d | 1U << left));
        kept_beside |= (uint32_t)qg_is_kept(floor, next) << d;
        eroded_corner |= (uint32_t)(corner != 0) << d;
    }
    const uint32_t kept_left = kept_beside >> 1 | kept_beside << 3;
    return (from & from >> 2 & 3) | (kept_beside & kept_left & eroded_corner);
}

/* Returns true if, along the axis of `direction`, the floor may be wide enough for the body. A wall
 * cell may be nearly all floor. */
static bool may_fit(const refiner *r, uint32_t cell, int direction) {
    double spare = -1; /* Both ways count the cell itself. */
    for (int d = direction; d < 4; d += 2) {
        int32_t cells = 0;
        uint32_t end = cell;
        for (; cells <= r->config->fine_reach && qg_is_cell(end); cells++)
            end = qg_neighbour(r->floor, end, d);
        spare += end == QG_WALL   ? cells + 1 - r->config->radius
                 : end == QG_DROP ? cells - r->config->ledge_radius
                                  : QG_TILE_CELLS;
    }
    return spare > 0;
}

/* Makes an eroded cell a candidate, if it is in doubt. */
static void add_if_in_doubt(refiner *r, uint32_t cell) {
    if (!is_pinched(r->floor, cell) || !may_fit(r, cell, QG_EAST) || !may_fit(r, cell, QG_NORTH))
        return;
    (void)QG_APPEND(r->arena, &r->candidates, (candidate){.cell = cell});
}

/* Returns a bit for each of eight cells that is eroded, but not for certain. Each step works on all
 * eight bytes of a word at once. */
static uint32_t uncertain_cells(const uint8_t *m) {
    const uint64_t ones = UINT64_MAX / 255;
    const uint64_t marks = qg_load_word(m);
    /* The addition carries into the bit of QG_MARK_CERTAIN if any bit below that is set. */
    const uint64_t lower = (QG_MARK_CERTAIN - 1) * ones;
    const uint64_t uncertain = (((marks & lower) + lower) & ~marks) / QG_MARK_CERTAIN & ones;
    /* The product gathers the lowest bit of each byte in the highest byte. */
    return (uint32_t)(uncertain * 0x0102040810204080U >> 56);
}

/* Tries the eroded cells of the tile, and of the two rings of columns around it. The outer
 * ring serves only to find the bridges in the inner one. */
static void find_candidates(refiner *r) {
    const qg_floor *floor = r->floor;
    for (int32_t z = -2; z < QG_TILE_CELLS + 2; z++) {
        const uint32_t *row = floor->spans->first + qg_tile_column(floor, -2, z);
        for (uint32_t first = row[0], end = row[QG_TILE_CELLS + 4]; first < end; first += 64) {
            const uint32_t count = end - first < 64 ? end - first : 64;
            uint64_t bits = 0;
            for (uint32_t i = 0; i < count; i += 8)
                bits |= (uint64_t)uncertain_cells(floor->marks + first + i) << i;
            if (count < 64) bits &= (UINT64_C(1) << count) - 1;
            for (; bits; bits &= bits - 1) add_if_in_doubt(r, first + qg_lowest_bit(bits));
        }
    }
}

/* Until it is measured, a cell in doubt is supposed to be kept whole. */
static void put_in_doubt(refiner *r, uint32_t cell) {
    r->state[cell] = IN_DOUBT | AMPLE;
    r->floor->kept[cell] = QG_WHOLE_CELL;
}

/* Adds the eroded cells that lie between one in doubt and one that is kept, without which the two
 * might touch only at a corner. */
static void add_bridges(refiner *r) {
    const qg_floor *floor = r->floor;
    for (uint32_t i = 0, count = r->candidates.count; i < count; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t cell = qg_neighbour(floor, r->candidates.items[i].cell, d);
            if (!floor->marks[qg_slot(cell)] || r->state[cell]) continue;
            const bool is_bridge = qg_is_kept(floor, qg_neighbour(floor, cell, (d + 1) & 3)) ||
                                   qg_is_kept(floor, qg_neighbour(floor, cell, (d + 3) & 3)) ||
                                   qg_is_kept(floor, qg_neighbour(floor, cell, d));
            if (is_bridge && QG_APPEND(r->arena, &r->candidates, (candidate){.cell = cell}))
                put_in_doubt(r, cell);
        }
}

/* ---- Steps 2 and 4: the groups ---- */

/* Returns the bit 1 << direction for each side of a cell in doubt on which its kept fine cells
 * touch a neighbour's. An eroded cell that is not in doubt has none. */
static inline uint32_t joined_sides(const qg_floor *floor, uint32_t cell) {
    uint32_t sides = 0;
    for (int d = 0; d < 4; d++) {
        const uint32_t kept = qg_kept_mask(floor, qg_neighbour(floor, cell, d));
        sides |= (uint32_t)qg_masks_touch(floor->kept[cell], kept, d) << d;
    }
    return sides;
}

/* Makes the group of cells in the tile that are joined to `start`, and lists its contacts. Returns
 * true if it crosses a seam. */
static bool flood_group(refiner *r, uint32_t start) {
    const qg_floor *floor = r->floor;
    uint32_t *group = r->group.items, *contacts = r->contacts.items;
    uint32_t count = 1, contact_count = 0, crosses = 0;
    uint8_t *state = r->state;
    state[group[0] = start] |= GROUPED;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = group[i], sides = joined_sides(floor, cell);
        const uint32_t seams = seams_of(floor, cell);
        crosses |= sides & seams;
        /* Each neighbour is written to both lists, and is kept only in one that it belongs in. */
        for (int d = 0; d < 4; d++) {
            const uint32_t next = group[count] = contacts[contact_count] =
                qg_neighbour(floor, cell, d);
            const uint32_t is_joined = (sides & ~seams) >> d & 1;
            const uint32_t is_new =
                is_joined & ((state[qg_slot(next)] & (IN_DOUBT | GROUPED)) == IN_DOUBT);
            state[qg_slot(next)] |= (uint8_t)(is_new * GROUPED);
            count += is_new;
            contact_count += is_joined & qg_is_kept(floor, next);
        }
    }
    r->group.count = count;
    r->contacts.count = contact_count;
    return crosses != 0;
}

/* Returns true if the group is an island that lies wholly in solids. */
static bool is_sealed(const refiner *r) {
    if (!r->enclosure_of || r->contacts.count > 0) return false;
    for (uint32_t i = 0; i < r->group.count; i++)
        if (r->verdicts[qg_slot(r->enclosure_of[r->group.items[i]])] != QG_ENCLOSURE_SOLID)
            return false;
    return true;
}

static void mark_beside(refiner *r, uint32_t cell) {
    if (qg_is_kept(r->floor, cell) && !(r->state[cell] & BESIDE) &&
        QG_APPEND(r->arena, &r->beside, cell))
        r->state[cell] |= BESIDE;
}

/* Clears `bit` in the state of every cell that has it and is up to `most` steps from those in the
 * queue, through others that have it. The search is breadth first. */
static void clear_from_queue(refiner *r, uint8_t bit, int32_t most) {
    for (uint32_t i = 0; i < r->queue.count && most > 0; most--)
        for (const uint32_t end = r->queue.count; i < end; i++)
            for (int d = 0; d < 4; d++) {
                const uint32_t next = qg_neighbour(r->floor, r->queue.items[i], d);
                if (!(r->state[qg_slot(next)] & bit)) continue;
                r->state[next] &= (uint8_t)~bit;
                (void)QG_APPEND(r->arena, &r->queue, next);
            }
}

/* Puts the first `count` of the group's contacts in the queue. */
static void queue_contacts(refiner *r, uint32_t count) {
    r->queue.count = 0;
    for (uint32_t i = 0; i < count; i++) (void)QG_APPEND(r->arena, &r->queue, r->contacts.items[i]);
}

/* Returns true if the group joins kept floor that is not joined already along the group's rim. */
static bool is_passage(refiner *r) {
    if (r->contacts.count < 2) return false;
    r->beside.count = 0;
    for (uint32_t i = 0; i < r->group.count; i++)
        for (int d = 0; d < 4; d++) {
            const uint32_t next = qg_neighbour(r->floor, r->group.items[i], d);
            mark_beside(r, next);
            mark_beside(r, qg_neighbour(r->floor, next, (d + 1) & 3));
        }
    /* Spread along the rim from the first contact, and see whether that misses any other. */
    queue_contacts(r, 1);
    r->state[r->contacts.items[0]] &= (uint8_t)~BESIDE;
    clear_from_queue(r, BESIDE, INT32_MAX);
    bool is_missed = false;
    for (uint32_t i = 0; i < r->contacts.count; i++)
        is_missed |= r->state[r->contacts.items[i]] & BESIDE;
    for (uint32_t i = 0; i < r->beside.count; i++) r->state[r->beside.items[i]] &= (uint8_t)~BESIDE;
    return is_missed;
}

/* Returns true if a walk of up to two cells, and two more after a turn, finds a cell that is kept.
 */
static bool is_near_kept(const qg_floor *floor, uint32_t cell) {
    for (int d = 0; d < 4; d++) {
        uint32_t ahead = cell;
        for (int i = 0; i < 2; i++) {
            uint32_t aside = ahead = qg_neighbour(floor, ahead, d);
            for (int k = 0; k <= 2; k++, aside = qg_neighbour(floor, aside, (d + 1) & 3))
                if (qg_is_kept(floor, aside)) return true;
        }
    }
    return false;
}

/* Returns true if a cell of the group has all of `bits` in its state, and no kept floor near it. */
static bool has_far_cell(const refiner *r, uint32_t bits) {
    for (uint32_t i = 0; i < r->group.count; i++)
        if ((r->state[r->group.items[i]] & bits) == bits &&
            !is_near_kept(r->floor, r->group.items[i]))
            return true;
    return false;
}

/* Returns true if the group is ample somewhere out of reach of the kept floor: it is a top of its
 * own, or a dead end that is deeper than a room's corner. A dead end that is much deeper, such as
 * an alley, need not be ample. */
static bool is_new_ground(refiner *r) {
    for (uint32_t i = 0; i < r->group.count; i++) r->state[r->group.items[i]] |= UNREACHED;
    queue_contacts(r, r->contacts.count);
    clear_from_queue(r, UNREACHED, r->config->fine_reach + 1);
    bool is_new = has_far_cell(r, UNREACHED | AMPLE);
    if (!is_new && r->contacts.count > 0) {
        clear_from_queue(r, UNREACHED, r->config->fine_reach + 1);
        is_new = has_far_cell(r, UNREACHED);
    }
    for (uint32_t i = 0; i < r->group.count; i++)
        r->state[r->group.items[i]] &= (uint8_t)~UNREACHED;
    return is_new;
}

/* Returns true if a group that has yet to be eroded may hold new ground. Its contacts say nothing,
 * because erosion may cut any part of it off from them. Step 2 must not drop what step 4 would
 * keep, or the floor would depend on whether a seam spared the group from step 2. */
static bool may_hold_new_ground(refiner *r) {
    return has_far_cell(r, IN_DOUBT);
}

/* Takes out of doubt the groups that change nothing. `is_new` is one of the two tests above. */
static void drop_needless_groups(refiner *r, bool (*is_new)(refiner *r)) {
    for (uint32_t c = 0; c < r->candidates.count; c++) {
        const uint32_t start = r->candidates.items[c].cell;
        if ((r->state[start] & (IN_DOUBT | GROUPED)) != IN_DOUBT ||
            !qg_is_in_tile(r->floor, start) || flood_group(r, start) ||
            (!is_sealed(r) && is_new(r)) || is_passage(r))
            continue;
        for (uint32_t i = 0; i < r->group.count; i++) {
            r->state[r->group.items[i]] = 0;
            r->floor->kept[r->group.items[i]] = 0;
        }
    }
    for (uint32_t c = 0; c < r->candidates.count; c++)
        r->state[r->candidates.items[c].cell] &= (uint8_t)~GROUPED;
}

/* ---- Step 3: fine erosion ---- */

enum { FINE_CELLS = QG_FINE * QG_FINE };

/* A fine cell is judged at three distances from a hazard. One word holds a mask for each, so a
 * single OR applies a hazard to all three. */
enum { SAFE_SHIFT = 0, KEPT_SHIFT = FINE_CELLS, AMPLE_SHIFT = 2 * FINE_CELLS };

/* What a hazard at one offset erodes: by each row of its fine cells, and then by that row's bits,
 * the three masks of the fine cells that are too near. */
typedef struct erosion_table {
    uint64_t too_near[QG_FINE][QG_FINE_ROW + 1];
} erosion_table;

/* The tables for solid fine cells, or for void ones. Each is made when it is first needed. */
typedef struct erosion_tables {
    double radius;
    int32_t grown;             /* fine cells by which a hazard is larger than its mask */
    erosion_table **by_offset; /* by z and then x */
} erosion_tables;

/* Neighbouring cells see mostly the same hazards, so each is judged once for all of them. */
typedef struct shared_hazard {
    qg_hazard_column column;
    uint32_t next; /* another in the same bucket, or QG_NONE */
    qg_hazard_masks masks;
} shared_hazard;

/* A shared hazard, and where it lies from one cell in doubt. */
typedef struct nearby_hazard {
    uint32_t shared;
    int16_t i, k;
} nearby_hazard;

typedef struct nearby_list {
    nearby_hazard *items;
    uint32_t count;
} nearby_list;

enum { BUCKETS = 2048 }; /* of the hash table of shared hazards, whose key is the column */

typedef struct fine_eroder {
    refiner *refiner;
    qg_hazard_finder finder;
    erosion_tables walls, ledges;
    uint32_t *first_shared; /* by bucket */
    QG_LIST(shared_hazard) shared;
} fine_eroder;

/* Returns the squared distance along one axis, in halves of a fine cell, from a fine cell's centre
 * to the nearest of the fine cells that are within `grown` of one that is `apart` from it. */
static int32_t gap2(int32_t apart, int32_t grown) {
    const int32_t gap = qg_max(2 * (qg_abs(apart) - grown) - 1, 0);
    return gap * gap;
}

/* Converts a distance to the units of gap2(). A fine cell never passes at a distance of 0. */
static int32_t least_distance2(double cells) {
    const double halves = qg_fmax(cells, 0) * 2 * QG_FINE;
    return qg_max(qg_round_up(halves * halves), 1);
}

/* Fills the table for a hazard that is `i` and `k` cells away. */
static void fill_table(erosion_table *table, const erosion_tables *kind, int32_t i, int32_t k) {
    /* A fine cell's corners are less than 0.18 cells from its centre, so all of a safe one keeps
     * the radius less one cell. */
    const int32_t safe = least_distance2(kind->radius - (1 - 0.18)),
                  kept = least_distance2(kind->radius - QG_FINE_ALLOWANCE),
                  ample = least_distance2(kind->radius - AMPLE_ALLOWANCE);
    /* First find what one fine cell erodes of a row, for each way that the two can lie. */
    enum { LAST = QG_FINE - 1, WAYS = 2 * LAST + 1 };
    uint64_t of_row[WAYS] = {0};
    for (int32_t z = 0; z < WAYS; z++)
        for (int32_t x = 0; x < WAYS; x++) {
            const int32_t distance2 = gap2(QG_FINE * i + LAST - x, kind->grown) +
                                      gap2(QG_FINE * k + LAST - z, kind->grown);
            of_row[z] |= ((uint64_t)(distance2 < safe) << SAFE_SHIFT |
                          (uint64_t)(distance2 < kept) << KEPT_SHIFT |
                          (uint64_t)(distance2 < ample) << AMPLE_SHIFT)
                         << x;
        }
    const uint64_t first_rows = (uint64_t)QG_FINE_ROW << SAFE_SHIFT |
                                (uint64_t)QG_FINE_ROW << KEPT_SHIFT |
                                (uint64_t)QG_FINE_ROW << AMPLE_SHIFT;
    for (int32_t row = 0; row < QG_FINE; row++) {
        uint64_t *entries = table->too_near[row];
        entries[0] = 0;
        for (int32_t x = 0; x < QG_FINE; x++) {
            uint64_t alone = 0;
            for (int32_t z = 0; z < QG_FINE; z++)
                alone |= (of_row[LAST - row + z] >> (LAST - x) & first_rows) << QG_FINE * z;
            for (int32_t others = 0; others < 1 << x; others++)
                entries[1 << x | others] = alone | entries[others];
        }
    }
}

/* Returns the three masks of the fine cells that are too near to those in a hazard's `mask`. */
static inline uint64_t eroded_by(const refiner *r, erosion_tables *kind, nearby_hazard hazard,
                                 uint32_t mask) {
    const int32_t reach = r->config->fine_reach;
    erosion_table **table =
        &kind->by_offset[(hazard.k + reach) * (2 * reach + 1) + hazard.i + reach];
    if (!*table) {
        *table = QG_NEW(r->arena, erosion_table, 1);
        if (!*table) return 0;
        fill_table(*table, kind, hazard.i, hazard.k);
    }
    uint64_t too_near = 0;
    for (int row = 0; row < QG_FINE; row++)
        too_near |= (*table)->too_near[row][mask >> QG_FINE * row & QG_FINE_ROW];
    return too_near;
}

/* Returns the part of `mask` that is joined to its first fine cell that is in `seeds`. */
static uint32_t connected_part(uint32_t mask, uint32_t seeds) {
    uint32_t part = seeds & (0U - seeds);
    for (uint32_t before = 0; part != before;) {
        before = part;
        part |= mask & ((part & ~qg_fine_side(QG_EAST)) << 1 |
                        (part & ~qg_fine_side(QG_WEST)) >> 1 | part << QG_FINE | part >> QG_FINE);
    }
    return part;
}

/* Finds the kept and safe fine cells of a cell in doubt. */
static void erode_finely(fine_eroder *e, candidate *c, nearby_list nearby) {
    refiner *r = e->refiner;
    uint64_t too_near = 0;
    for (uint32_t h = 0; h < nearby.count; h++) {
        const nearby_hazard hazard = nearby.items[h];
        const qg_hazard_masks masks = e->shared.items[hazard.shared].masks;
        too_near |= eroded_by(r, &e->walls, hazard, masks.solid) |
                    eroded_by(r, &e->ledges, hazard, masks.empty);
    }
    c->safe = (uint16_t)(~too_near >> SAFE_SHIFT);
    uint32_t ample = ~too_near >> AMPLE_SHIFT & QG_WHOLE_CELL;
    const uint32_t kept = ~too_near >> KEPT_SHIFT & QG_WHOLE_CELL;
    /* With almost no ledge radius the two thresholds are one. Ample is then a square of four. */
    if (r->config->ledge_radius < QG_FINE_ALLOWANCE) {
        ample &= ample >> 1 & ~qg_fine_side(QG_EAST);
        ample &= ample >> QG_FINE;
    }
    /* A group is made of cells, so the fine cells that are kept in one must be joined. */
    r->floor->kept[c->cell] = (uint16_t)connected_part(kept, ample & kept ? ample & kept : kept);
    r->state[c->cell] = (uint8_t)((kept ? IN_DOUBT : 0) | (ample & kept ? AMPLE : 0));
}

/* Returns the shared hazard that stands for one at (x, z) of the grid. If there is none yet, this
 * adds it and asks for its fragments. The caller has reserved a place for it. */
static uint32_t share_hazard(fine_eroder *e, const qg_hazard_column *hazard, int32_t x, int32_t z) {
    qg_floor *floor = e->refiner->floor;
    const int32_t ground = floor->ground[hazard->from], top = floor->spans->high[hazard->from];
    uint32_t *first = &e->first_shared[hazard->column % BUCKETS];
    for (uint32_t s = *first; s != QG_NONE; s = e->shared.items[s].next) {
        const qg_hazard_column *known = &e->shared.items[s].column;
        if ((known->column == hazard->column) & (known->is_ledge == hazard->is_ledge) &
            (floor->ground[known->from] == ground) & (floor->spans->high[known->from] == top))
            return s;
    }
    qg_want_hazard(&e->finder, hazard, x, z, &floor->coverage);
    e->shared.items[e->shared.count] = (shared_hazard){*hazard, *first, {0, 0}};
    return *first = e->shared.count++;
}

/* Lists the hazards around a cell in doubt. Returns false if memory runs out. */
static bool list_nearby_hazards(fine_eroder *e, const candidate *c, nearby_list *nearby) {
    const qg_floor *floor = e->refiner->floor;
    qg_arena *arena = e->refiner->arena;
    e->finder.found.count = 0;
    qg_find_hazard_columns(&e->finder, c->cell);
    const uint32_t count = e->finder.found.count;
    *nearby = (nearby_list){QG_NEW(arena, nearby_hazard, count), count};
    if (!nearby->items || !QG_RESERVE(arena, &e->shared, count)) return false;
    const int32_t x = qg_cell_x(floor, c->cell) + floor->margin,
                  z = qg_cell_z(floor, c->cell) + floor->margin;
    for (uint32_t h = 0; h < count; h++) {
        const qg_hazard_column *hazard = &e->finder.found.items[h];
        const uint32_t shared = share_hazard(e, hazard, x + hazard->i, z + hazard->k);
        nearby->items[h] = (nearby_hazard){shared, hazard->i, hazard->k};
    }
    return !arena->failed;
}

/* Does step 3 for all the cells in doubt. Returns false if memory runs out. */
static bool erode_candidates(refiner *r, const qg_tile_input *input) {
    qg_floor *floor = r->floor;
    const size_t side = 2 * (size_t)r->config->fine_reach + 1;
    fine_eroder e = {.refiner = r, .finder = qg_hazard_finder_make(floor, r->config, r->arena)};
    e.walls =
        (erosion_tables){r->config->radius, 0, QG_ZEROS(r->arena, erosion_table *, side * side)};
    e.ledges = (erosion_tables){r->config->ledge_radius, 1,
                                QG_ZEROS(r->arena, erosion_table *, side * side)};
    e.first_shared = QG_NONES(r->arena, BUCKETS);
    nearby_list *nearby = QG_NEW(r->arena, nearby_list, r->candidates.count);
    floor->coverage = qg_coverage_make(r->config, r->arena);
    if (r->arena->failed) return false;
    /* List every cell's hazards first, so that the faces need be gone through only once. */
    for (uint32_t i = 0; i < r->candidates.count; i++)
        if (!list_nearby_hazards(&e, &r->candidates.items[i], &nearby[i])) return false;
    if (!qg_coverage_fill(&floor->coverage, input, floor->spans, r->config)) return false;
    for (uint32_t s = 0; s < e.shared.count; s++)
        e.shared.items[s].masks = qg_hazard_masks_of(&e.finder, &e.shared.items[s].column);
    for (uint32_t i = 0; i < r->candidates.count; i++)
        erode_finely(&e, &r->candidates.items[i], nearby[i]);
    return !r->arena->failed;
}

/* ---- The whole ---- */

/* Returns true if a cell is still in doubt, or is beside one that is. */
static bool is_near_doubt(const refiner *r, uint32_t cell) {
    uint32_t states = r->state[cell];
    for (int d = 0; d < 4; d++) states |= r->state[qg_slot(qg_neighbour(r->floor, cell, d))];
    return states & IN_DOUBT;
}

/* Forgets the candidates that were dropped, and those beyond the seam that none in the tile meets.
 */
static void compact_candidates(refiner *r) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->candidates.count; i++) {
        const uint32_t cell = r->candidates.items[i].cell;
        bool stays = r->state[cell] & IN_DOUBT;
        if (stays && !qg_is_in_tile(r->floor, cell)) {
            stays = false;
            for (uint32_t sides = joined_sides(r->floor, cell); sides; sides &= sides - 1)
                stays |= qg_is_in_tile(r->floor,
                                       qg_neighbour(r->floor, cell, (int)qg_lowest_bit(sides)));
        }
        if (stays) {
            r->candidates.items[count++] = r->candidates.items[i];
        } else {
            r->state[cell] = 0;
            r->floor->kept[cell] = 0;
        }
    }
    r->candidates.count = count;
}

/* Gives the cells that are kept in part, and those beside them, their classes and safe masks. */
static void record_results(refiner *r) {
    qg_floor *floor = r->floor;
    for (uint32_t i = 0; i < r->candidates.count; i++) {
        const candidate c = r->candidates.items[i];
        const bool is_kept = r->state[c.cell] & IN_DOUBT,
                   was_safe = floor->cell_class[c.cell] == QG_MARGIN;
        if (!is_kept && (was_safe || !c.safe || !is_near_doubt(r, c.cell))) continue;
        floor->marks[c.cell] |= QG_MARK_REFINED;
        floor->safe[floor->refined.count] = qg_key(c.cell, was_safe ? QG_WHOLE_CELL : c.safe);
        floor->cell_class[c.cell] = is_kept ? QG_KEPT : QG_MARGIN;
        floor->refined.items[floor->refined.count++] = c.cell;
    }
}

/* Gives every cell the kept mask that its class implies. Returns false if memory runs out. */
static bool make_kept_masks(qg_floor *floor, qg_arena *arena) {
    const size_t slots = QG_SENTINEL_SLOTS + floor->spans->count;
    uint16_t *restrict kept = QG_NEW(arena, uint16_t, slots);
    if (!kept) return false;
    const uint8_t *restrict cell_class = floor->cell_class - QG_SENTINEL_SLOTS;
    for (size_t s = 0; s < slots; s++) kept[s] = cell_class[s] == QG_KEPT ? QG_WHOLE_CELL : 0;
    floor->kept = kept + QG_SENTINEL_SLOTS;
    return true;
}

/* Does step 1. Returns false if memory runs out. */
static bool find_cells_in_doubt(refiner *r) {
    find_candidates(r);
    if (r->candidates.count == 0) return !r->arena->failed;
    r->state = QG_ZEROS(r->arena, uint8_t, QG_SENTINEL_SLOTS + r->floor->spans->count);
    if (r->arena->failed) return false;
    r->state += QG_SENTINEL_SLOTS;
    for (uint32_t i = 0; i < r->candidates.count; i++) put_in_doubt(r, r->candidates.items[i].cell);
    add_bridges(r);
    return !r->arena->failed;
}

bool qg_floor_refine(qg_floor *floor, const qg_tile_input *input, const qg_bake_config *config,
                     const qg_enclosure_map *enclosures, qg_arena *arena, qg_arena *scratch) {
    if (!make_kept_masks(floor, arena)) return false;
    const qg_arena_mark mark = qg_arena_get_mark(scratch);
    refiner r = {.floor = floor, .config = config, .arena = scratch};
    if (!config->is_coarse && !find_cells_in_doubt(&r)) return false;
    if (r.candidates.count == 0) return true;
    if (enclosures && enclosures->enclosure_of) {
        r.enclosure_of = enclosures->enclosure_of;
        r.verdicts = qg_judge_enclosures(&enclosures->enclosures, scratch);
    }
    if (!QG_RESERVE(scratch, &r.group, r.candidates.count + 1) ||
        !QG_RESERVE(scratch, &r.contacts, 4 * (size_t)r.candidates.count + 1) || scratch->failed)
        return false;
    /* These are steps 2, 3 and 4. */
    drop_needless_groups(&r, may_hold_new_ground);
    compact_candidates(&r);
    if (r.candidates.count > 0 && !erode_candidates(&r, input)) return false;
    drop_needless_groups(&r, is_new_ground);
    floor->safe = QG_NEW(arena, uint64_t, r.candidates.count);
    if (!floor->safe || !QG_RESERVE(arena, &floor->refined, r.candidates.count)) return false;
    record_results(&r);
    if (!config->is_validated) {
        floor->coverage = (qg_coverage){0};
        qg_arena_rewind(scratch, mark);
    }
    return !scratch->failed && qg_sort(floor->safe, floor->refined.count, scratch);
}
