/* edge_gaps.c: measures the floor beyond each open edge, by casting rays over the floor's cells
 * until they meet a wall or a drop. Rays go from neighbour to neighbour (as in Bresenham's line
 * algorithm), so they keep to one storey and follow a slope.
 *
 *       ##########################       An edge sends a ray square to itself about once a cell.
 *       ##  \  |  |  |  |  |  |          A convex corner sends a fan of them, which finds the
 *       ## --  +-----------------        floor that is nearer to the corner than to either edge.
 *       ## --  |      mesh
 *
 * Consecutive rays that end alike become one run, which is as wide as the longest. Those that
 * meet a wall are also handed to wall_faces.c, which finds the wall more exactly. */
#include "baker/polygon/edge_gaps.h"

#include "baker/polygon/wall_faces.h"
#include "runtime/mesh/edge_gap.h"

#define INSET 0.01     /* cells; a ray starts this far inside its polygon */
#define MAX_STRAY 1.25 /* cells by which a ray may step aside from a wall that it grazes */
#define MIN_SLANT 0.1  /* the least share of a ray's direction along which it steps aside */
#define RUN_SPREAD 1.0 /* cells by which a run's rays may differ, as those to a slanted wall do */

/* A fan has a ray every 6 degrees. */
#define FAN_COSINE 0.9945219
#define FAN_SINE 0.1045285
enum { FAN_RAYS = 13, SEAM_FAN_RAYS = 5 };

typedef struct gap_builder {
    const qg_floor *floor;
    const qg_bake_config *config;
    qg_tile *tile;
    qg_arena *arena;
    double widest; /* cells */
    qg_key_list changes;
    qg_wall_rays wall_rays;
    qg_wall_ray last_ray; /* its `cell` is QG_WALL unless it crossed floor and then met a wall */

    /* The edge that is being measured, and its present run. */
    uint32_t corner, run_start;
    int32_t ground; /* height units, under the last ray's start */
    qg_edge_gap run;
    double run_narrowest;
} gap_builder;

/* Returns the cell of a column that is nearest in height to the last one, or QG_WALL. */
static uint32_t cell_underfoot(gap_builder *b, int32_t x, int32_t z) {
    const uint32_t *first = b->floor->spans->first + qg_tile_column(b->floor, x, z);
    uint32_t found = QG_WALL;
    int32_t least = b->config->height;
    for (uint32_t s = first[0]; s < first[1]; s++) {
        if (qg_cell_class(b->floor, s) >= QG_STEEP) continue;
        const int32_t apart = qg_abs(b->floor->ground[s] - b->ground);
        if (apart >= least) continue;
        least = apart;
        found = s;
    }
    if (qg_is_cell(found)) b->ground = b->floor->ground[found];
    return found;
}

/* Lengths along a ray are in fixed point, so that a step takes only additions. */
enum { ONE_CELL = 1 << 16 };

static int32_t in_fixed_point(double cells) {
    return (int32_t)(cells * ONE_CELL);
}

/* Where a cell's centre is from a ray's start, or how that changes in one step. */
typedef struct ray_offset {
    int32_t ahead, aside; /* along the ray, and square to it */
    int32_t out;          /* square to the edge */
} ray_offset;

/* What all the rays in one direction share. Each array is by axis. */
typedef struct heading {
    qg_point along, out;
    const uint32_t *next[2]; /* the neighbours in the direction that the ray takes */
    int32_t signs[2];
    ray_offset steps[2];
    bool may_step_aside[2];
} heading;

static inline ray_offset offset_of(const heading *h, double x, double z) {
    return (ray_offset){in_fixed_point(x * h->along.x + z * h->along.z),
                        in_fixed_point(x * h->along.z - z * h->along.x),
                        in_fixed_point(x * h->out.x + z * h->out.z)};
}

/* `along` is the rays' direction, and `out` is square to their edge. Both are unit vectors. */
static inline heading make_heading(const qg_floor *floor, qg_point along, qg_point out) {
    heading h = {.along = along,
                 .out = out,
                 .next = {floor->next[along.x > 0 ? QG_EAST : QG_WEST],
                          floor->next[along.z > 0 ? QG_SOUTH : QG_NORTH]},
                 .signs = {along.x > 0 ? 1 : -1, along.z > 0 ? 1 : -1},
                 .may_step_aside = {fabs(along.x) > MIN_SLANT, fabs(along.z) > MIN_SLANT}};
    h.steps[0] = offset_of(&h, h.signs[0], 0);
    h.steps[1] = offset_of(&h, 0, h.signs[1]);
    return h;
}

/* Where a ray starts: its cell, and that cell's column and centre. */
typedef struct ray_origin {
    uint32_t cell;
    int32_t at[2];     /* x and z, in cells from the tile's origin */
    double to_x, to_z; /* from the ray's start to the centre */
} ray_origin;

static inline ray_origin origin_at(gap_builder *b, qg_point from) {
    const int32_t x = qg_round_down(from.x), z = qg_round_down(from.z);
    return (ray_origin){cell_underfoot(b, x, z), {x, z}, x + 0.5 - from.x, z + 0.5 - from.z};
}

/* Casts a ray. Its width is how far its cells reach, square to the edge. */
static inline qg_edge_gap cast_ray(gap_builder *b, const ray_origin *from, const heading *h) {
    /* The cells on the grid's rim do not know what is beside them, so a ray stops there. */
    int32_t steps_left[2];
    for (int axis = 0; axis < 2; axis++)
        steps_left[axis] =
            b->floor->margin +
            (h->signs[axis] > 0 ? QG_TILE_CELLS - 1 - from->at[axis] : from->at[axis]);
    const int32_t longest = in_fixed_point(b->widest);
    ray_offset at = offset_of(h, from->to_x, from->to_z);
    int32_t farthest = at.out;
    uint32_t cell = from->cell;
    b->last_ray = (qg_wall_ray){.corner = b->corner, .cell = QG_WALL, .along = h->along};
    if (!qg_is_cell(cell)) return (qg_edge_gap){QG_GAP_WALL, 0};
    while (at.ahead < longest && qg_min(steps_left[0], steps_left[1]) > 0) {
        /* Of the two steps forward, take the one that stays nearer to the ray. */
        int axis = qg_abs(at.aside + h->steps[1].aside) < qg_abs(at.aside + h->steps[0].aside);
        uint32_t next = h->next[axis][cell];
        if (!qg_is_cell(next)) {
            /* Cells make a slanted wall jagged, so take the other step if the ray is still near: a
             * long one may stray as far as the next of a fan. */
            axis = !axis;
            if (next != QG_WALL || !h->may_step_aside[axis] || !qg_is_cell(h->next[axis][cell]) ||
                qg_abs(at.aside + h->steps[axis].aside) >=
                    MAX_STRAY * ONE_CELL + at.ahead * FAN_SINE) {
                if (next == QG_WALL) b->last_ray.cell = cell;
                b->last_ray.length = (double)at.ahead / ONE_CELL;
                cell = next;
                break;
            }
            next = h->next[axis][cell];
        }
        cell = next;
        steps_left[0] -= !axis;
        steps_left[1] -= axis;
        const ray_offset step = h->steps[axis];
        at = (ray_offset){at.ahead + step.ahead, at.aside + step.aside, at.out + step.out};
        farthest = qg_max(farthest, at.out);
    }
    const qg_gap_end end = qg_is_cell(cell)  ? QG_GAP_FLOOR
                           : cell == QG_WALL ? QG_GAP_WALL
                                             : QG_GAP_DROP;
    const double half_cell = (fabs(h->out.x) + fabs(h->out.z)) / 2;
    return (qg_edge_gap){end, (double)farthest / ONE_CELL + half_cell};
}

/* If the last ray met a wall, lists one like it that starts at `from`. */
static void list_wall_ray(gap_builder *b, qg_point from) {
    b->last_ray.from = from;
    if (qg_is_cell(b->last_ray.cell)) (void)QG_APPEND(b->arena, &b->wall_rays, b->last_ray);
}

/* Stores the present run. `more` is QG_GAP_MORE if another follows it on the edge, or else 0. */
static void end_run(gap_builder *b, uint32_t more) {
    /* The true wall is somewhere in the cell that stopped a ray. */
    const double farthest = b->run.width + 1;
    const int32_t width = qg_min(qg_round_up(farthest / b->widest * QG_GAP_WIDEST), QG_GAP_WIDEST);
    const uint8_t run =
        (uint8_t)(more | (uint32_t)b->run.end << QG_GAP_WIDTH_BITS | (uint32_t)width);
    if (b->run_start == 0)
        b->tile->edge_gaps[b->corner] = run;
    else
        (void)QG_APPEND(b->arena, &b->changes, qg_gap_change(b->corner, b->run_start, run));
}

/* Adds a measurement to the present run if it fits, and otherwise starts a run at `position`. */
static void add_to_run(gap_builder *b, uint32_t position, qg_edge_gap gap) {
    const double narrowest = qg_fmin(b->run_narrowest, gap.width);
    const double widest = qg_fmax(b->run.width, gap.width);
    if (gap.end == b->run.end && widest - narrowest <= RUN_SPREAD) {
        b->run_narrowest = narrowest;
        b->run.width = widest;
        return;
    }
    if (b->run.end != QG_GAP_UNKNOWN) {
        end_run(b, QG_GAP_MORE);
        b->run_start = position;
    }
    b->run = gap;
    b->run_narrowest = gap.width;
}

static qg_point corner_point(const qg_tile *tile, uint32_t corner) {
    return (qg_point){tile->corner_x[corner] * QG_SUBCELL, 0, tile->corner_z[corner] * QG_SUBCELL};
}

static uint32_t corner_before(const qg_tile *tile, uint32_t polygon, uint32_t corner) {
    return (corner > tile->first_corner[polygon] ? corner : tile->first_corner[polygon + 1]) - 1;
}

/* Turns about a corner, from polygon to polygon, to the next open edge in the `forward` or the
 * backward direction of the mesh's border. Sets `*far` to that edge's other end. Returns false if
 * the edge is in another tile. */
static bool follow_border(const qg_tile *tile, uint32_t polygon, uint32_t corner, bool forward,
                          qg_point *far) {
    const uint16_t x = tile->corner_x[corner], z = tile->corner_z[corner];
    for (uint32_t turns = 0; turns < tile->polygon_count; turns++) {
        const uint32_t edge = forward ? corner : corner_before(tile, polygon, corner);
        if (tile->across[edge] == QG_OPEN_EDGE) {
            *far = corner_point(tile, forward ? qg_next_corner(tile, polygon, corner) : edge);
            return true;
        }
        if (qg_is_seam(tile->across[edge])) return false;
        polygon = tile->across[edge];
        corner = tile->first_corner[polygon];
        while (corner + 1 < tile->first_corner[polygon + 1] &&
               (tile->corner_x[corner] != x || tile->corner_z[corner] != z))
            corner++;
    }
    return false;
}

/* An open edge. `along` and `out` are unit vectors. */
typedef struct open_edge {
    uint32_t polygon, corners[2];
    qg_point start, along, out;
    double length;
    heading square; /* of the rays that are square to it */
} open_edge;

/* Returns the point just inside the polygon at `distance` along an edge. */
static qg_point ray_start(const open_edge *e, double distance) {
    return (qg_point){e->start.x + e->along.x * distance - e->out.x * INSET, 0,
                      e->start.z + e->along.z * distance - e->out.z * INSET};
}

/* Casts the fan at end 0 or 1 of an edge, and adds the ray that gets farthest from the edge's line.
 * The fan turns away from the edge until it is square to the next one. */
static void measure_corner(gap_builder *b, const open_edge *e, int end) {
    const qg_point corner = corner_point(b->tile, e->corners[end]);
    qg_point far = corner;
    /* At a seam the next edge is not known, and a narrow fan is cast only to find walls. */
    const bool is_at_seam = !follow_border(b->tile, e->polygon, e->corners[end], end, &far);
    const qg_point from = ray_start(e, end ? e->length - INSET : INSET);
    /* At a reflex corner, all the floor is nearer to one of the two edges. */
    if (!is_at_seam && (far.x - corner.x) * e->out.x + (far.z - corner.z) * e->out.z >= 0) return;
    const ray_origin origin = origin_at(b, from);
    qg_edge_gap farthest = cast_ray(b, &origin, &e->square);
    double cosine = 1, sine = 0;
    for (int i = 0; i < (is_at_seam ? SEAM_FAN_RAYS : FAN_RAYS); i++) {
        const double turn = end ? FAN_SINE : -FAN_SINE, was = cosine;
        cosine = was * FAN_COSINE - sine * turn;
        sine = sine * FAN_COSINE + was * turn;
        const qg_point along = {e->out.x * cosine + e->along.x * sine, 0,
                                e->out.z * cosine + e->along.z * sine};
        const double ahead = (far.x - corner.x) * along.x + (far.z - corner.z) * along.z;
        const heading h = make_heading(b->floor, along, e->out);
        const qg_edge_gap gap = cast_ray(b, &origin, &h);
        /* The next edge finds the walls in its half of the fan. The two halves overlap a little. */
        if (-ahead >= (fabs(sine) - 2 * FAN_SINE) * qg_plan_distance(corner, far))
            list_wall_ray(b, from);
        if (ahead > 0) break;
        if (gap.width > farthest.width) farthest = gap;
    }
    if (!is_at_seam) add_to_run(b, end ? QG_EDGE_END : 0, farthest);
}

static void measure_edge(gap_builder *b, uint32_t polygon, uint32_t corner) {
    open_edge e = {.polygon = polygon,
                   .corners = {corner, qg_next_corner(b->tile, polygon, corner)},
                   .start = corner_point(b->tile, corner)};
    const qg_point end = corner_point(b->tile, e.corners[1]);
    e.length = qg_plan_distance(e.start, end);
    e.along = (qg_point){(end.x - e.start.x) / e.length, 0, (end.z - e.start.z) / e.length};
    e.out = (qg_point){-e.along.z, 0, e.along.x};
    e.square = make_heading(b->floor, e.out, e.out);
    b->corner = corner;
    b->run_start = 0;
    b->run = (qg_edge_gap){QG_GAP_UNKNOWN, 0};
    b->ground = b->tile->corner_y[corner];
    const uint32_t first_ray = b->wall_rays.count;
    measure_corner(b, &e, 0);
    /* That fan turned backward, so reverse its rays. */
    for (uint32_t i = first_ray, k = b->wall_rays.count; i + 1 < k; i++, k--) {
        const qg_wall_ray ray = b->wall_rays.items[i];
        b->wall_rays.items[i] = b->wall_rays.items[k - 1];
        b->wall_rays.items[k - 1] = ray;
    }
    /* An edge is shorter than QG_EDGE_END cells, so each of its rays has its own position. */
    const int32_t rays = qg_round_up(e.length);
    for (int32_t i = 0; i < rays; i++) {
        const ray_origin origin = origin_at(b, ray_start(&e, (i + 0.5) * e.length / rays));
        add_to_run(b, 1 + (uint32_t)(i * (QG_EDGE_END - 1) / rays),
                   cast_ray(b, &origin, &e.square));
        /* Walls are looked for twice as densely, and at both ends of the edge. */
        for (int32_t half = 2 * i; half < 2 * i + 2 + (i + 1 == rays); half++)
            list_wall_ray(b, ray_start(&e, half * e.length / (2 * rays)));
    }
    measure_corner(b, &e, 1);
    end_run(b, 0);
}

bool qg_edge_gaps_measure(const qg_floor *floor, const qg_tile_input *input,
                          const qg_settings *settings, const qg_bake_config *config, qg_tile *draft,
                          qg_arena *arena) {
    gap_builder b = {.floor = floor,
                     .config = config,
                     .tile = draft,
                     .arena = arena,
                     .widest = qg_widest_gap(settings, config->scale)};
    draft->edge_gaps = QG_ZEROS(arena, uint8_t, draft->first_corner[draft->polygon_count]);
    if (arena->failed) return false;
    for (uint32_t p = 0; p < draft->polygon_count; p++)
        for (uint32_t c = draft->first_corner[p]; c < draft->first_corner[p + 1]; c++)
            if (draft->across[c] == QG_OPEN_EDGE) measure_edge(&b, p, c);
    draft->gap_changes = b.changes.items;
    draft->gap_change_count = b.changes.count;
    return !arena->failed && qg_wall_faces_find(&b.wall_rays, floor, input, config, draft, arena);
}
