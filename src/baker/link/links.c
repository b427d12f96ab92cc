/* links.c: runs the steps of the link stage for one tile. links.h describes them. */
#include "baker/link/long_moves.h"
#include "base/error.h"
#include "runtime/moves/traversal.h"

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

/* A seam can cut a narrow crossing, such as a hatch, into two slivers that do the same. Returns
 * true if a link is a sliver at this tile's least x or z, and the same move is clear just beyond.
 * The tile there then has a link for both. `own` is the end on the edge that made the proposal. */
static bool is_left_to_neighbour(link_stage *stage, const qg_link *link, qg_point own) {
    const qg_link_context *context = stage->context;
    const qg_scale scale = context->config->scale;
    const qg_point origin = qg_tile_point(stage->tile, 0, 0);
    const qg_point ends[2] = {qg_link_end(link->from, scale, 0.5),
                              qg_link_end(link->to, scale, 0.5)};
    const int own_end = qg_plan_distance2(ends[1], own) < qg_plan_distance2(ends[0], own);
    const qg_point at = ends[own_end];
    const double inside[2] = {at.x - origin.x, at.z - origin.z},
                 nearest = qg_fmin(inside[0], inside[1]);
    if (nearest < 0 || nearest > context->config->radius ||
        qg_plan_distance2(ends[0], ends[1]) == 0)
        return false;
    const qg_point forward = qg_direction(ends[0], ends[1]), aside = {forward.z, 0, -forward.x};
    const double toward = inside[0] < inside[1] ? aside.x : aside.z,
                 width = qg_plan_distance(qg_link_end(link->from, scale, 0),
                                          qg_link_end(link->from, scale, 1));
    if (fabs(toward) < 0.5 || width > 2 * context->config->radius || nearest > width / 2 + 0.5)
        return false;
    qg_surface_point beyond[2];
    for (int i = 0; i < 2; i++) {
        beyond[i] = qg_find_surface_point(
            context, qg_moved(ends[i], aside, -(nearest + 3 * QG_INSET) / toward),
            context->height / 2, QG_NONE);
        /* The other end may be at a corner of its floor, from which it cannot move aside. */
        if (beyond[i].polygon == QG_NONE && i != own_end)
            beyond[i] = qg_find_surface_point(context, ends[i], context->height / 2, QG_NONE);
        if (beyond[i].polygon == QG_NONE) return false;
    }
    qg_link twin;
    return qg_sweep_move(&stage->sweeper, qg_row_of(context, link->kind), beyond[0], beyond[1],
                         &twin) &&
           twin.kind == link->kind && !(link->proven & ~twin.proven & QG_LINK_WALL);
}

/* Sweeps a proposal, merges its lanes and offers the links for thinning. Returns how many. */
static uint32_t make_links(link_stage *stage, const qg_proposal *proposal, bool is_known_needed) {
    stage->candidates.count = 0;
    if (!proposal->moves) return 0;
    qg_merge_lanes(stage->context, qg_sweep_proposal(&stage->sweeper, proposal), proposal,
                   &stage->candidates);
    for (uint32_t i = 0; i < stage->candidates.count; i++)
        if ((is_known_needed ||
             !is_left_to_neighbour(stage, &stage->candidates.items[i].link, proposal->high.left)) &&
            review(stage, &stage->candidates.items[i].link))
            qg_thinner_offer(&stage->thinner, &stage->candidates.items[i], is_known_needed);
    return stage->candidates.count;
}

static void take_long_move(void *stage, const qg_proposal *proposal) {
    (void)make_links(stage, proposal, true);
}

static void try_proposal(link_stage *stage, qg_proposal proposal) {
    const qg_link_context *context = stage->context;
    if (qg_can_walk_round(context, &proposal)) return;
    /* A reviewer may give a link a label that no kept link has, so it must see them all. */
    if (!stage->input->review_link)
        proposal.moves = qg_moves_still_needed(&stage->thinner, &proposal);
    if (!proposal.moves) return;
    if (proposal.has_run_up) {
        (void)make_links(stage, &proposal, false);
        return;
    }
    /* Named moves that follow no arc start right at the wall. */
    qg_proposal roomy = proposal, tight = proposal;
    if (context->has_named_moves)
        roomy.moves = qg_moves_with_tracks(context, proposal.moves, QG_LINK_PARABOLA);
    tight.moves &= ~roomy.moves;
    if (roomy.moves) roomy = qg_with_run_up(context, roomy, true);
    const uint32_t found = make_links(stage, &roomy, false);
    /* A run-up must not take a crossing from a character whose leap is too short for it. */
    const double length = qg_proposal_length(&roomy);
    if (!context->has_named_moves && found > 0 && length > qg_least_reach(context->config) &&
        length > qg_proposal_length(&proposal) + 2 * QG_EDGE_ERROR)
        tight.moves = proposal.moves;
    if (!tight.moves) return;
    tight = qg_with_run_up(context, tight, false);
    (void)make_links(stage, &tight, false);
}

/* First come proposals that ask least, are wide, and run along a true normal. */
static uint32_t rank_of(const qg_link_context *context, const qg_proposal *p) {
    const double need = qg_fmin(
        qg_plan_distance(p->high.left, p->low.left) + fabs(p->high.left.y - p->low.left.y),
        qg_plan_distance(p->high.right, p->low.right) + fabs(p->high.right.y - p->low.right.y));
    const double merit = qg_fmin(qg_proposal_width(p), 4 * context->detour) / 2 +
                         qg_fmin(p->edge_length, 2 * context->detour) / 2;
    return qg_signed_rank(qg_round(qg_clamp((need - merit) * 16, -1e9, 1e9)));
}

/* Tries the proposals, best first, and empties the list. */
static void try_proposals(link_stage *stage, qg_proposal_list *proposals) {
    qg_arena *arena = stage->context->arena;
    uint64_t *order = QG_NEW(arena, uint64_t, proposals->count);
    for (uint32_t i = 0; order && i < proposals->count; i++)
        order[i] = qg_key(rank_of(stage->context, &proposals->items[i]), i);
    if (!order || !qg_sort(order, proposals->count, arena)) return;
    for (uint32_t i = 0; i < proposals->count && !arena->failed; i++)
        try_proposal(stage, proposals->items[qg_key_index(order[i])]);
    proposals->count = 0;
}

qg_status qg_links_find(const qg_window *window, const qg_tile *tile, const qg_bake_config *config,
                        const qg_input *input, qg_link_list *out, qg_arena *arena, qg_error *err) {
    const qg_link_context context = qg_link_context_make(window, config, arena);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);
    link_stage stage = {.context = &context,
                        .tile = tile,
                        .input = input,
                        .sweeper = {.context = &context},
                        .thinner = qg_thinner_make(&context),
                        .err = err};
    const qg_open_edges edges = qg_find_open_edges(&context, tile);
    if (arena->failed) return QG_OUT_OF_MEMORY(err);

    /* Each round of proposals leaves out what the rounds before it have provided for. */
    qg_proposal_list proposals = {0};
    qg_propose_from_edges(&context, &edges, &proposals);
    try_proposals(&stage, &proposals);
    if (qg_sort_distinct(&stage.thinner.joined, arena))
        qg_propose_oblique(&context, &edges, &stage.thinner.joined, &proposals);
    qg_propose_straight_out(&context, &edges, &proposals);
    try_proposals(&stage, &proposals);
    qg_thin_again(&stage.thinner);
    qg_propose_from_open_ground(&stage.thinner, tile, take_long_move, &stage);

    for (uint32_t i = 0; i < stage.thinner.entries.count; i++)
        if (stage.thinner.entries.items[i].is_kept)
            (void)QG_APPEND(arena, out, stage.thinner.entries.items[i].candidate.link);
    return arena->failed ? QG_OUT_OF_MEMORY(err) : stage.status;
}
