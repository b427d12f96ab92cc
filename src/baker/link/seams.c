/* seams.c: finds the kept links that are near an earlier tile, the edges of that tile which are
 * near those, and the proposals of those edges which pass both ends of such a link. */
#include "baker/link/seams.h"

#include "baker/link/run_up.h"

#define SAME_WAY2 0.7 /* the least squared cosine between a link and a proposal for its twin */

/* The middle track of a link. */
typedef struct link_ends {
    qg_point from, to;
} link_ends;

typedef QG_LIST(link_ends) ends_list;

bool qg_is_in_earlier_tile(const qg_link_context *context, uint32_t polygon, const qg_tile *tile) {
    const qg_tile *other = qg_instance_of(context->map, polygon)->tile;
    return other->z < tile->z || (other->z == tile->z && other->x < tile->x);
}

static bool is_near_segment(qg_point p, qg_point a, qg_point b, double distance) {
    if (p.x + distance < qg_fmin(a.x, b.x) || p.x - distance > qg_fmax(a.x, b.x) ||
        p.z + distance < qg_fmin(a.z, b.z) || p.z - distance > qg_fmax(a.z, b.z))
        return false;
    const qg_point nearest = qg_lerp(a, b, qg_nearest_fraction(a, b, p));
    return qg_plan_distance2(p, nearest) <= distance * distance &&
           fabs(p.y - nearest.y) <= distance;
}

/* True if a proposal runs the way that a link does, and no farther than a radius to its side. */
static bool runs_beside(const qg_proposal *p, qg_point high, qg_point low, double radius) {
    const qg_point aside = qg_sideways(p->normal);
    const double left = qg_distance_ahead(high, aside, p->high.left),
                 right = qg_distance_ahead(high, aside, p->high.right),
                 ahead = qg_distance_ahead(high, p->normal, low);
    return qg_fmin(left, right) <= radius && qg_fmax(left, right) >= -radius && ahead > 0 &&
           ahead * ahead > SAME_WAY2 * qg_plan_distance2(high, low);
}

static bool joins(const qg_proposal *p, qg_point high, qg_point low, double radius, double near) {
    return runs_beside(p, high, low, radius) &&
           is_near_segment(high, p->high.left, p->high.right, near) &&
           is_near_segment(low, p->low.left, p->low.right, near);
}

static bool may_give_twin(const qg_proposal *p, const ends_list *links, double radius,
                          double near) {
    for (uint32_t i = 0; i < links->count; i++)
        if (joins(p, links->items[i].from, links->items[i].to, radius, near)) return true;
    return false;
}

/* Lists the links that have an end near an edge, which is higher than their other end or nearly as
 * high. Each is listed from that end. */
static void list_links_from(const qg_link_context *context, const qg_open_edge *edge,
                            const ends_list *links, double near, ends_list *out) {
    const double step = context->config->abilities.step;
    out->count = 0;
    for (const link_ends *l = links->items, *end = l + links->count; l != end; l++) {
        if (l->from.y + step >= l->to.y && is_near_segment(l->from, edge->a, edge->b, near))
            (void)QG_APPEND(context->arena, out, *l);
        if (l->to.y + step >= l->from.y && is_near_segment(l->to, edge->a, edge->b, near))
            (void)QG_APPEND(context->arena, out, (link_ends){l->to, l->from});
    }
}

/* Leaves an edge only those partners at which one of the links from it ends. */
static void narrow_partners(qg_open_edges *edges, qg_open_edge *edge, const ends_list *links,
                            double near) {
    uint32_t *partners = edges->partners.items, count = edge->first_partner;
    for (uint32_t k = count; k < edge->end_partner; k++) {
        const qg_open_edge *low = &edges->items[partners[k]];
        uint32_t i = 0;
        while (i < links->count && !is_near_segment(links->items[i].to, low->a, low->b, near)) i++;
        if (i < links->count) partners[count++] = partners[k];
    }
    edges->partners.count = edge->end_partner = count;
}

/* True if a point is within `distance` of a side of the tile. The far sides may be left out. */
static bool is_near_seam(const qg_tile *tile, qg_point p, double distance, bool with_far_sides) {
    const qg_point origin = qg_tile_point(tile, 0, 0);
    const double x = p.x - origin.x, z = p.z - origin.z;
    return qg_fmin(x, z) < distance || (with_far_sides && qg_fmax(x, z) > QG_TILE_CELLS - distance);
}

/* True if a kept link is narrow and near a seam, so that another tile may have a twin of it. */
static bool may_have_twin(const qg_link_context *context, const qg_thinning_entry *e, link_ends l,
                          const qg_tile *tile, double near, bool is_late) {
    if (!e->is_kept || e->width > context->detour) return false;
    /* No edge proposes a long move that goes much farther than the near reach. */
    const uint32_t row = qg_row_of(context, e->candidate.link.kind);
    if (row < context->move_count && context->long_moves & qg_both_ways(row) &&
        e->length > qg_near_reach(context) + 2 * near)
        return false;
    return is_near_seam(tile, l.from, near, is_late) || is_near_seam(tile, l.to, near, is_late);
}

void qg_propose_across_seams(const qg_thinner *thinner, uint32_t first_late, qg_open_edges *edges,
                             const qg_tile *tile, qg_proposal_list *out) {
    const qg_link_context *context = thinner->context;
    /* A twin's end is within a radius of ours, and may be a run-up away from its edge. */
    const double near = context->config->radius + qg_longest_run_up(context);
    ends_list all = {0}, late = {0}, from_edge = {0};
    for (uint32_t i = 0; i < thinner->entries.count; i++) {
        const qg_thinning_entry *e = &thinner->entries.items[i];
        const link_ends l = {e->start, e->end};
        if (!may_have_twin(context, e, l, tile, near, i >= first_late)) continue;
        (void)QG_APPEND(context->arena, &all, l);
        if (i >= first_late) (void)QG_APPEND(context->arena, &late, l);
    }
    for (uint32_t i = 0; i < edges->count && all.count > 0 && !context->arena->failed; i++) {
        qg_open_edge *edge = &edges->items[i];
        if (edge->is_ours) continue;
        const bool is_earlier = qg_is_in_earlier_tile(context, edge->polygon, tile);
        const ends_list *links = is_earlier ? &all : &late;
        if (links->count > 0) list_links_from(context, edge, links, near, &from_edge);
        if (links->count == 0 || from_edge.count == 0) continue;
        uint32_t count = out->count;
        qg_list_partners(context, edges, i);
        narrow_partners(edges, edge, &from_edge, near);
        qg_propose_from_edge(context, edges, edge, out);
        for (uint32_t k = count; k < out->count; k++)
            if (may_give_twin(&out->items[k], &from_edge, context->config->radius, near))
                out->items[count++] = out->items[k];
        out->count = count;
    }
}
