/* survey.h: what queries need to know about a map as a whole, above all what connects.
 *
 * Walking joins polygons into islands. Links join islands, one way. A realm is a set of islands
 * that can all reach each other, so the links between realms form no cycle:
 *
 *     [ street <-> roof <-> wall ] --drop--> [ pit ]          [ far island ]
 *
 * A filter or a switch can only take ways away, so "no way" here is "no way" for every query. */
#ifndef QG_SURVEY_H
#define QG_SURVEY_H

#include "navmesh/map.h"

typedef struct qg_bounds { /* cells, in plan view; empty if low > high */
    int32_t low_x, low_z, high_x, high_z;
} qg_bounds;

#define QG_NO_BOUNDS ((qg_bounds){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

static inline qg_bounds qg_bounds_join(qg_bounds a, qg_bounds b) {
    return (qg_bounds){qg_min(a.low_x, b.low_x), qg_min(a.low_z, b.low_z),
                       qg_max(a.high_x, b.high_x), qg_max(a.high_z, b.high_z)};
}

/* A directed graph: node i leads to entries first[i] up to first[i + 1] of `to`. */
typedef struct qg_graph {
    uint32_t count, *first, *to;
} qg_graph;

typedef struct qg_survey {
    uint32_t *realm; /* by island */
    qg_graph realms;
    qg_bounds *island_bounds, *realm_bounds, bounds; /* of unmasked polygons */
    uint64_t areas;                                  /* a bit for each area type in use */
    uint32_t moves;        /* QG_MOVE_BIT of each move by which some link can be crossed */
    uint32_t found_moves;  /* the same, of the links that tiles own */
    uint64_t *area_before; /* by site, and one more: twice the unmasked area of earlier sites */
} qg_survey;

/* The realms to which links lead out of one. */
typedef struct qg_exits {
    const uint32_t *to;
    uint32_t count;
} qg_exits;

static inline qg_exits qg_realm_exits(const qg_survey *survey, uint32_t realm) {
    const uint32_t *first = survey->realms.first + realm;
    return (qg_exits){survey->realms.to + first[0], first[1] - first[0]};
}

static inline uint32_t qg_realm_of_island(const qg_survey *survey, uint32_t island) {
    return survey->realm[island];
}

static inline qg_bounds qg_island_bounds(const qg_survey *survey, uint32_t island) {
    return survey->island_bounds[island];
}

static inline qg_bounds qg_realm_bounds(const qg_survey *survey, uint32_t realm) {
    return survey->realm_bounds[realm];
}

/* The polygon at `fraction` (0 up to 1) of all the unmasked area, or QG_NONE if there is none. */
uint32_t qg_polygon_by_area(const qg_survey *survey, const qg_map *map, double fraction);

/* Surveys a map whose links are joined. False if memory runs out. */
bool qg_survey_map(qg_survey *survey, const qg_map *map, qg_arena *arena, qg_arena *scratch);

#endif
