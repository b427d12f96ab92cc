/* edge_gaps.c: measures the floor beyond each open edge, up to the wall or the drop that ends it.
 *
 *       ##########################       1. The edge sends a ray square to itself from each cell.
 *       ## o o o |  |  |  |  |  |        2. Consecutive rays whose ends lie along one straight line
 *       ##       |  |  |  |  |  |           become a run, which records that line (line_fit.h).
 *       ##       +-----------------      3. At a convex corner the line goes on. The floor's end is
 *       ##       |      mesh                followed (o), to fit more of it and to see if it holds.
 *
 * Every step is from a cell to its neighbour, so all this keeps to one storey and follows a slope.
 *
 * The cell that stops a ray has the wall's face somewhere in it. The recorded line is half a cell
 * behind the middle of where the face can be. So along a straight wall it is not in front of the
 * face, nor more than a cell behind. In a corner, where the line goes on past the last cell that is
 * wholly floor, it can be a little outside those bounds. */
#include "baker/polygon/edge_gaps.h"

#include "baker/polygon/line_fit.h"
#include "runtime/mesh/edge_gap.h"

/* These are in cells. */
#define INSET 0.01         /* a ray starts this far inside its polygon */
#define EPSILON 0x1p-10    /* a line must be this far inside a cell to count as in it */
#define DROP_SLACK 0.5     /* a drop's line may be this much less exact, which makes longer runs */
#define CORNER_SLACK 0.125 /* by which the line at a corner must clear the floor's cells */

#define MAX_TURN 1.25          /* by which the slope of a run may differ from that of its edge */
enum { MIN_LINE_COLUMNS = 3 }; /* a run across fewer has no slope of its own */

/* An open edge. All is measured in the grid's frame, turned so that the edge runs
 * mostly toward +u, and its outside is toward +v. The cell (u, v) has its least corner there, and a
 * column is the cells with one u. */
typedef struct open_edge {
    uint32_t polygon, corners[2];
    int directions[2]; /* of +u and +v on the grid */
    double u, v;       /* of its start */
    double length, slope;
    double cosine, sine; /* it runs along (cosine, sine), and (-sine, cosine) points out */
} open_edge;

/* The last floor cell of a ray, and what is beyond it. */
typedef struct ray_end {
    uint32_t cell;
    int32_t u, v;
    qg_gap_end end;
} ray_end;

/* Some consecutive rays, and the lines that their ends allow. */
typedef struct run {
    int32_t first, last; /* rays */
    qg_gap_end end;
    int32_t low_u, high_u; /* the columns that have been fitted */
    qg_line_fit fit;
    bool is_rough; /* it is too short for a line, and has one width */
    qg_line width; /* of the gap, by distance along the edge */
} run;

/* What all the rays of an edge share. They advance in v, and drift in u as in Bresenham's line
 * algorithm. */
typedef struct heading {
    const uint32_t *ahead, *aside; /* neighbours */
    int32_t aside_u, drift;        /* the change in u of a step aside; fixed point for each v */
    int32_t usual, longest;        /* steps ahead to a wall that the mesh follows, and at most */
} heading;

typedef struct gap_builder {
    const qg_floor *floor;
    const qg_bake_config *config;
    const qg_tile_draft *tile;
    qg_arena *arena;
    double widest;         /* cells; no ray goes farther */
    double units_per_cell; /* of a stored width */
    QG_LIST(qg_gap_run) gaps;

    /* These are for the edge that is being measured. It has a ray for each of its columns. */
    open_edge edge;
    int32_t first_u, ray_count;
    ray_end rays[QG_TILE_CELLS];
    ray_end followed[QG_TILE_CELLS]; /* past one of its corners */
    run *runs;
} gap_builder;

/* ---- The edge's frame ---- */

static qg_point corner_point(const qg_tile_draft *tile, uint32_t corner) {
    return (qg_point){tile->corner_x[corner] * QG_SUBCELL, 0, tile->corner_z[corner] * QG_SUBCELL};
}

static double component(qg_point p, int direction) {
    return p.x * qg_step_x(direction) + p.z * qg_step_z(direction);
}

static open_edge make_edge(const qg_tile_draft *tile, uint32_t polygon, uint32_t corner) {
    open_edge e = {.polygon = polygon,
                   .corners = {corner, qg_draft_next_corner(tile, polygon, corner)}};
    const qg_point a = corner_point(tile, corner), b = corner_point(tile, e.corners[1]);
    const qg_point along = {b.x - a.x, 0, b.z - a.z};
    e.directions[0] = fabs(along.x) >= fabs(along.z) ? (along.x > 0 ? QG_EAST : QG_WEST)
                                                     : (along.z > 0 ? QG_SOUTH : QG_NORTH);
    e.directions[1] = (e.directions[0] + 3) & 3; /* The outside is on the right. */
    e.u = component(a, e.directions[0]);
    e.v = component(a, e.directions[1]);
    e.length = qg_plan_distance(a, b);
    const double run_u = component(along, e.directions[0]),
                 run_v = component(along, e.directions[1]);
    e.slope = run_v / run_u;
    e.cosine = run_u / e.length;
    e.sine = run_v / e.length;
    return e;
}

/* These return how far a cell's centre is along the edge, and how far its farthest corner is out
 * from the edge's line. */
static double distance_along(const open_edge *e, int32_t u, int32_t v) {
    return (u + 0.5 - e->u) * e->cosine + (v + 0.5 - e->v) * e->sine;
}

static double distance_out(const open_edge *e, int32_t u, int32_t v) {
    return (v + 1 - e->v) * e->cosine - (u + (e->sine < 0) - e->u) * e->sine;
}

/* Returns the floor cell at (u, v) that is nearest in height to `ground`, or QG_WALL. */
static uint32_t cell_near(const gap_builder *b, int32_t u, int32_t v, int32_t ground) {
    const int *d = b->edge.directions;
    /* These are twice the coordinates of the cell's centre. */
    const int32_t x = (2 * u + 1) * qg_step_x(d[0]) + (2 * v + 1) * qg_step_x(d[1]),
                  z = (2 * u + 1) * qg_step_z(d[0]) + (2 * v + 1) * qg_step_z(d[1]);
    const uint32_t *first =
        b->floor->spans->first + qg_tile_column(b->floor, (x - 1) / 2, (z - 1) / 2);
    uint32_t found = QG_WALL;
    int32_t least = b->config->height;
    for (uint32_t s = first[0]; s < first[1]; s++) {
        const int32_t apart = qg_abs(b->floor->ground[s] - ground);
        if (apart >= least || qg_cell_class(b->floor, s) >= QG_STEEP) continue;
        least = apart;
        found = s;
    }
    return found;
}

/* Returns what ends the floor, given what is beside the cell (u, v). The cells on the grid's rim do
 * not know what is beside them, so there the floor is taken to go on. */
static qg_gap_end gap_end_of(const gap_builder *b, uint32_t beside, int32_t u, int32_t v) {
    if (beside != QG_DROP) return beside == QG_WALL ? QG_GAP_WALL : QG_GAP_FLOOR;
    const int32_t at[2] = {u, v};
    for (int k = 0; k < 2; k++) {
        const int32_t cell = at[k] < 0 ? -1 - at[k] : at[k];
        const int direction = b->edge.directions[k];
        const bool is_outside = (at[k] < 0) == (direction == QG_EAST || direction == QG_SOUTH);
        if (cell == b->floor->margin - 1 + (is_outside ? 0 : QG_TILE_CELLS)) return QG_GAP_FLOOR;
    }
    return QG_GAP_DROP;
}

/* ---- Step 1: the rays ---- */

/* These are in fixed point. The second is how far a ray may stray to get past a jagged wall. */
enum { ONE_CELL = 1 << 16, MAX_STRAY = ONE_CELL * 7 / 4 };

/* Goes from neighbour to neighbour along a heading, until the floor ends or the ray does. */
static inline ray_end cast_ray(const gap_builder *b, const heading *h, ray_end at) {
    uint32_t next = at.cell;
    int32_t behind = 0; /* how far the cell is from the ray, on the side from which it drifts */
    for (int32_t steps = 0; steps < h->longest; steps++) {
        next = h->ahead[qg_slot(at.cell)];
        if (!qg_is_cell(next)) {
            /* Cells make the sides of a slanted slit jagged, so a ray in one may step aside early.
             */
            if (steps < h->usual || next != QG_WALL || behind < ONE_CELL - MAX_STRAY) break;
            const uint32_t past = h->ahead[qg_slot(h->aside[at.cell])];
            if (h->drift == 0 || !qg_is_cell(past)) break;
            next = past;
            at.u += h->aside_u;
            behind -= ONE_CELL;
        }
        at.cell = next;
        at.v++;
        behind += h->drift;
        if (behind < ONE_CELL / 2) continue;
        /* For the same reason it may step aside late. */
        next = h->aside[at.cell];
        if (qg_is_cell(next)) {
            at.cell = next;
            at.u += h->aside_u;
            behind -= ONE_CELL;
        } else if (behind > MAX_STRAY) {
            break;
        }
        next = at.cell;
    }
    at.end = gap_end_of(b, next, at.u, at.v);
    return at;
}

/* Casts a ray from each column that the edge crosses, starting in the cell under the edge. */
static void cast_rays(gap_builder *b) {
    const open_edge *e = &b->edge;
    uint32_t *const *next = b->floor->next;
    const int forward = e->directions[0], out = e->directions[1];
    const heading h = {next[out],
                       next[e->sine > 0 ? forward ^ 2 : forward],
                       e->sine > 0 ? -1 : 1,
                       (int32_t)(fabs(e->slope) * ONE_CELL),
                       qg_round_up((b->config->radius + 2) * e->cosine),
                       qg_round_up(b->widest * e->cosine)};
    const double end_u = e->u + e->length * e->cosine;
    b->first_u = qg_round_down(e->u + INSET);
    b->ray_count = qg_round_up(end_u - INSET) - b->first_u;
    /* This is the edge's v, in fixed point, in the middle of each column. */
    int32_t v = (int32_t)((e->v + e->slope * (b->first_u + 0.5 - e->u) - INSET) * ONE_CELL);
    const int32_t per_column = (int32_t)(e->slope * ONE_CELL);
    const double end_v = e->v + e->length * e->sine;
    const int32_t low = qg_round_down(qg_fmin(e->v, end_v) + (e->sine == 0 ? -INSET : INSET)),
                  high = qg_round_down(qg_fmax(e->v, end_v) - INSET);
    ray_end at = {.cell = QG_WALL};
    uint32_t last_cell = QG_WALL;
    for (int32_t i = 0; i < b->ray_count; i++, v += per_column) {
        const int32_t row = qg_min(qg_max(v >> 16, low), high);
        uint32_t cell = next[forward][qg_slot(at.cell)];
        if (row != at.v) cell = next[row > at.v ? out : out ^ 2][qg_slot(cell)];
        if (!qg_is_cell(cell))
            cell = cell_near(b, b->first_u + i, row,
                             qg_is_cell(last_cell) ? b->floor->ground[last_cell]
                                                   : b->tile->corner_y[e->corners[0]]);
        if (qg_is_cell(cell)) last_cell = cell;
        at = (ray_end){.cell = cell, .u = b->first_u + i, .v = row};
        b->rays[i] = cast_ray(b, &h, at);
    }
}

/* ---- Step 2: the runs ---- */

/* Returns the values of v at which the floor can end in a ray's column. */
static qg_range range_beyond(ray_end ray) {
    const double slack = ray.end == QG_GAP_WALL ? -EPSILON : DROP_SLACK;
    return (qg_range){ray.v + 1 - slack, ray.v + 2 + slack};
}

/* Fits a run's line to one more end of a ray. Returns false if it does not belong to the run. */
static bool add_to_run(run *r, ray_end ray) {
    if (ray.end != r->end || !qg_line_fit_add(&r->fit, ray.u + 0.5, range_beyond(ray)))
        return false;
    r->low_u = qg_min(r->low_u, ray.u);
    r->high_u = qg_max(r->high_u, ray.u);
    return true;
}

/* Returns how many of `count` ends, from the first on, are alike and in one row. A line that passes
 * the first and the last of them passes them all. */
static int32_t count_level(const ray_end *ends, int32_t count) {
    int32_t level = 1;
    while (level < count && ends[level].v == ends->v && ends[level].end == ends->end) level++;
    return level;
}

/* Adds as many of `count` ends to a run as it takes in order, and returns how many that is. The end
 * before the first is in the run already. */
static int32_t extend_run(run *r, const ray_end *ends, int32_t count) {
    for (int32_t i = 0; i < count;) {
        const int32_t end = i + qg_max(count_level(ends + i - 1, count - i + 1) - 1, 1);
        if (!add_to_run(r, ends[end - 1])) {
            while (i + 1 < end && add_to_run(r, ends[i])) i++;
            return i;
        }
        i = end;
    }
    return count;
}

/* Makes the longest run that starts with ray `first`. */
static void find_run(const gap_builder *b, int32_t first, run *r) {
    const ray_end *rays = b->rays;
    r->first = first;
    r->last = first + count_level(rays + first, b->ray_count - first) - 1;
    r->end = rays[first].end;
    r->low_u = qg_min(rays[first].u, rays[r->last].u);
    r->high_u = qg_max(rays[first].u, rays[r->last].u);
    if (r->high_u > r->low_u)
        qg_line_fit_start_level(&r->fit, r->low_u + 0.5, r->high_u + 0.5,
                                range_beyond(rays[first]));
    else
        qg_line_fit_start(&r->fit, r->low_u + 0.5, range_beyond(rays[first]),
                          (qg_range){b->edge.slope - MAX_TURN, b->edge.slope + MAX_TURN});
    r->last += extend_run(r, rays + r->last + 1, b->ray_count - r->last - 1);
}

/* Sets a run's width from its line. */
static void find_width(const gap_builder *b, run *r) {
    const open_edge *e = &b->edge;
    r->is_rough = r->high_u - r->low_u + 1 < MIN_LINE_COLUMNS;
    if (r->is_rough) {
        r->width = (qg_line){0, 0};
        for (const ray_end *ray = b->rays + r->first; ray <= b->rays + r->last; ray++)
            r->width.start = qg_fmax(r->width.start, distance_out(e, ray->u, ray->v + 1));
        return;
    }
    const double u = r->low_u + 0.5, v = qg_line_fit_middle(&r->fit, u);
    const double du = r->high_u - r->low_u, dv = qg_line_fit_middle(&r->fit, u + du) - v;
    /* A slanted wall first enters a column at one side, and is farther at the column's middle. The
     * half cell behind that is between one measured along v and one square to the wall. */
    const double behind = v + (4 * fabs(dv) + du + 3 * sqrt(du * du + dv * dv)) / (8 * du) - e->v;
    const double slope = (dv * e->cosine - du * e->sine) / (du * e->cosine + dv * e->sine);
    const double along = (u - e->u) * e->cosine + behind * e->sine,
                 out = behind * e->cosine - (u - e->u) * e->sine;
    r->width = (qg_line){out - slope * along, slope};
}

/* ---- Step 3: the corners ---- */

static uint32_t corner_before(const qg_tile_draft *tile, uint32_t polygon, uint32_t corner) {
    return (corner > tile->first_corner[polygon] ? corner : tile->first_corner[polygon + 1]) - 1;
}

/* Turns about a corner, from polygon to polygon, to the next open edge in the `forward` or the
 * backward direction of the mesh's border. Returns that edge's other corner, or QG_NONE if the edge
 * is in another tile. */
static uint32_t follow_border(const qg_tile_draft *tile, uint32_t polygon, uint32_t corner,
                              bool forward) {
    const uint16_t x = tile->corner_x[corner], z = tile->corner_z[corner];
    for (uint32_t turns = 0; turns < tile->polygon_count; turns++) {
        const uint32_t edge = forward ? corner : corner_before(tile, polygon, corner);
        if (tile->across[edge] == QG_OPEN_EDGE)
            return forward ? qg_draft_next_corner(tile, polygon, corner) : edge;
        if (qg_is_seam(tile->across[edge])) break;
        polygon = tile->across[edge];
        corner = tile->first_corner[polygon];
        while (corner + 1 < tile->first_corner[polygon + 1] &&
               (tile->corner_x[corner] != x || tile->corner_z[corner] != z))
            corner++;
    }
    return QG_NONE;
}

/* The ground outside a convex corner that is nearer to the corner than to either of its edges. */
typedef struct wedge {
    double u, v; /* the corner, less half a cell, so that it compares with cells' centres */
    double next_u, next_v; /* a unit vector from the corner along the other edge */
} wedge;

/* Finds the wedge at end 0 or 1 of the edge. Returns false if the corner is not convex. */
static bool find_wedge(const gap_builder *b, int end, wedge *w) {
    const open_edge *e = &b->edge;
    const uint32_t far = follow_border(b->tile, e->polygon, e->corners[end], end);
    /* At a seam the other edge is not known, and is taken to turn by about 37 degrees. */
    const double on = end ? 0.8 : -0.8;
    double u = on * e->cosine + 0.6 * e->sine, v = on * e->sine - 0.6 * e->cosine;
    if (far != QG_NONE) {
        const qg_point from = corner_point(b->tile, e->corners[end]),
                       to = corner_point(b->tile, far);
        const qg_point way = {to.x - from.x, 0, to.z - from.z};
        u = component(way, e->directions[0]);
        v = component(way, e->directions[1]);
        if (v * e->cosine - u * e->sine > -EPSILON) return false;
        const double scale = 1 / sqrt(u * u + v * v);
        u *= scale;
        v *= scale;
    }
    *w = (wedge){e->u + end * e->length * e->cosine - 0.5, e->v + end * e->length * e->sine - 0.5,
                 u, v};
    return true;
}

/* Returns true if a cell is not past the wedge's far side by a cell, nor out of reach. */
static bool is_within_wedge(const gap_builder *b, const wedge *w, ray_end at) {
    const double u = at.u - w->u, v = at.v - w->v;
    return (u * w->next_u + v * w->next_v < 1) & (v * b->edge.cosine - u * b->edge.sine > -1) &
           (u * u + v * v < b->widest * b->widest);
}

/* Follows the floor's end on from `ends[0]`, a column at a time, away from end 0 or 1 of the edge.
 * Returns how many ends there then are. */
static int32_t follow_floor(const gap_builder *b, const wedge *w, int end, ray_end *ends) {
    const int *d = b->edge.directions;
    const uint32_t *on = b->floor->next[end ? d[0] : d[0] ^ 2], *ahead = b->floor->next[d[1]],
                   *back = b->floor->next[d[1] ^ 2];
    int32_t count = 1;
    for (ray_end at = ends[0]; count < QG_TILE_CELLS && qg_is_cell(at.cell); ends[count++] = at) {
        /* Go back until the next column has floor, and in that go ahead as far as it does. */
        while (!qg_is_cell(on[at.cell])) {
            at.cell = back[at.cell];
            at.v--;
            if (!qg_is_cell(at.cell) || !is_within_wedge(b, w, at)) return count;
        }
        at.cell = on[at.cell];
        at.u += end ? 1 : -1;
        for (; qg_is_cell(ahead[at.cell]) && at.v < w->v + b->widest; at.v++)
            at.cell = ahead[at.cell];
        at.end = gap_end_of(b, ahead[at.cell], at.u, at.v);
        if (!is_within_wedge(b, w, at)) {
            /* If the floor only goes out of reach, this is its last end. */
            ends[count] = at;
            return count + ((at.u - w->u) * w->next_u + (at.v - w->v) * w->next_v < 1);
        }
    }
    return count;
}

/* Goes on from an end for as long as a step to either side lets it go ahead, as it does in a slit
 * that slants the other way. */
static ray_end follow_slit(const gap_builder *b, ray_end at) {
    const open_edge *e = &b->edge;
    const uint32_t *ahead = b->floor->next[e->directions[1]];
    ray_end far = at;
    for (int32_t steps = qg_round_up(b->widest); steps > 0; steps--) {
        if (!qg_is_cell(ahead[at.cell])) {
            const uint32_t back = qg_neighbour(b->floor, at.cell, e->directions[0] ^ 2);
            const bool goes_back = qg_is_cell(ahead[qg_slot(back)]);
            at.cell = goes_back ? back : qg_neighbour(b->floor, at.cell, e->directions[0]);
            at.u += goes_back ? -1 : 1;
            if (!qg_is_cell(ahead[qg_slot(at.cell)])) break;
        }
        at.cell = ahead[at.cell];
        at.v++;
        const double out = distance_out(e, at.u, at.v);
        if (out > b->widest) break;
        at.end = gap_end_of(b, ahead[at.cell], at.u, at.v);
        if (out > distance_out(e, far.u, far.v)) far = at;
    }
    return far;
}

/* Carries the run at end 0 or 1 of the edge on into the wedge there. If the wedge has floor beyond
 * the run's line, this returns true, and gives the corner a run of its own. */
static bool measure_corner(gap_builder *b, int end, run *r, run *corner) {
    const open_edge *e = &b->edge;
    wedge w;
    if (!find_wedge(b, end, &w)) return false;
    ray_end *ends = b->followed;
    ends[0] = b->rays[end ? b->ray_count - 1 : 0];
    const int32_t count = follow_floor(b, &w, end, ends);
    /* Where the floor runs out to a point, the other wall stops its last column short. So if the
     * run has been rising and that column is no farther than the one before, it is left out. */
    int32_t peak = 0;
    while (peak + 1 < count && ends[peak + 1].v >= ends[peak].v) peak++;
    const bool is_cut_short = peak > 0 && ends[peak].v == ends[peak - 1].v &&
                              b->rays[end ? r->first : r->last].v < ends[peak].v;
    const int32_t fitted = 1 + extend_run(r, ends + 1, is_cut_short ? peak - 1 : count - 1);
    if (fitted == count && r->high_u - r->low_u + 1 >= MIN_LINE_COLUMNS) return false;
    find_width(b, r);
    bool is_beyond = false;
    ray_end far = ends[count - 1];
    for (int32_t i = 1; i < count; i++) {
        const double out = distance_out(e, ends[i].u, ends[i].v);
        is_beyond |=
            out + CORNER_SLACK > qg_line_at(r->width, distance_along(e, ends[i].u, ends[i].v));
        if (out > distance_out(e, far.u, far.v)) far = ends[i];
    }
    if (!is_beyond) return false;
    far = follow_slit(b, far);
    *corner =
        (run){.end = far.end, .is_rough = true, .width = {distance_out(e, far.u, far.v + 1), 0}};
    return true;
}

/* ---- The whole ---- */

static uint8_t stored_width(const gap_builder *b, const run *r, uint32_t position) {
    const double cells = qg_line_at(r->width, qg_edge_fraction(position) * b->edge.length);
    return (uint8_t)qg_clamp(cells * b->units_per_cell + 0.5, 0, UINT8_MAX);
}

/* Stores a run that lasts from one position of the edge up to another. */
static void store_run(gap_builder *b, const run *r, uint32_t from, uint32_t to) {
    const uint32_t edge = b->edge.corners[0] - b->tile->first_corner[b->edge.polygon];
    (void)QG_APPEND(b->arena, &b->gaps,
                    (qg_gap_run){(uint8_t)(edge * QG_RUN_EDGE + (r->is_rough ? QG_ROUGH_RUN : 0) +
                                           (uint32_t)r->end),
                                 (uint8_t)from,
                                 {stored_width(b, r, from), stored_width(b, r, to)}});
}

/* Returns the position at which a run gives way to the next. */
static uint32_t position_after(const gap_builder *b, const run *r) {
    const open_edge *e = &b->edge;
    const double along = (b->first_u + r->last + 1 - e->u) / e->cosine;
    return 1 + (uint32_t)(qg_clamp(along / e->length, 0, 1) * (QG_EDGE_END - 1));
}

/* Does the three steps for the open edge that starts at a corner, and stores its runs. */
static void measure_edge(gap_builder *b, uint32_t polygon, uint32_t corner) {
    b->edge = make_edge(b->tile, polygon, corner);
    cast_rays(b);
    run *last = b->runs;
    for (find_run(b, 0, last); last->last + 1 < b->ray_count; last++)
        find_run(b, last->last + 1, last + 1);
    run corners[2];
    const bool has_first = measure_corner(b, 0, b->runs, &corners[0]),
               has_last = measure_corner(b, 1, last, &corners[1]);
    for (run *r = b->runs; r <= last; r++) find_width(b, r);
    if (has_first) store_run(b, &corners[0], 0, 0);
    uint32_t from = 1;
    for (const run *r = b->runs; r <= last; r++) {
        const uint32_t to = r < last ? position_after(b, r) : QG_EDGE_END;
        if (to <= from) continue;
        store_run(b, r, from, to);
        from = to;
    }
    if (has_last) store_run(b, &corners[1], QG_EDGE_END, QG_EDGE_END);
}

bool qg_edge_gaps_measure(const qg_floor *floor, const qg_settings *settings,
                          const qg_bake_config *config, const bool *is_skipped,
                          qg_tile_draft *draft, qg_arena *arena) {
    gap_builder b = {.floor = floor,
                     .config = config,
                     .tile = draft,
                     .arena = arena,
                     .widest = qg_widest_gap(settings, config->scale),
                     .units_per_cell = 1 / qg_gap_unit(settings, config->scale)};
    draft->first_gap = QG_ZEROS(arena, uint32_t, draft->polygon_count + 1);
    b.runs = QG_NEW(arena, run, QG_TILE_CELLS);
    for (uint32_t p = 0; p < draft->polygon_count && !arena->failed; p++) {
        for (uint32_t c = draft->first_corner[p]; c < draft->first_corner[p + 1]; c++)
            if (draft->across[c] == QG_OPEN_EDGE && !is_skipped[p]) measure_edge(&b, p, c);
        draft->first_gap[p + 1] = b.gaps.count;
    }
    draft->gaps = b.gaps.items;
    return !arena->failed;
}
