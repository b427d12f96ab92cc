/* review.c: offers each proven link to the caller's `review_link` callback, which may reject it,
 * or give it another kind, an id or a cost. This comes before thinning, so a rejected link
 * displaces no other. */
#include "baker/link/finder.h"
#include "base/error.h"
#include "runtime/moves/traversal.h"

static qg_status relabel(qg_link *link, const qg_link_draft *draft, qg_error *err) {
    if (draft->move != link->kind && (draft->move < QG_MOVE_USER || draft->move >= QG_MOVE_COUNT))
        return QG_FAIL(err, QG_ERR_LINK,
                       "review_link: move is %u; need the link's own, or a user kind", draft->move);
    if (!(draft->cost >= 0 && isfinite(draft->cost)))
        return QG_FAIL(err, QG_ERR_LINK, "review_link: cost is %g; need finite and >= 0",
                       (double)draft->cost);
    if (draft->move == link->kind && draft->user_id == 0 && draft->cost == 0) return QG_OK;
    /* A link of the user's own kind has one track: with a wall, it is a climb. */
    if (draft->move != link->kind && !qg_is_climb(link->kind)) link->proven &= QG_LINK_PARABOLA;
    link->proven |= QG_LINK_LABELLED;
    link->kind = (uint8_t)draft->move;
    link->user_id = draft->user_id;
    link->cost = draft->cost;
    return QG_OK;
}

qg_status qg_review_candidates(qg_link_finder *f, const qg_input *input, qg_error *err) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->candidates.count; i++) {
        qg_link_candidate candidate = f->candidates.items[i];
        qg_crossing sides[2];
        for (int side = 0; side < 2; side++)
            qg_link_cross(&candidate.link, candidate.link.kind, side, f->config->scale,
                          &f->config->abilities, &sides[side]);
        qg_link_draft draft = {sizeof draft, candidate.link.kind, 0, 0, &sides[0], &sides[1]};
        if (!input->review_link(input->user, &draft)) continue;
        const qg_status status = relabel(&candidate.link, &draft, err);
        if (status != QG_OK) return status;
        f->candidates.items[kept++] = candidate;
    }
    f->candidates.count = kept;
    return QG_OK;
}
