/* survey.h: what queries need to know about a map as a whole, above all what connects.
 *
 * Walking joins polygons into islands. Links join islands, one way. A realm is a set of islands
 * that can all reach each other, so the links between realms form no cycle:
 *
 *     [ street <-> roof <-> wall ] --drop--> [ pit ]          [ far island ]
 *
 * A filter or a switch can only take ways away, so "no way" here is "no way" for every query. Like
 * a map, a survey is made of parts, and shares most of them with the one before it. */
#ifndef QG_SURVEY_H
#define QG_SURVEY_H

#include "navmesh/world/draft.h"

enum { QG_GROUPS_IN_A_PAGE = 128 };

/* An island or a realm. */
typedef struct qg_group {
    qg_bounds bounds;    /* cells; after a change they may be wider than they need be */
    uint32_t realm;      /* an island's. In a group that is not in use, the next such. */
    uint32_t exit_count; /* a realm's */
    uint32_t *exits;     /* a part: the realms that it leads to, sorted; then how many arcs do */
} qg_group;

/* Groups, by number. */
typedef struct qg_roster {
    qg_group **pages;
    uint32_t count;  /* every number is less */
    uint32_t vacant; /* a number that is not in use, or QG_NONE */
} qg_roster;

/* The sums over the sites that start on one shelf of pages. */
typedef struct qg_tally {
    qg_sums sums;
    uint64_t area_before[QG_SHELF_SIZE]; /* by page: twice the unmasked area of earlier ones */
} qg_tally;

typedef struct qg_survey {
    qg_roster islands, realms;
    qg_bounds bounds;      /* cells, of the unmasked polygons */
    uint64_t areas;        /* a bit for each area type in use */
    uint64_t area2;        /* twice the unmasked area, in square cells */
    uint32_t moves;        /* QG_MOVE_BIT of each move by which some link can be crossed */
    uint32_t found_moves;  /* the same, of the links that tiles own */
    qg_tally **tallies;    /* by shelf */
    uint64_t *area_before; /* by shelf */
} qg_survey;

static inline const qg_group *qg_group_of(const qg_roster *roster, uint32_t number) {
    return &roster->pages[number / QG_GROUPS_IN_A_PAGE][number % QG_GROUPS_IN_A_PAGE];
}

/* The realms to which links lead out of one. */
typedef struct qg_exits {
    const uint32_t *to;
    uint32_t count;
} qg_exits;

static inline qg_exits qg_realm_exits(const qg_survey *survey, uint32_t realm) {
    const qg_group *group = qg_group_of(&survey->realms, realm);
    return (qg_exits){group->exits, group->exit_count};
}

static inline uint32_t qg_realm_of_island(const qg_survey *survey, uint32_t island) {
    return qg_group_of(&survey->islands, island)->realm;
}

static inline qg_bounds qg_island_bounds(const qg_survey *survey, uint32_t island) {
    return qg_group_of(&survey->islands, island)->bounds;
}

static inline qg_bounds qg_realm_bounds(const qg_survey *survey, uint32_t realm) {
    return qg_group_of(&survey->realms, realm)->bounds;
}

/* The polygon at `fraction` (0 up to 1) of all the unmasked area, or QG_NONE if there is none. */
uint32_t qg_polygon_by_area(const qg_survey *survey, const qg_map *map, double fraction);

/* Surveys a map as it was built, once its links are joined. False, like all below, if memory runs
 * out. */
bool qg_survey_map(qg_survey *survey, qg_map *map, qg_arena *arena, qg_arena *scratch);

/* Turns a survey of the map before a draft into one of the draft, and gives its pieces islands. */
bool qg_survey_draft(qg_survey *survey, qg_draft *draft);

/* regroup.c. The half of that which finds the islands and realms. */
bool qg_regroup(qg_survey *survey, qg_draft *draft);

/* roster.c. A number that was not in use, or QG_NONE. */
uint32_t qg_roster_take(qg_roster *roster, qg_journal *journal);
bool qg_roster_vacate(qg_roster *roster, uint32_t number, qg_journal *journal);

/* Sets a group's bounds and realm. It copies nothing if they are so already. */
bool qg_roster_set(qg_roster *roster, uint32_t number, qg_bounds bounds, uint32_t realm,
                   qg_journal *journal);

/* Counts the arcs between realms that are gone, and those that have come. Each is a key of its two
 * realms, and both lists are sorted. */
bool qg_roster_count_exits(qg_roster *realms, const qg_key_list *gone, const qg_key_list *come,
                           qg_journal *journal);

#endif
