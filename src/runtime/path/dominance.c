/* dominance.c: which ways into a polygon are worth keeping?
 *
 * Of two ways in through one portal, one that costs no more at both of the portal's ends costs no
 * more anywhere between them. To win in the middle, the other would have to cross the first's way
 * to an end, and would then win at that end too. Two comparisons therefore keep the search exact.
 *
 * The argument fails only for a way that starts between those two, as one can after a link. Such a
 * way is also compared where it gains most. */
#include "runtime/path/search.h"

#define TIE 1e-7   /* cells: costs that differ by rounding alone */
#define SLIGHT 0.5 /* cells that one crossing must gain on another, to be kept too */

static bool same_spot(const qg_bend *a, const qg_bend *b) {
    return a->x == b->x && a->z == b->z;
}

/* Where `rival` gains most on `holder`: on the line from the holder's apex through its own. */
static bool holds_between(const qg_bend *bends, qg_funnel holder, qg_funnel rival, double rate,
                          double slack) {
    const qg_point from = qg_bend_point(&bends[holder.apex]);
    const qg_point through = qg_bend_point(&bends[rival.apex]);
    const qg_point left = qg_bend_point(&bends[rival.left]);
    const qg_point right = qg_bend_point(&bends[rival.right]);
    const double at_left = qg_turn(from, through, left), at_right = qg_turn(from, through, right);
    if (at_left <= 0 || at_right >= 0) return true;
    const qg_point p = qg_lerp(left, right, at_left / (at_left - at_right));
    return qg_funnel_cost(bends, holder, rate, p) <= qg_funnel_cost(bends, rival, rate, p) + slack;
}

/* Whether `holder` makes `rival` useless. They enter by the same portal. */
static bool beats(const qg_bend *bends, const qg_label *holder, const qg_label *rival, double rate,
                  double slack) {
    return bends[holder->funnel.left].cost <= bends[rival->funnel.left].cost + slack &&
           bends[holder->funnel.right].cost <= bends[rival->funnel.right].cost + slack &&
           (holder->landing == rival->landing ||
            holds_between(bends, holder->funnel, rival->funnel, rate, slack));
}

/* Whether `label` goes back out through a portal by which a far cheaper way came in. Without this,
 * two waves that meet behind an obstacle would each run back along the other's trail. */
static bool runs_upstream(qg_search *search, const qg_label *label, double rate) {
    const qg_bend *bends = search->bends.items;
    const qg_bend *left = &bends[label->funnel.left], *right = &bends[label->funnel.right];
    const qg_label *labels = search->labels.items;
    for (uint32_t i = search->visits[labels[label->parent].polygon].label; i != QG_NONE;
         i = labels[i].next) {
        const qg_bend *its_left = &bends[labels[i].funnel.left];
        const qg_bend *its_right = &bends[labels[i].funnel.right];
        if (same_spot(its_left, right) && same_spot(its_right, left) &&
            qg_fmax(its_left->cost, its_right->cost) <=
                qg_funnel_least_cost(bends, label->funnel, rate))
            return true;
    }
    return false;
}

bool qg_admit_entry(qg_search *search, const qg_label *label, double rate) {
    const qg_bend *bends = search->bends.items;
    uint32_t *link = &qg_visit_of(search, label->polygon)->label;
    if (*link == QG_NONE) return true;
    if (runs_upstream(search, label, rate)) return false;
    while (*link != QG_NONE) {
        qg_label *other = &search->labels.items[*link];
        if (same_spot(&bends[other->funnel.left], &bends[label->funnel.left]) &&
            same_spot(&bends[other->funnel.right], &bends[label->funnel.right])) {
            const double slack = other->landing == label->landing ? TIE : SLIGHT;
            if (beats(bends, other, label, rate, slack * rate)) return false;
            other->beaten = beats(bends, label, other, rate, 0);
        }
        if (other->beaten)
            *link = other->next;
        else
            link = &other->next;
    }
    return true;
}

bool qg_landing_pays(qg_search *search, uint32_t id, qg_point p, double cost) {
    const qg_label *labels = search->labels.items;
    const double rate = qg_rate_of(&search->rules, id);
    for (uint32_t i = qg_visit_of(search, id)->label; i != QG_NONE; i = labels[i].next)
        if (qg_funnel_cost(search->bends.items, labels[i].funnel, rate, p) <= cost + SLIGHT * rate)
            return false;
    return true;
}
