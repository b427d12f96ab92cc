/* plan_budget.h: limits the searching that the followers of one query do in one tick. Work is
 * counted in steps of the search and not in time, so a game plays out alike on every machine.
 *
 * The game does not say when a tick begins. Instead each follower is stamped with the number of the
 * tick in which it last ran, and the next tick begins when one turns up with the present stamp.
 * This is a logical clock (Lamport 1978), so it also works for followers that move between queries.
 *
 * Followers are served round robin, in the order of the game's calls. When the budget runs out, the
 * next tick starts serving at the follower that was cut short, so none waits for more than a
 * round. */
#ifndef QG_AGENT_PLAN_BUDGET_H
#define QG_AGENT_PLAN_BUDGET_H

#include "runtime/query/query.h"

enum {
    QG_BASE_STEPS = 2000,      /* the default budget is this, */
    QG_STEPS_PER_FOLLOWER = 8, /* and this for each follower that ran in the last tick */
    QG_STEPS_PER_PLAN = 30     /* the charge for snapping a goal and copying a route */
};

/* Counts a follower's turn, and starts a new tick if it has had one already. `*stamp` is the
 * follower's. */
static inline void qg_budget_take_turn(qg_plan_budget *budget, uint64_t *stamp) {
    if (*stamp >= budget->tick) {
        const uint64_t usual = QG_BASE_STEPS + (uint64_t)QG_STEPS_PER_FOLLOWER * budget->turn;
        budget->tick = *stamp + 1;
        budget->left = budget->limit > 0 ? budget->limit : usual;
        budget->first_served = budget->first_refused;
        budget->first_refused = budget->turn = 0;
    }
    budget->turn++;
    *stamp = budget->tick;
}

/* Returns how many steps the follower whose turn it is may take. */
static inline uint32_t qg_budget_allowance(const qg_plan_budget *budget) {
    if (budget->limit == QG_NO_BUDGET) return UINT32_MAX;
    if (budget->turn < budget->first_served || budget->first_refused > 0) return 0;
    return budget->left < UINT32_MAX ? (uint32_t)budget->left : UINT32_MAX;
}

/* Charges for that follower's steps. If they were not enough, it is the first in the next tick. */
static inline void qg_budget_spend(qg_plan_budget *budget, uint64_t steps, bool was_enough) {
    budget->left -= steps < budget->left ? steps : budget->left;
    if (!was_enough && budget->first_refused == 0 && budget->turn >= budget->first_served)
        budget->first_refused = budget->turn;
}

#endif
