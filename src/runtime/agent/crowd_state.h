/* crowd_state.h: a crowd and its agents. Each agent has a follower (follower.h), which keeps its
 * corridor and carries it over links. The crowd moves it on the ground, and decides when it plans.
 *
 *     crowd.c            creates a crowd, and takes the caller's commands
 *     crowd_tick.c       runs the stages of a tick, in this order:
 *     crowd_grid.c         sorts the bodies by place
 *     crowd_changes.c      finds room for those whom a change to the world has moved
 *     crowd_plan.c         searches for paths, within a budget
 *     crowd_detour.c       finds another way for those who have been held up
 *     crowd_links.c        reserves tracks, and moves the agents that are on links
 *     crowd_passages.c     gives one-lane passages to one direction at a time
 *     crowd_lanes.c        keeps in order those whose paths end in one lane
 *     crowd_walk.c         decides where each walker wants to go, and moves it over the mesh
 *     crowd_avoid.c        turns that wish into a velocity that touches nobody
 *
 * An agent's home is the end of its path, or the place where it stays, and it has settled once it
 * rests there. A lane is floor that is too narrow for two to pass. An agent makes headway when it
 * gains about a radius toward its target. A backlog is those who are held up near the link or
 * passage by which they came.
 *
 * A stage that runs as jobs writes only to the agent in hand, and knows others only by their bodies
 * in the grid. Lengths are in cells, and times in seconds. */
#ifndef QG_AGENT_CROWD_STATE_H
#define QG_AGENT_CROWD_STATE_H

#include "base/hash_table.h"
#include "qinggong/crowd.h"
#include "runtime/agent/crowd_grid.h"
#include "runtime/agent/follower.h"
#include "runtime/path/straighten.h"
#include "runtime/query/flood.h"

enum {
    QG_MAX_NEAR_WALLS = 8,
    QG_MAX_PASSAGE_PORTALS = 8,
    QG_MAX_BOTTLENECKS = 4,
    QG_MAX_STONE_LINKS = 6
};

/* The space, in its heights, that an agent on a link keeps under its feet. It allows for a walker
 * below who is going uphill. */
#define QG_LINK_UNDERSIDE 0.08f

/* The radii from a take-off at which an agent waits, which is clear of those who land there. */
#define QG_LINK_WAIT 2.7f

/* The share of its radius by which a walker may be in a reserved cylinder, and not hold it up. */
#define QG_TRACK_SLACK 0.025f

/* The width of mesh, in radii, in which two cannot pass with ease. */
#define QG_ONE_LANE 2.8f

/* The seconds between an agent's decisions. */
#define QG_DECISION_TIME 0.25f

/* The seconds without headway, after which an agent counts as held up. */
#define QG_HELD_UP_TIME (2 * QG_DECISION_TIME)

/* The most seconds for which an agent waits for others' sake, since they may be waiting for it. */
#define QG_HOLD_BACK_TIME 40.0f

/* What the caller last told an agent to do. */
typedef enum qg_agent_order {
    QG_ORDER_NONE, /* there is no agent in this slot */
    QG_ORDER_STAY,
    QG_ORDER_GOAL,
    QG_ORDER_VELOCITY,
    QG_ORDER_PLAYER
} qg_agent_order;

/* What an agent is walking straight toward. */
typedef enum qg_aim { QG_AIM_NONE, QG_AIM_CORNER, QG_AIM_TAKE_OFF, QG_AIM_END } qg_aim;

/* How far an agent has got with a link or a passage. */
typedef enum qg_turn {
    QG_TURN_NONE,
    QG_TURN_WANTED,
    QG_TURN_REFUSED, /* it still wants one */
    QG_TURN_GRANTED,
    QG_TURN_CROSSING /* it is on the link, or in the passage */
} qg_turn;

static inline bool qg_asks_for_turn(qg_turn turn) {
    return turn == QG_TURN_WANTED || turn == QG_TURN_REFUSED;
}

/* Whether others can get past an agent that is at its home. */
typedef enum qg_ground { QG_GROUND_UNKNOWN, QG_GROUND_OPEN, QG_GROUND_LANE } qg_ground;

/* The lane in which an agent's home lies (crowd_lanes.c). */
typedef struct qg_home_lane {
    float depth;    /* from the mouth to the home; 0 unless the agent is outside, on its way in */
    float deferred; /* seconds for which it has waited for others to go in first */
    qg_point mouth;
    qg_point own_goal; /* the agent's true goal, while it backs out */
} qg_home_lane;

/* A piece of the mesh's border, with the floor on its left. */
typedef struct qg_near_wall {
    qg_vec2 from, along; /* its start, from where the walls were gathered; and a unit vector */
    float length;
} qg_near_wall;

/* The next stretch of a corridor in which two bodies cannot pass (crowd_passages.c). */
typedef struct qg_passage {
    qg_point entry, exit;
    uint32_t portals[QG_MAX_PASSAGE_PORTALS]; /* a name for each, and the way that it is crossed */
    uint32_t portal_count;
    bool is_exit_full;    /* there is no room to come out of it */
    uint32_t first, last; /* the indices in the corridor of the polygons before and after it */
    uint32_t searched;    /* the index up to which the corridor has been searched for one */
    double since; /* when the agent asked for its turn; then when its direction's turn began */
} qg_passage;

/* The link ahead and its landing. If there is no room to pass between it and the links after it,
 * they are a row of stepping stones. */
typedef struct qg_stones {
    uint32_t islands[QG_MAX_STONE_LINKS]
                    [2]; /* before and after each link; the first is always set */
    uint32_t count;      /* of the links in the row, or 0 if there is none */
    uint32_t capacity;   /* how many the first landing's island has room for, or 0 if it is large */
    bool is_on_small_island; /* the take-off is on an island of limited capacity too */
    bool lands_in_lane;      /* the first link lands where two could not pass */
} qg_stones;

typedef struct qg_agent {
    /* Every tick reads these. */
    qg_place place;
    qg_point target; /* the point of `aim`; beside a corner, it is a little way out from it */
    qg_route_corner corner; /* the next, of which `target` is made */
    qg_vec2 beyond;    /* the outward normal of the leg after the corner, or a link's direction */
    qg_vec2 velocity;  /* in the last tick */
    qg_vec2 deviation; /* the cosine and sine of its turn to the right, from the way to `target` */
    float radius, height, speed, acceleration;
    float until_decision; /* seconds before it looks at its corridor and its heading again */
    float progress;       /* toward its target, since `stalled` was reset */
    float stalled;        /* seconds for which it has made no headway */
    float held_up;        /* the same, but not started afresh when it takes another way */
    float line_stalled;   /* seconds since it, or anyone in the line ahead, gained several radii */
    float leading;        /* seconds for which it has had right of way, and made no headway */
    float standing;       /* seconds for which it has wanted to go on, and has hardly moved */
    float wedged;         /* seconds for which it has had to give way, and could hardly move */
    float circled;        /* seconds since it met those who hold its goal */
    float rounding; /* seconds for which it still counts as at the corner that it has reached */
    float squeezed; /* seconds for which it has been held up, with others close round it */
    float recoil;   /* seconds for which it has yet to step back, to free one that it pins */
    float trespass; /* seconds for which it has been in space that another has reserved */
    float circling; /* 1 or -1 while it goes right or left round those who hold its goal, or 0 */
    float calm;     /* seconds since it last had to give way */
    qg_agent_id id;
    uint32_t ticket;   /* the tick in which it set out; an earlier one has right of way */
    uint32_t home_key; /* a hash of `home` */
    uint8_t order, aim, link_turn, passage_turn, home_ground; /* of the enumerations above */
    uint8_t priority;
    uint8_t queue_place, counterflow; /* see qg_body */
    float bearing;         /* the sine of the angle by which it keeps right, in oncoming traffic */
    bool is_settled;       /* it is at its goal, or where it stays, and has no wish to move */
    bool has_arrived;      /* it has settled since it got its goal, and may be on its way back */
    bool wants_plan;       /* it waits for a search */
    bool wants_detour;     /* that search is for another way */
    bool was_moved;        /* a change to the world has moved it since the last tick */
    bool was_found;        /* that change has only given it back its floor */
    bool has_landed;       /* in this tick */
    bool is_rounding;      /* it is beside its corner, and could not yet see the next */
    bool has_strayed;      /* its corridor may no longer be the shortest way from where it is */
    bool is_backing_out;   /* of its home's lane, so that another can get past */
    bool defers;           /* it waits outside that lane, for another to go in first */
    bool is_escaping;      /* its corridor only leads out of a jam, by one link */
    bool is_past_exit;     /* of the passage whose turn it still holds */
    bool is_on_stone;      /* it is between two links of a row of stepping stones */
    bool is_by_wall;       /* it has settled where a wall keeps it from stepping to one side */
    bool is_in_lane;       /* at its last decision */
    bool is_in_link_queue; /* the queue that it is in is for a link */
    bool is_leaving; /* it has landed, and is not yet clear of those who wait to go the other way */
    bool is_in_transit; /* it is still near the link or passage by which it came */
    bool follows;       /* the one just ahead of it goes the same way */
    bool is_stuck;      /* it has been held up, and has found no other way */
    bool is_blocked;    /* its path falls short of its goal */
    uint8_t setbacks; /* how often it has lost patience, since it last crossed a link or had a long
                         free run */
    uint8_t rank_lapses;  /* how often it has given up right of way, since it last made headway */
    uint8_t failed_turns; /* at the link ahead, in which it could not take off */
    uint8_t local_gains;  /* how often it has seemed to make headway, without leaving `anchor` */
    uint8_t swaps;        /* how often it has backed out of a lane, since it last settled */
    uint8_t drifts;       /* decisions at which it was off course, since it found its corner */
    const qg_filter *filter;
    qg_follower *follower;
    qg_point anchor;    /* where it last made headway to a new spot */
    qg_point last_mark; /* where it last reset `line_stalled` */
    qg_point walls_at;
    float walls_reach; /* every wall within this distance of `walls_at` is in the list */
    uint32_t wall_count;
    qg_near_wall walls[QG_MAX_NEAR_WALLS];

    /* These are read a few times a second. */
    qg_point corner_from; /* where the agent was when it found its corner */
    qg_vec2 ordered_velocity;
    qg_point moved_from;   /* where it was before a change to the world moved it */
    qg_point came_from;    /* where it last landed, or was in a passage */
    qg_point home, rest;   /* where its path ends, and where it last settled */
    uint32_t rest_group;   /* how many had then settled at its goal */
    double detour_after;   /* the time before which it seeks no other way */
    double link_since;     /* when it asked for its turn at a link, or got it */
    double cornered_until; /* till then nobody may reserve a landing where it stands */
    double link_retry;     /* when it may ask again */
    qg_passage passage;
    qg_stones stones;
    qg_home_lane home_lane;
    qg_circle barred[QG_MAX_BOTTLENECKS]; /* those that it could not pass, newest first */
    double barred_at, setback_at;
    uint32_t plan_source; /* within a tick: the agent whose search it shares, or QG_NONE */
} qg_agent;

/* One cylinder of a reserved track, and the times after take-off between which it is needed. */
typedef struct qg_track_cylinder {
    qg_body body;
    float from, until;
} qg_track_cylinder;

/* The space that one agent needs to cross a link (crowd_links.c). */
typedef struct qg_reservation {
    uint32_t agent;
    bool has_begun;       /* the agent has taken off */
    float paused;         /* seconds for which it has been held up on its track */
    double resting_until; /* till then it hangs where it is, and asks for no more space */
    bool can_pause;       /* it is on a wall or a ladder, and not in flight */
    double file_began;    /* when the first of those whom it follows in file got its turn */
    bool is_awaited;      /* someone who goes another way waits for that file to end */
    qg_move move;
    qg_link_id link;
    double across;      /* from 0 to 1 along the link's width */
    qg_point from, to;  /* take-off and landing */
    qg_point low, high; /* a box round the cylinders */
    QG_LIST(qg_track_cylinder) cylinders;
} qg_reservation;

/* What one job has to itself. */
typedef struct qg_crowd_worker {
    qg_query *query;
    qg_access access; /* of `filter`, if `has_access` */
    const qg_filter *filter;
    bool has_access;
    qg_taut_walk taut; /* scratch, in the query's memory */
    qg_status status;  /* of its first failure in this stage, which `error` describes */
    qg_error error;
} qg_crowd_worker;

struct qg_crowd {
    qg_arena memory;
    const qg_world *world;
    qg_scale scale;
    qg_crowd_settings settings;
    qg_crowd_worker *workers; /* one for each thread */
    uint64_t revision;        /* of the world, in which the agents' polygon ids are valid */

    const qg_snapshot *before; /* the world of the last tick, if it has changed since; pinned */

    /* These arrays have `count` entries, and live in `slots`. Agents and their bodies are sorted by
     * place now and then, and the stages know them by that index. The rest are by id. */
    qg_arena slots;
    uint32_t count, capacity;
    qg_agent *agents;
    uint32_t *index_of;
    qg_agent_status *statuses;
    qg_vec3 *positions, *velocities;
    qg_move *moves;
    float *progress;
    uint32_t *events;
    uint32_t *free_ids, free_count;
    QG_LIST(qg_body) bodies; /* a tick appends those of the reservations */

    double now;
    float seconds; /* of the present tick */
    uint32_t tick, searches;
    uint32_t next_to_plan; /* the index at which the round of searches goes on */

    qg_body_grid grid;
    qg_hash_table settled; /* by the key of a home: how many have settled there */
    qg_hash_table table;   /* scratch for one stage */
    /* These hold the indices of the agents that ask for each stage. */
    qg_index_list planners, at_links, at_passages, in_lanes, moved;
    qg_key_list queue; /* scratch for one stage */
    qg_arena scratch;
    QG_LIST(qg_reservation) reservations; /* oldest first; spare ones follow `count` */
    uint32_t reservations_made;           /* counting the spare ones */
};

static inline bool qg_agent_is_on_link(const qg_agent *agent) {
    return agent->link_turn == QG_TURN_CROSSING;
}

static inline uint32_t qg_agent_index(const qg_crowd *crowd, const qg_agent *agent) {
    return (uint32_t)(agent - crowd->agents);
}

/* Returns which polygons are open to an agent. */
const qg_access *qg_agent_access(qg_crowd_worker *worker, const qg_agent *agent);

/* ---- crowd_tick.c ---- */

typedef qg_status qg_agent_task(qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *agent);

/* Runs `task` as jobs, for the agents whose indices are listed, or for all if that is NULL. */
qg_status qg_crowd_for_each(qg_crowd *crowd, const qg_index_list *indices, qg_agent_task *task,
                            qg_error *err);

/* Brings every worker to the world's newest snapshot, and every agent with it. */
qg_status qg_crowd_follow_world(qg_crowd *crowd, qg_error *err);

/* Rewrites an agent's body, and its entries in the caller's arrays, for feet that are at `at`. */
void qg_agent_publish(qg_crowd *crowd, const qg_agent *agent, qg_point at);

/* Fills `crowd->queue` with the keys of agents, those who have waited longest first. `since` is the
 * offset in an agent of the time at which it began to. Returns false if memory runs out. */
bool qg_crowd_sort_queue(qg_crowd *crowd, const qg_index_list *indices, size_t since);

/* ---- crowd_changes.c ---- */

/* Checks an agent's place and corridor against a world that has changed. */
qg_agent_task qg_agent_review;

/* Moves each agent that a change has put on top of another to free ground nearby. */
void qg_crowd_find_room(qg_crowd *crowd);

/* Appends the polygons that can be walked into from `id` to a list of `count`, unless it has them
 * or holds `most`, and returns its new length. It serves a search that also casts rays, which use
 * the query's own set of polygons. */
uint32_t qg_add_neighbours(const qg_access *access, uint32_t id, uint32_t *ids, uint32_t count,
                           uint32_t most);

/* ---- crowd_plan.c ---- */

/* Runs this tick's searches. */
qg_status qg_crowd_plan(qg_crowd *crowd, qg_error *err);

/* ---- crowd_detour.c ---- */

/* Gives an agent that has been held up another corridor, or else notes that it is stuck. */
qg_agent_task qg_agent_seek_detour;

/* ---- crowd_links.c ---- */

/* Appends the space that is reserved on links to `crowd->bodies`. False if memory runs out. */
bool qg_crowd_add_reserved_bodies(qg_crowd *crowd);

/* Moves the agents that are on links, and gives turns to those that wait for one. */
qg_status qg_crowd_cross_links(qg_crowd *crowd, qg_error *err);

/* True if an agent that went on to `to`, by a link or a passage, would fill the space that others
 * there need in order to leave. That happens where several ways meet on little ground. */
bool qg_adds_to_backlog(const qg_crowd *crowd, const qg_agent *agent, qg_point to);

/* Moves the take-off that ends an agent's stretch to the nearest point of the link's width. */
void qg_agent_choose_take_off(qg_agent *agent);

/* Ends an agent's turn at a link, even if it is on the link. */
void qg_agent_give_up_link(qg_crowd *crowd, qg_agent *agent);

/* ---- crowd_passages.c ---- */

typedef struct qg_opening {
    qg_point middle;
    qg_vec2 across; /* from its right end to its left */
} qg_opening;

/* Returns the first portal from polygon `index` of a route to the next, or one of no width if a
 * link joins them. */
qg_opening qg_opening_after(const qg_map *map, const qg_route *route, uint32_t index);

/* True if a polygon's area is less than that of one lane of its length. */
bool qg_is_thin(const qg_map *map, const qg_agent *agent, uint32_t id);

/* True if walls on both sides leave an agent that goes in `direction` only one lane. */
bool qg_is_in_lane(const qg_agent *agent, qg_vec2 direction);

/* Returns the index in an agent's corridor of the polygon before the narrowest of the next few
 * portals, and sets `*bottleneck` to a circle that spans it from wall to wall. Returns QG_NONE if
 * all are too wide for a few bodies to block. */
uint32_t qg_bottleneck_ahead(qg_crowd_worker *worker, const qg_agent *agent, qg_circle *bottleneck);

/* Looks along an agent's corridor for the next passage, and notes when it has left the last. */
void qg_agent_watch_passages(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *agent);

/* Fills in the stepping stones that start with the link at which an agent aims. */
void qg_agent_find_stones(qg_crowd_worker *worker, qg_agent *agent);

/* The first enters an agent's way over stepping stones in `crowd->table`, and returns false if
 * memory runs out. The second is true unless that has an entry for the opposite way. */
bool qg_hold_stones(qg_crowd *crowd, const qg_stones *stones);
bool qg_stones_are_free(const qg_crowd *crowd, const qg_agent *agent);

/* Gives turns to the agents that wait at passages. Returns false if memory runs out. */
bool qg_crowd_grant_passages(qg_crowd *crowd);

/* ---- crowd_lanes.c ---- */

/* True if the floor at `p` is wider than one lane in every direction. */
bool qg_is_open_ground(qg_crowd_worker *worker, const qg_agent *agent, qg_place p);

/* Notes whether an agent's home is in a lane, and where it will enter that. */
qg_status qg_agent_watch_home_lane(const qg_crowd *crowd, qg_crowd_worker *worker, qg_agent *agent);

/* Sends an agent that has been backing out of a lane to its own goal again. */
void qg_agent_stop_backing_out(qg_agent *agent);

/* Decides who backs out of a lane, and who waits at its mouth. Returns false if memory runs out. */
bool qg_crowd_order_lanes(qg_crowd *crowd);

/* ---- crowd_walk.c ---- */

/* Has an agent that has settled go back to its home. */
void qg_agent_set_out_again(qg_agent *agent);

/* Forgets all that an agent has worked out from its corridor, after that has changed. */
void qg_agent_forget_way(qg_agent *agent);

/* Takes an agent's place from its follower, after something other than a walk has moved it. */
void qg_agent_take_place(qg_agent *agent);

/* Tells an agent's follower where it is, and returns true, if that is on its corridor. */
bool qg_agent_rejoin(qg_agent *agent);

/* Tells an agent's follower where it is, and repairs the corridor if it has left that. */
qg_status qg_agent_give_place(qg_crowd_worker *worker, qg_agent *agent);

/* Moves an agent that is on the ground for one tick. */
qg_agent_task qg_agent_walk;

/* ---- crowd_avoid.c ---- */

enum { QG_MAX_NEIGHBOURS = 32 };

/* One walker's view of a tick. */
typedef struct qg_surroundings {
    const qg_crowd *crowd;
    qg_crowd_worker *worker;
    qg_agent *agent;
    qg_body body; /* its own, as the tick began */
    const qg_body *neighbours[QG_MAX_NEIGHBOURS];
    uint32_t neighbour_count;
    qg_vec2 direction; /* the unit vector along its way, or zero if it has none */
    qg_vec2 ahead;     /* the same, turned by its bearing */
    float distance;    /* that it has to go in that direction */
    float speed;       /* at which it would go if it were alone */
} qg_surroundings;

/* A velocity, and what the agent asks of others in the next tick. */
typedef struct qg_steering {
    qg_vec2 velocity, push;
    uint64_t rank;
    bool gives_way, inherits, insists;
    bool is_hemmed_in; /* at least two others all but touch it */
    bool pins_another; /* it touches one who is trying to give way, and does not move */
    bool trespasses;   /* it is in space that another has reserved */
} qg_steering;

/* The lowest bits of a rank count how often it may still be inherited. */
enum { QG_INHERITANCE_BITS = 6 };

/* Returns an agent's own right of way. */
uint64_t qg_agent_rank(const qg_agent *agent);

/* Returns how far an agent can go in a unit direction before it meets one of its near walls, or
 * `most` if that is less. */
float qg_room_toward(const qg_agent *agent, qg_vec2 direction, float most);

/* Finds the bodies that are near enough to matter in this tick. */
void qg_find_neighbours(qg_surroundings *around);

/* Notes whether the agent is in a queue, and whether it is in a stream that meets another head on,
 * and sets its bearing. Those at the back of either learn of it from those in front. */
void qg_watch_traffic(const qg_surroundings *around);

/* Sets the agent's deviation, to get round those ahead. */
void qg_choose_heading(const qg_surroundings *around);

/* Returns the velocity for this tick. */
qg_steering qg_steer(const qg_surroundings *around);

#endif
