/* exact.c: a shortest walk bends only at the ends of portals, so it is a path in the graph whose
 * nodes are those ends and whose edges are clear lines of sight (Lozano-Perez and Wesley 1979). A*
 * searches that graph. What a node sees is found by clipping a view cone to portal after portal. */
#include "exact.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define NONE UINT32_MAX
#define EPSILON 1e-7 /* a point this near a line is on it */

typedef struct vector {
    double x, z;
} vector;

typedef enum node_kind { CORNER, TAKE_OFF, LANDING, END } node_kind;

typedef struct node {
    vector at;
    uint32_t polygon, next; /* the next node of the same polygon */
    node_kind kind;         /* a take-off's landing is the node after it */
    double jump_cost;
    double cost;
    bool jumped, done; /* its best way so far ends in a jump; it has been expanded */
} node;

typedef struct portal {
    vector a, b;
    uint32_t to, next;
    uint64_t last_sweep; /* the number of the last visibility sweep that passed it */
    uint32_t last_cone;  /* the newest cone that did so in that sweep */
} portal;

typedef struct polygon_record {
    uint32_t first_node, first_portal;
    uint64_t last_sweep; /* the number of the last visibility sweep that started in it */
    double rate;
} polygon_record;

/* The directions from `right` round to `left`, less than half a turn; or all of them. */
typedef struct cone {
    uint32_t polygon, behind;
    bool is_full_circle;
    vector right, left;
    uint32_t earlier; /* the one before it that passed the same portal, or NONE */
} cone;

typedef struct heap_entry {
    double estimate;
    uint32_t node;
} heap_entry;

struct exact_solver {
    polygon_record *polygons;
    portal *portals;
    node *nodes;
    uint32_t node_count;
    double least_rate;
    uint64_t sweep_count;
    vector goal;
    double limit;
    cone *cones;
    size_t cone_count, cone_capacity;
    heap_entry *heap;
    size_t heap_count, heap_capacity;
};

static void *resize(void *items, size_t count, size_t size) {
    void *resized = items ? realloc(items, (count + 1) * size) : calloc(count + 1, size);
    if (!resized) abort();
    return resized;
}

static vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.z - b.z};
}

static double cross(vector a, vector b) {
    return a.x * b.z - a.z * b.x;
}

static double length(vector a) {
    return sqrt(a.x * a.x + a.z * a.z);
}

static uint32_t add_node(exact_solver *s, exact_point p, node_kind kind) {
    polygon_record *r = &s->polygons[p.polygon];
    s->nodes[s->node_count] =
        (node){.at = {p.x, p.z}, .polygon = p.polygon, .next = r->first_node, .kind = kind};
    r->first_node = s->node_count;
    return s->node_count++;
}

static void add_corner(exact_solver *s, exact_point p) {
    for (uint32_t n = s->polygons[p.polygon].first_node; n != NONE; n = s->nodes[n].next)
        if (s->nodes[n].at.x == p.x && s->nodes[n].at.z == p.z) return;
    add_node(s, p, CORNER);
}

exact_solver *exact_create(const exact_mesh *mesh) {
    exact_solver *s = resize(NULL, 1, sizeof *s);
    *s = (exact_solver){.least_rate = HUGE_VAL};
    s->polygons = resize(NULL, mesh->polygon_count, sizeof(polygon_record));
    s->portals = resize(NULL, mesh->portal_count, sizeof(portal));
    s->nodes = resize(NULL, 2 * (mesh->portal_count + mesh->jump_count + 1), sizeof(node));
    for (uint32_t p = 0; p < mesh->polygon_count; p++) {
        s->polygons[p] = (polygon_record){NONE, NONE, 0, mesh->rates ? mesh->rates[p] : 1};
        s->least_rate = fmin(s->least_rate, s->polygons[p].rate);
    }
    for (uint32_t i = 0; i < mesh->portal_count; i++) {
        const exact_portal p = mesh->portals[i];
        if (p.from >= mesh->polygon_count || p.to >= mesh->polygon_count) abort();
        s->portals[i] =
            (portal){{p.ax, p.az}, {p.bx, p.bz}, p.to, s->polygons[p.from].first_portal, 0, NONE};
        s->polygons[p.from].first_portal = i;
        add_corner(s, (exact_point){p.from, p.ax, p.az});
        add_corner(s, (exact_point){p.from, p.bx, p.bz});
    }
    for (size_t i = 0; i < mesh->jump_count; i++) {
        const exact_jump j = mesh->jumps[i];
        if (j.from.polygon >= mesh->polygon_count || j.to.polygon >= mesh->polygon_count) abort();
        const double span = length((vector){j.to.x - j.from.x, j.to.z - j.from.z});
        s->nodes[add_node(s, j.from, TAKE_OFF)].jump_cost = j.cost;
        add_node(s, j.to, LANDING);
        if (span > EPSILON) s->least_rate = fmin(s->least_rate, j.cost / span);
    }
    return s;
}

void exact_destroy(exact_solver *solver) {
    if (!solver) return;
    free(solver->polygons);
    free(solver->portals);
    free(solver->nodes);
    free(solver->cones);
    free(solver->heap);
    free(solver);
}

static void push(exact_solver *s, heap_entry e) {
    if (s->heap_count == s->heap_capacity) {
        s->heap_capacity = 2 * s->heap_capacity + 64;
        s->heap = resize(s->heap, s->heap_capacity, sizeof(heap_entry));
    }
    size_t at = s->heap_count++;
    for (; at > 0 && e.estimate < s->heap[(at - 1) / 2].estimate; at = (at - 1) / 2)
        s->heap[at] = s->heap[(at - 1) / 2];
    s->heap[at] = e;
}

static uint32_t pop(exact_solver *s) {
    const heap_entry first = s->heap[0], last = s->heap[--s->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < s->heap_count; child = 2 * at + 1) {
        if (s->heap[child + 1].estimate < s->heap[child].estimate) child++;
        if (last.estimate <= s->heap[child].estimate) break;
        s->heap[at] = s->heap[child];
        at = child;
    }
    s->heap[at] = last;
    return first.node;
}

static void relax(exact_solver *s, uint32_t index, double cost, bool jumped) {
    node *n = &s->nodes[index];
    if (n->done || cost >= n->cost) return;
    const double estimate = cost + s->least_rate * length(minus(s->goal, n->at));
    if (estimate > s->limit) return;
    n->cost = cost;
    n->jumped = jumped;
    if (jumped || n->kind != LANDING) push(s, (heap_entry){estimate, index});
}

static void add_cone(exact_solver *s, cone c) {
    if (c.is_full_circle) {
        if (s->polygons[c.polygon].last_sweep == s->sweep_count) return;
        s->polygons[c.polygon].last_sweep = s->sweep_count;
    }
    if (s->cone_count == s->cone_capacity) {
        s->cone_capacity = 2 * s->cone_capacity + 64;
        s->cones = resize(s->cones, s->cone_capacity, sizeof(cone));
    }
    s->cones[s->cone_count++] = c;
}

static bool is_in(const cone *c, vector v) {
    const double slack = EPSILON * (fabs(v.x) + fabs(v.z));
    return c->is_full_circle || (cross(c->right, v) >= -slack && cross(v, c->left) >= -slack);
}

/* Narrows a cone to one portal. An eye on the portal itself sees all of the next polygon. */
static void clip_cone_to_portal(exact_solver *s, vector eye, const cone *c, portal *d) {
    vector a = minus(d->a, eye), b = minus(d->b, eye);
    const double width = length(minus(b, a)), turn = cross(a, b);
    if (fabs(turn) <= 1000 * EPSILON * width && c->is_full_circle &&
        length(a) + length(b) <= width + 2000 * EPSILON) {
        add_cone(s, (cone){.polygon = d->to, .behind = NONE, .is_full_circle = true});
        return;
    }
    if (fabs(turn) <= EPSILON * width) return;
    cone next = {d->to, c->polygon, false, turn > 0 ? a : b, turn > 0 ? b : a, NONE};
    if (!c->is_full_circle) {
        if (cross(next.right, c->right) > 0) next.right = c->right;
        if (cross(c->left, next.left) > 0) next.left = c->left;
        if (cross(next.right, next.left) <= 0 || !is_in(c, next.right) || !is_in(c, next.left))
            return;
    }
    /* Where portals overlap, there are many ways to the same view, and some go round in circles. So
     * a cone is dropped if it lies within one that has passed this portal already. */
    if (d->last_sweep == s->sweep_count) next.earlier = d->last_cone;
    for (uint32_t i = next.earlier; i != NONE; i = s->cones[i].earlier)
        if (cross(s->cones[i].right, next.right) >= 0 && cross(next.left, s->cones[i].left) >= 0)
            return;
    d->last_sweep = s->sweep_count;
    d->last_cone = (uint32_t)s->cone_count;
    add_cone(s, next);
}

/* Relaxes every node that can be seen from one. */
static void relax_visible_nodes(exact_solver *s, const node *eye) {
    const double rate = s->polygons[eye->polygon].rate;
    s->sweep_count++;
    s->cone_count = 0;
    add_cone(s, (cone){.polygon = eye->polygon, .behind = NONE, .is_full_circle = true});
    for (size_t i = 0; i < s->cone_count; i++) {
        const cone c = s->cones[i];
        for (uint32_t n = s->polygons[c.polygon].first_node; n != NONE; n = s->nodes[n].next) {
            const vector v = minus(s->nodes[n].at, eye->at);
            if (s->nodes[n].done || !is_in(&c, v)) continue;
            /* The same corner, as a neighbour knows it, would see nothing new. */
            if (c.is_full_circle && v.x == 0 && v.z == 0 && s->nodes[n].kind == CORNER)
                s->nodes[n].done = true;
            relax(s, n, eye->cost + rate * length(v), false);
        }
        for (uint32_t d = s->polygons[c.polygon].first_portal; d != NONE; d = s->portals[d].next)
            if (s->portals[d].to != c.behind) clip_cone_to_portal(s, eye->at, &c, &s->portals[d]);
    }
}

static void remove_last_node(exact_solver *s) {
    const node *last = &s->nodes[--s->node_count];
    s->polygons[last->polygon].first_node = last->next;
}

double exact_cost(exact_solver *solver, exact_point start, exact_point goal, double limit) {
    exact_solver *s = solver;
    const uint32_t first = add_node(s, start, END), last = add_node(s, goal, END);
    for (uint32_t n = 0; n < s->node_count; n++) {
        s->nodes[n].cost = HUGE_VAL;
        s->nodes[n].done = false;
    }
    s->goal = s->nodes[last].at;
    s->limit = limit;
    s->heap_count = 0;
    relax(s, first, 0, false);
    while (s->heap_count > 0 && !s->nodes[last].done) {
        const uint32_t index = pop(s);
        node *n = &s->nodes[index];
        if (n->done) continue;
        n->done = true;
        if (n->kind == TAKE_OFF)
            relax(s, index + 1, n->cost + n->jump_cost, true);
        else if (index != last && (n->kind != LANDING || n->jumped))
            relax_visible_nodes(s, n); /* a landing that is cheaper to walk to is of no use */
    }
    const double cost = s->nodes[last].cost;
    remove_last_node(s);
    remove_last_node(s);
    return cost;
}
