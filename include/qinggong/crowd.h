/* A crowd: many agents that walk to their goals without touching, give way to each other, and queue
 * at links and at passages that hold one body at a time.
 *
 * Add agents, give them goals, and call qg_crowd_update() each tick. Then read where they are from
 * the arrays of qg_crowd_get_agents(). The same calls give the same bits on every platform, with
 * any number of threads. A crowd is used by one thread at a time, while any other may change its
 * world. Calls fail with QG_ERR_ARGUMENT for a NULL, an agent that is not in the crowd or a number
 * that is not finite, and leave the crowd fit to try again. */
#ifndef QINGGONG_CROWD_H
#define QINGGONG_CROWD_H

#include "follow.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct qg_crowd qg_crowd;

typedef struct qg_crowd_settings {
    uint32_t struct_size;
    uint32_t threads;        /* how many jobs share a tick, 1 to 256; it changes no result */
    qg_run_jobs *run_jobs;   /* NULL: the whole tick runs on the calling thread */
    void *user;              /* passed to run_jobs */
    uint32_t plans_per_tick; /* the most searches in a tick; 0: 16, and 1 for every 64 agents */
    uint32_t manual_moves;   /* QG_MOVE_BIT of each kind of link that the game takes over */
    float gravity;           /* metres a second squared, > 0; it times jumps, drops and leaps */
    float climb_speed;       /* metres a second along a climb's track, > 0 */
    float patience; /* seconds, > 0, that an agent is held up before it seeks another way */
    uint32_t reserved;
} qg_crowd_settings;
#define QG_CROWD_SETTINGS_INIT                                                                     \
    { sizeof(qg_crowd_settings), 1, 0, 0, 0, 0, 9.81f, 2.0f, 8.0f, 0 }

/** Makes an empty crowd on `world`, which must outlive it. `settings` may be NULL. On QG_OK, free
 *  `*out` with qg_crowd_destroy(); else it is NULL. Memory comes from the mesh's allocator, which
 *  jobs may call, and none is taken once the crowd is warm. */
QG_API qg_status qg_crowd_create(const qg_world *world, const qg_crowd_settings *settings,
                                 qg_crowd **out, qg_error *err);

/** Frees a crowd and its agents. Accepts NULL. */
QG_API void qg_crowd_destroy(qg_crowd *crowd);

/** An agent's index in the arrays. It is kept until the agent is removed, and then used again. */
typedef uint32_t qg_agent_id;

typedef struct qg_agent_settings {
    uint32_t struct_size;
    float radius;       /* metres that it keeps from other bodies, > 0; QG_AUTO: as baked */
    float height;       /* metres, > 0; QG_AUTO: as baked */
    float speed;        /* metres a second in plan view, >= 0; it never walks faster */
    float acceleration; /* metres a second squared, > 0; it brakes harder only to avoid contact */
    uint32_t priority;  /* 0 to 255; of two walkers, the lower gives way */
    const qg_filter *filter; /* or NULL; it must outlive its use, and jobs may call its judge */
} qg_agent_settings;
#define QG_AGENT_SETTINGS_INIT                                                                     \
    { sizeof(qg_agent_settings), QG_AUTO, QG_AUTO, 2.0f, 8.0f, 0, 0 }

/** Adds an idle agent on the ground nearest to `position`, and sets `*agent`. `settings` may be
 *  NULL. Agents that are added on top of each other walk apart. */
QG_API qg_status qg_crowd_add(qg_crowd *crowd, qg_vec3 position, const qg_agent_settings *settings,
                              qg_agent_id *agent, qg_error *err);

/** Removes an agent, even from a link. False if it was not in the crowd. */
QG_API bool qg_crowd_remove(qg_crowd *crowd, qg_agent_id agent);

/** Replaces an agent's settings. It plans again if the filter is another one. */
QG_API qg_status qg_crowd_configure(qg_crowd *crowd, qg_agent_id agent,
                                    const qg_agent_settings *settings, qg_error *err);

/** Sends an agent to `goal`. It is cheap enough for every tick of a chase. Agents with one goal and
 *  one filter share a search, and gather round the goal. */
QG_API qg_status qg_crowd_set_goal(qg_crowd *crowd, qg_agent_id agent, qg_vec3 goal, qg_error *err);

/** Has an agent walk at `velocity`, or at its speed if that is less, in place of going to a goal.
 *  It still avoids others, slides along walls, and takes no links. */
QG_API qg_status qg_crowd_set_velocity(qg_crowd *crowd, qg_agent_id agent, qg_vec3 velocity,
                                       qg_error *err);

/** Makes an agent idle where it comes to a halt. A link that has begun is finished first. */
QG_API qg_status qg_crowd_stop(qg_crowd *crowd, qg_agent_id agent, qg_error *err);

/** Says where the game has moved an agent, such as a player, which may be off the mesh. The crowd
 *  never moves it, and others avoid it and give way to it, until it gets a goal or a velocity or
 *  is stopped. */
QG_API qg_status qg_crowd_move(qg_crowd *crowd, qg_agent_id agent, qg_vec3 position,
                               qg_vec3 velocity, qg_error *err);

/** Puts an agent on the ground nearest to `position`, with the goal or velocity that it had. This
 *  also hands back an agent whose link the game took over. */
QG_API qg_status qg_crowd_place(qg_crowd *crowd, qg_agent_id agent, qg_vec3 position,
                                qg_error *err);

/** Plans, and moves every agent for `seconds`, from 0 to 10. More than 0.1 s is taken in several
 *  steps. Fails with QG_ERR_MEMORY if the crowd had to grow and could not. */
QG_API qg_status qg_crowd_update(qg_crowd *crowd, float seconds, qg_error *err);

typedef uint32_t qg_agent_status;
enum {
    QG_AGENT_NONE = 0,     /* no agent has this id */
    QG_AGENT_LOST = 1,     /* nowhere near the mesh; it looks again when the world changes */
    QG_AGENT_IDLE = 2,     /* it has no goal; it steps aside for others, and returns */
    QG_AGENT_PLANNING = 3, /* it has no path yet */
    QG_AGENT_WALKING = 4,
    QG_AGENT_WAITING = 5, /* in a queue for a link or a narrow place */
    QG_AGENT_ON_LINK = 6,
    QG_AGENT_TAKEN_OVER = 7, /* on a link, until qg_crowd_place(); others keep off its track */
    QG_AGENT_ARRIVED = 8,    /* at its goal, or as near as others who share that goal allow */
    QG_AGENT_BLOCKED = 9,    /* at the end of a partial path; it tries again as the world changes */
    QG_AGENT_STUCK = 10,     /* bodies bar its way, and it found no other; it keeps trying */
    QG_AGENT_MOVED = 11      /* the game moves it, with qg_crowd_move() */
};

/** "none", "lost", "idle" and so on; NULL for a number that is no status. Static storage. */
QG_API const char *qg_agent_status_name(qg_agent_status status);

/** Every agent, as arrays indexed by id. They belong to the crowd, which keeps them up to date, and
 *  they last until the next qg_crowd_add(). */
typedef struct qg_crowd_agents {
    uint32_t struct_size;
    uint32_t count; /* entries in each array; those of removed agents have QG_AGENT_NONE */
    const qg_agent_status *statuses;
    const qg_vec3 *positions;  /* the feet */
    const qg_vec3 *velocities; /* metres a second */
    const qg_move *moves;      /* QG_MOVE_WALK whenever it is on the ground */
    const float *progress;     /* 0 to 1, of the time of the link that it is on */
    const uint32_t *events;    /* the QG_EVENT_ bits (follow.h) of the last update */
    uint32_t searches;         /* that the last update ran */
    uint32_t reserved;
} qg_crowd_agents;
#define QG_CROWD_AGENTS_INIT                                                                       \
    { sizeof(qg_crowd_agents), 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** Fills `agents`, started from QG_CROWD_AGENTS_INIT. It copies no array. */
QG_API qg_status qg_crowd_get_agents(const qg_crowd *crowd, qg_crowd_agents *agents, qg_error *err);

/** Fills `crossing`, started from QG_CROSSING_INIT, with the track of the link that an agent is on,
 *  or of the next on its way. False if there is none. The track is final once QG_EVENT_LINK_AHEAD
 *  says that the agent's turn has come. */
QG_API bool qg_crowd_crossing(const qg_crowd *crowd, qg_agent_id agent, qg_crossing *crossing);

#ifdef __cplusplus
}
#endif
#endif
