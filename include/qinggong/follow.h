/* A follower (an agent): one character on its way to a goal, on the ground and along links.
 *
 * It plans by itself, and plans again when it is pushed, when the goal moves and when the way is
 * closed. Call one of two functions each tick:
 *
 *     qg_follower_update()   the follower moves the character
 *     qg_follower_steer()    the game moves it on the ground, and the follower says which way
 *
 * A follower is used by one thread at a time. It borrows that thread's query, which must be on its
 * world, and may end the query's search; one query serves any number of followers. Calls fail as
 * those of query.h do, and leave the follower fit to try again. Speeds are in plan view.
 *
 * Like an idle query, a follower that is not ticked keeps the world as it last saw it in memory. */
#ifndef QINGGONG_FOLLOW_H
#define QINGGONG_FOLLOW_H

#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct qg_follower qg_follower;

typedef struct qg_follower_settings {
    uint32_t struct_size;
    uint32_t manual_moves; /* QG_MOVE_BIT of each kind of link that the game always takes over */
    float gravity;         /* metres a second squared, > 0; it times jumps, drops and leaps */
    float climb_speed;     /* metres a second along a climb's track, > 0 */
    float notice;          /* seconds before take-off at which a link is announced */
    float arrive_radius;   /* metres; when steering, this near a take-off or the end is there */
    float spread;          /* metres that a crossing may shift along a wide link, either way; less
                              if the link is near when the path is planned */
    uint32_t seed;         /* chooses that shift: give each of a group its own; 0 is no shift */
} qg_follower_settings;
#define QG_FOLLOWER_SETTINGS_INIT                                                                  \
    { sizeof(qg_follower_settings), 0, 9.81f, 2.0f, 0.5f, 0.1f, 1.5f, 0 }

/** Makes a follower on `world`, which must outlive it. It is lost until qg_follower_place().
 *  `settings` may be NULL. On QG_OK, free `*out` with qg_follower_destroy(); else it is NULL.
 *  Thread-safe if the mesh's allocator is. */
QG_API qg_status qg_follower_create(const qg_world *world, const qg_follower_settings *settings,
                                    qg_follower **out, qg_error *err);

/** Frees a follower. Accepts NULL. */
QG_API void qg_follower_destroy(qg_follower *follower);

/** Sets the filter for all its plans; NULL is the default. The follower keeps the pointer, so that
 *  a crowd can share one filter: it must outlive its use. Call this again after changing it.
 *  The filter's judge is asked once more at each take-off. */
QG_API qg_status qg_follower_set_filter(qg_follower *follower, const qg_filter *filter,
                                        qg_error *err);

/** Sets or moves the goal. It is cheap enough for every tick of a chase: the path is kept until the
 *  goal has drifted by a tenth of the distance to it, or the path runs out. A goal in
 *  mid-air is chased on the ground below it, by a path that is not complete. */
QG_API qg_status qg_follower_set_goal(qg_follower *follower, qg_vec3 goal, qg_error *err);

#define QG_NO_BUDGET 0xffffffffU

/** Limits the steps of search, as in qg_search_continue(), that all the followers who borrow
 *  `query` take in one tick. A tick ends when a follower is ticked a second time. They plan in
 *  turn, and a long search runs over several ticks. With 0, the default, the limit grows with the
 *  number of followers. With QG_NO_BUDGET every plan is made at once. Since 1.1. */
QG_API qg_status qg_query_set_plan_budget(qg_query *query, uint32_t steps, qg_error *err);

/** Gives the follower the query's last path, and its goal, in place of planning one: the result of
 *  a sliced search, or of a search to many goals. The character may have moved since that search
 *  began. Fails with QG_ERR_ARGUMENT if the query holds no path, or the follower is on a link. */
QG_API qg_status qg_follower_take_path(qg_follower *follower, qg_query *query, qg_error *err);

/** Forgets the goal. A link that has begun is finished first. */
QG_API void qg_follower_stop(qg_follower *follower);

/** Says where the character truly is: at first, after a push, or to hand it back after a link that
 *  the game took over. Any link in hand ends. */
QG_API qg_status qg_follower_place(qg_follower *follower, qg_query *query, qg_vec3 position,
                                   qg_error *err);

/** Takes over the link in hand: the follower waits for qg_follower_place(). False if it is not on
 *  a link. */
QG_API bool qg_follower_take_over(qg_follower *follower);

typedef uint32_t qg_follow_status;
enum {
    QG_FOLLOW_LOST = 0, /* not placed, or nowhere near the mesh; it looks again as that changes */
    QG_FOLLOW_IDLE = 1, /* it has no goal */
    QG_FOLLOW_WALKING = 2,
    QG_FOLLOW_ON_LINK = 3,
    QG_FOLLOW_TAKEN_OVER = 4, /* on a link, and the game is moving it */
    QG_FOLLOW_ARRIVED = 5,
    QG_FOLLOW_BLOCKED =
        6 /* it is as near as it can get; it tries again when a way may have opened */
};

/** Bits of qg_follow_state.events. A tick ends at a take-off and at a landing, and the next one
 *  gets the time left over; so no tick speaks of two links, and none is missed. */
enum {
    QG_EVENT_PLANNED = 1,    /* it has a new path */
    QG_EVENT_LINK_AHEAD = 2, /* take-off is within the notice; see qg_follower_crossing() */
    QG_EVENT_LINK_START = 4,
    QG_EVENT_LINK_END = 8,
    QG_EVENT_ARRIVED = 16,
    QG_EVENT_BLOCKED = 32,
    /* A change to the world took its floor, and it is now at the nearest place to which it could
     * have walked. The move is no part of `velocity`. Put the character at `spot`. Since 1.1. */
    QG_EVENT_MOVED = 64,
    QG_EVENT_LINK_CANCELLED = 128 /* the link that was announced will not be taken; since 1.1 */
};

/** A follower after a tick. */
typedef struct qg_follow_state {
    uint32_t struct_size;
    qg_follow_status status;
    qg_spot spot;     /* the feet; its polygon is 0 on a link */
    qg_vec3 velocity; /* metres a second: as it moved, or from qg_follower_steer() as it wants to */
    uint32_t events;  /* since the last tick */
    qg_move move;     /* what it is doing now */
    float progress;   /* 0 to 1: of a link's time, or of the walk to the next link or the end */
    float distance_left;     /* metres of that walk; 0 on a link */
    float seconds_left;      /* of this move, at this speed; 0 if it is not moving */
    qg_move next_move;       /* the link that ends this walk, or QG_MOVE_WALK if there is none */
    uint32_t complete;       /* 1 if its path reaches the goal */
    uint32_t meets_unloaded; /* 1 if it may be lost, or fall short, only for want of loaded land */
    uint32_t reserved;
    uint32_t planning; /* 1 while it waits for a plan; `complete` is still of the last. Since 1.1 */
    uint32_t reserved2;
} qg_follow_state;
#define QG_FOLLOW_STATE_INIT                                                                       \
    { sizeof(qg_follow_state), 0, {0, {0, 0, 0}, 0}, {0, 0, 0}, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** Moves the character for `seconds`, walking at `speed` metres a second, and fills `state`. */
QG_API qg_status qg_follower_update(qg_follower *follower, qg_query *query, float speed,
                                    float seconds, qg_follow_state *state, qg_error *err);

/** Takes the character's true `position`, and gives in `state->velocity` the velocity that it wants
 *  for the next `seconds`. The game may avoid others and move it as it likes. From a link's start
 *  to its end, put the character at `state->spot`: `position` is ignored and the follower moves as
 *  in qg_follower_update(), unless the game takes over. */
QG_API qg_status qg_follower_steer(qg_follower *follower, qg_query *query, qg_vec3 position,
                                   float speed, float seconds, qg_follow_state *state,
                                   qg_error *err);

/** Writes up to `capacity` of the next corners, as of the last tick, and sets `*written` to how
 *  many; it looks no farther. They stop at the next take-off or at the path's end. Leaves the
 *  query's search alone. */
QG_API qg_status qg_follower_corners(const qg_follower *follower, qg_query *query, qg_vec3 *corners,
                                     size_t capacity, size_t *written, qg_error *err);

/** Fills `crossing`, started from QG_CROSSING_INIT, with the track of the link in hand, or of the
 *  one that ends this walk. False if there is none. */
QG_API bool qg_follower_crossing(const qg_follower *follower, qg_crossing *crossing);

/** Writes the follower, with its settings, position, goal and any link in hand, in one call of
 *  `write`: at most 1,024 bytes, which are the same on every platform. Fails with QG_ERR_IO if
 *  `write` does. Since 1.1. */
QG_API qg_status qg_follower_save(const qg_follower *follower, qg_writer *write, void *user,
                                  qg_error *err);

/** Makes a follower on the query's world from saved bytes, and gives it `filter` as
 *  qg_follower_set_filter() does. Restore the world's changes first. It finishes a link in hand
 *  exactly, though that link's handle is 0, and plans its way afresh. It is lost if there is no
 *  floor where it stood. Fails with QG_ERR_FORMAT, QG_ERR_SETTING or QG_ERR_VERSION for bad bytes.
 *  On QG_OK, free `*out` with qg_follower_destroy(); else it is NULL. Since 1.1. */
QG_API qg_status qg_follower_load(qg_query *query, const void *bytes, size_t size,
                                  const qg_filter *filter, qg_follower **out, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
