/* links.c: runs the steps of the link stage for one tile. links.h describes them. */
#include "baker/link/long_moves.h"
#include "baker/link/oblique.h"
#include "baker/link/run_up.h"
#include "baker/link/screening.h"
#include "baker/link/seams.h"
#include "base/error.h"
#include "runtime/moves/traversal.h"

enum { RANKS_PER_CELL = 16 }; /* to which the order of the proposals is rounded */

/* What passes between the steps. */
typedef struct link_stage {
    const qg_link_context *context;
    const qg_tile *tile;
    const qg_input *input;
    qg_sweeper sweeper;
    qg_candidate_list candidates; /* of the current proposal */
    qg_thinner thinner;
    qg_status status;
    qg_error *err;
} link_stage;

/* Checks what the reviewer wrote in a draft, and copies it to the link. */
static qg_status relabel(qg_link *link, const qg_link_draft *draft, qg_error *err) {
    if (draft->move != link->kind && (draft->move < QG_MOVE_USER || draft->move >= QG_MOVE_COUNT))
        return QG_FAIL(err, QG_ERR_LINK,
                       "review_link: move is %u; need the link's own, or a user kind", draft->move);
    if (!(draft->cost >= 0 && isfinite(draft->cost)))
        return QG_FAIL(err, QG_ERR_LINK, "review_link: cost is %g; need finite and >= 0",
                       (double)draft->cost);
    if (draft->move == link->kind && draft->user_id == 0 && draft->cost == 0) return QG_OK;
    /* A link of the user's own kind has one track: with a wall, it is a climb. */
    if (draft->move != link->kind && !qg_link_is_climbed(link, link->kind))
        link->proven &= ~(uint32_t)QG_LINK_CLIMBS;
    link->proven |= QG_LINK_LABELLED;
    link->kind = (uint8_t)draft->move;
    link->user_id = draft->user_id;
    link->cost = draft->cost;
    return QG_OK;
}

/* Offers a link to the caller's `review_link`, which may relabel it, and returns whether it is
 * accepted. This comes before thinning, so a rejected link displaces no other. */
static bool review(link_stage *stage, qg_link *link) {
    if (!stage->input->review_link) return true;
    const qg_bake_config *config = stage->context->config;
    qg_crossing sides[2];
    for (int side = 0; side < 2; side++)
        qg_link_cross(link, link->kind, side, config->scale, &config->abilities, &sides[side]);
    qg_link_draft draft = {sizeof draft, link->kind, 0, 0, &sides[0], &sides[1]};
    if (stage->status != QG_OK || !stage->input->review_link(stage->input->user, &draft))
        return false;
    stage->status = relabel(link, &draft, stage->err);
    return stage->status == QG_OK;
}

/* Sweeps a proposal, and appends the links that its lanes make to the stage's candidates. */
static void sweep_and_merge(link_stage *stage, const qg_proposal *proposal) {
    if (!proposal->moves) return;
    qg_merge_lanes(stage->context, qg_sweep_proposal(&stage->sweeper, proposal), proposal,
                   &stage->candidates);
}

/* A run-up must not take a crossing from a character who could just make it without. Returns true
 * if the one in `roomy`, whose links are the candidates, made it much longer, or went downhill. */
static bool run_up_asks_more(const link_stage *stage, const qg_proposal *bare,
                             const qg_proposal *roomy) {
    const qg_link_context *context = stage->context;
    const double length = qg_proposal_length(roomy), added = length - qg_proposal_length(bare);
    if (stage->candidates.count == 0 || added < QG_EDGE_ERROR + QG_INSET) return false;
    if (length > qg_least_reach(context->config) && added > 2 * QG_EDGE_ERROR) return true;
    const int32_t lowest = qg_height_units(context, qg_fmin(bare->low.left.y, bare->low.right.y));
    for (uint32_t i = 0; i < stage->candidates.count; i++) {
        const qg_link *link = &stage->candidates.items[i].link;
        if (qg_max(link->from[0].y, link->from[1].y) < lowest - QG_HEIGHT_UNITS) return true;
    }
    return false;
}

/* In a narrow passage the body has less than a cell to spare, and a line between two corners of the
 * mesh may graze a wall. If such a line fails, a strip of this many cells around it is swept. */
#define PINCH_STRIP 1.0

static bool is_line_in_pinch(const qg_link_context *context, const qg_proposal *p) {
    return qg_proposal_width(p) == 0 &&
           (qg_is_pinched_near(context, p->high.left) || qg_is_pinched_near(context, p->low.left));
}

/* Gives a proposal its run-up, and sets the stage's candidates to its links. */
static void find_candidates(link_stage *stage, const qg_proposal *proposal) {
    const qg_link_context *context = stage->context;
    stage->candidates.count = 0;
    if (proposal->has_run_up) {
        sweep_and_merge(stage, proposal);
        return;
    }
    /* A move that follows an arc needs a run-up, and is swept with the roomy proposal. The tight
     * one is for named moves that start right at the wall, and for characters who cannot afford the
     * run-up. */
    qg_proposal roomy = *proposal, tight = *proposal;
    if (context->has_named_moves)
        roomy.moves = qg_moves_with_tracks(context, proposal->moves, QG_LINK_PARABOLA);
    tight.moves &= ~roomy.moves;
    if (roomy.moves) roomy = qg_with_run_up(context, roomy, true);
    sweep_and_merge(stage, &roomy);
    if (!context->has_named_moves && run_up_asks_more(stage, proposal, &roomy))
        tight.moves = proposal->moves;
    if (tight.moves) tight = qg_with_run_up(context, tight, false);
    sweep_and_merge(stage, &tight);
    if (stage->candidates.count == 0 && is_line_in_pinch(context, proposal)) {
        qg_proposal strip = qg_widened(*proposal, qg_sideways(proposal->normal), PINCH_STRIP / 2);
        strip = qg_with_run_up(context, strip, false);
        sweep_and_merge(stage, &strip);
    }
}

static void offer_candidates(link_stage *stage, bool is_known_needed) {
    for (uint32_t i = 0; i < stage->candidates.count; i++)
        if (review(stage, &stage->candidates.items[i].link))
            qg_thinner_offer(&stage->thinner, &stage->candidates.items[i], is_known_needed);
}

static bool take_long_move(void *user, const qg_proposal *proposal) {
    link_stage *stage = user;
    find_candidates(stage, proposal);
    offer_candidates(stage, true);
    return stage->candidates.count > 0;
}

static bool try_proposal(void *user, const qg_proposal *proposal) {
    link_stage *stage = user;
    qg_proposal screened = *proposal;
    /* A reviewer may give a link a label that no kept link has, so it must see them all. */
    screened.moves = qg_screen_proposal(&stage->thinner, proposal, !stage->input->review_link);
    if (!screened.moves) return false;
    find_candidates(stage, &screened);
    offer_candidates(stage, false);
    return stage->candidates.count > 0;
}

/* Drops the links that earlier tiles have too. A reviewer may have rejected theirs, so then none
 * is dropped. */
static void thin_across_seams(link_stage *stage, qg_open_edges *edges, uint32_t first_late) {
    if (stage->input->review_link) return;
    qg_proposal_list proposals = {0};
    qg_propose_across_seams(&stage->thinner, first_late, edges, stage->tile, &proposals);
    for (uint32_t i = 0; i < proposals.count; i++) {
        qg_proposal *proposal = &proposals.items[i];
        proposal->moves = qg_screen_proposal(&stage->thinner, proposal, false);
        find_candidates(stage, proposal);
        const bool is_earlier =
            qg_is_in_earlier_tile(stage->context, proposal->high.polygon, stage->tile);
        for (uint32_t k = 0; k < stage->candidates.count; k++)
            qg_thinner_yield_to(&stage->thinner, is_earlier ? 0 : first_late,
                                &stage->candidates.items[k]);
    }
}

/* Returns a proposal's place in the order of trial. Thinning favours the links that come first, so
 * the first are those that ask least of a character, cross squarely, are wide, and took their
 * direction from a long edge. Each term is in cells. */
static uint32_t rank_of(const qg_link_context *context, const qg_proposal *p) {
    const double left = qg_plan_distance(p->high.left, p->low.left),
                 right = qg_plan_distance(p->high.right, p->low.right);
    const double need = qg_fmin(left + fabs(p->high.left.y - p->low.left.y),
                                right + fabs(p->high.right.y - p->low.right.y));
    const double width = sqrt(qg_fmin(qg_plan_distance2(p->high.left, p->high.right),
                                      qg_plan_distance2(p->low.left, p->low.right)));
    const double merit = qg_fmin(width, 4 * context->detour) +
                         qg_fmin(p->edge_length, 2 * context->detour) - fabs(left - right);
    return qg_signed_rank(qg_round(qg_clamp((need - merit / 2) * RANKS_PER_CELL, -1e9, 1e9)));
}

/* Tries the proposals, best first, and empties the list. */
static void try_proposals(link_stage *stage, qg_proposal_list *proposals) {
    qg_arena *arena = stage->context->arena;
    uint64_t *order = QG_NEW(arena, uint64_t, proposals->count);
    for (uint32_t i = 0; order && i < proposals->count; i++)
        order[i] = qg_key(rank_of(stage->context, &proposals->items[i]), i);
    if (!order || !qg_sort(order, proposals->count, arena)) return;
    for (uint32_t i = 0; i < proposals->count && !arena->failed; i++)
        (void)try_proposal(stage, &proposals->items[qg_key_index(order[i])]);
    proposals->count = 0;
}

qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                        const qg_input *input, qg_link_list *out, qg_arena *arena,
                        qg_arena *scratch, qg_error *err) {
    const qg_bounds range = qg_cells_near_middle(window, qg_link_range_cells(config));
    const qg_link_context context =
        qg_link_context_make(window, qg_clearance_make(window, range, scratch), config, arena);
    if (arena->failed || scratch->failed) return QG_OUT_OF_MEMORY(err);
    link_stage stage = {.context = &context,
                        .tile = tile,
                        .input = input,
                        .sweeper = {.context = &context},
                        .thinner = qg_thinner_make(&context),
                        .err = err};
    qg_open_edges edges = qg_find_open_edges(&context, tile);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);

    /* Each round of proposals leaves out what the rounds before it have provided for. */
    qg_proposal_list proposals = {0};
    for (uint32_t i = 0; i < edges.count && !arena->failed; i++)
        if (edges.items[i].is_ours)
            qg_propose_from_edge(&context, &edges, &edges.items[i], &proposals);
    try_proposals(&stage, &proposals);
    /* The entries from here on are last resorts, which seams.h treats differently. */
    const uint32_t first_late = stage.thinner.entries.count;
    qg_propose_oblique(&stage.thinner, &edges, try_proposal, &stage);
    qg_propose_straight_out(&context, &edges, &proposals);
    try_proposals(&stage, &proposals);
    qg_thin_again(&stage.thinner);
    qg_propose_from_open_ground(&stage.thinner, tile, take_long_move, &stage);
    thin_across_seams(&stage, &edges, first_late);

    for (uint32_t i = 0; i < stage.thinner.entries.count; i++)
        if (stage.thinner.entries.items[i].is_kept)
            (void)QG_APPEND(arena, out, stage.thinner.entries.items[i].candidate.link);
    return arena->failed || scratch->failed ? QG_OUT_OF_MEMORY(err) : stage.status;
}
