/* crew.h: the threads of a bake, each with its worker. */
#ifndef QG_CREW_H
#define QG_CREW_H

#include "bake/passes.h"

typedef struct qg_crew {
    qg_bake_options options; /* checked; `threads` is not 0, and `run_jobs` is not NULL */
    qg_arena memory;
    qg_worker *workers; /* one for each thread; a worker takes no memory until it has a task */
    uint32_t busiest;   /* the most workers that have run at once */
} qg_crew;

/* `options` may be NULL. Release the crew even if this fails. */
qg_status qg_crew_hire(qg_crew *crew, const qg_bake_options *options, qg_error *err);
void qg_crew_release(qg_crew *crew);

/* One item of work. It gets a worker with empty arenas, and reports a failure in its `error`. */
typedef qg_status qg_task(void *context, uint32_t item, qg_worker *w);

/* Does the items below `count`, starting them in order, and returns when all are done. If several
 * fail, the error is that of the first, so it does not depend on the threads. */
qg_status qg_crew_run(qg_crew *crew, qg_task *task, void *context, uint32_t count, qg_error *err);

/* The bytes that the workers hold, and giving them back. */
uint64_t qg_crew_held(const qg_crew *crew);
void qg_crew_rest(qg_crew *crew);

#endif
