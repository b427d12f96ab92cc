/* Baking: triangles in, a navigation mesh with its links out. */
#ifndef QINGGONG_BAKE_H
#define QINGGONG_BAKE_H

#include "frame.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Bits of qg_surface.rules. */
enum {
    QG_RULE_NOT_WALKABLE = 1, /* no mesh here; the mesh keeps the radius away, as from a wall */
    QG_RULE_NO_CLIMB = 2,     /* triangles only: this wall gives no hold */
    QG_RULE_NO_TAKE_OFF = 4,  /* no automatic link starts here */
    QG_RULE_NO_LANDING = 8,   /* no automatic link ends here */
    QG_RULE_NO_LINKS =
        16, /* volumes only: no automatic link starts in, ends in or passes through */
    QG_RULE_KEEP_AREA = 32, /* volumes only: leave the floor's area type as it is */
    /* Triangles only: either side can be floor, and the face is no evidence that floor is sealed
     * in a solid. It is QG_TWO_SIDED for one surface. Since 1.1. */
    QG_RULE_TWO_SIDED = 64
};

/** What a triangle is made of, or what a volume makes of the floor in it. This struct never
 *  grows. */
typedef struct qg_surface {
    uint8_t area;   /* 0 to QG_AREA_COUNT - 1; a query gives each area type a cost */
    uint8_t rules;  /* QG_RULE_NOT_WALKABLE and the like */
    uint16_t flags; /* yours; a polygon has those of its triangles and of all its volumes */
} qg_surface;

/** An upright convex prism that marks the floor in it: a lake, a door. It marks every cell that it
 *  touches. Where volumes overlap, a polygon reports the area type and the id of the later one.
 *  The area type belongs only to the floor, but the id and the flags belong to the whole space:
 *  while they are switched off or forbidden, no part of a body enters it, on foot or on a link.
 *  Its size travels in qg_input.volume_size. */
typedef struct qg_volume {
    const float *outline;  /* x, z of each corner, in metres; convex, in either direction */
    uint32_t corner_count; /* 3 to 64 */
    float bottom, top;     /* metres */
    qg_surface surface;
    uint32_t user_id;  /* its polygons carry this id; 0 is none */
    uint32_t reserved; /* 0 */
} qg_volume;
#define QG_VOLUME_INIT                                                                             \
    { 0, 0, 0, 0, {0, 0, 0}, 0, 0 }

/** An automatic link that a bake has proven, offered for review. */
typedef struct qg_link_draft {
    uint32_t struct_size;
    qg_move move;     /* may be changed to one of your own, which keeps the track */
    uint32_t user_id; /* 0; may be set, to switch the link or to know it on a path */
    float cost;       /* 0; may be set: metres of walking, on top of its kind's cost */
    const qg_crossing *left, *right; /* the tracks along its two sides */
} qg_link_draft;

/** Returns false to reject a link, and may relabel it. It is asked before links are thinned, so
 *  another can take a rejected one's place; it can be asked about one link twice, and from several
 *  threads at once. Give the same answer each time, and the bake stays repeatable. */
typedef bool qg_link_reviewer(void *user, qg_link_draft *link);

/** A part of the world in plan view, in metres. This struct never grows. */
typedef struct qg_rectangle {
    float low_x, low_z, high_x, high_z;
} qg_rectangle;

/** Where a qg_triangle_reader puts one tile's triangles. It lasts only as long as the call that it
 * is passed to. */
typedef struct qg_basket qg_basket;

/** Gives a bake, by qg_basket_add(), at least the triangles that touch `box`, at any height. It is
 *  called from several threads at once, and can be asked for one box more than once; the level must
 *  not change meanwhile. Return false to fail the bake with QG_ERR_IO. */
typedef bool qg_triangle_reader(void *user, qg_rectangle box, qg_basket *basket);

/** Copies whichever of these triangles the basket's tile needs. The arrays are laid out as in
 *  qg_input, and `triangle_surfaces` may be NULL. Call it any number of times, from one thread at a
 *  time. False if a triangle is malformed or memory has run out: the bake will say which. */
QG_API bool qg_basket_add(qg_basket *basket, const float *vertices, size_t vertex_count,
                          const uint32_t *triangles, size_t triangle_count,
                          const uint8_t *triangle_surfaces);

/** A level. It needs some geometry, of any kinds; all else may be left as QG_INPUT_INIT has it. */
typedef struct qg_input {
    uint32_t struct_size;
    uint16_t volume_size, link_size; /* bytes of one array entry; QG_INPUT_INIT sets them */
    const float *vertices;           /* x, y, z of each vertex */
    size_t vertex_count;
    const uint32_t *triangles; /* three vertex indices each */
    size_t triangle_count;
    const uint8_t *triangle_surfaces; /* an index into `surfaces` for each triangle, or NULL */
    const qg_surface *surfaces;       /* where two lie in one plane, the later entry wins */
    size_t surface_count;             /* at most 256 */
    const qg_volume *volumes;
    size_t volume_count;
    const qg_hand_link *links;
    size_t link_count;
    const qg_vec3 *seeds; /* if any: keep only what can be reached from these, links included */
    size_t seed_count;
    qg_link_reviewer *review_link; /* or NULL */
    void *user;                    /* passed to review_link and read_triangles */
    /* Other kinds of geometry, from terrain.h. The entries of one array have one struct_size. */
    const struct qg_heightmap *heightmaps;
    size_t heightmap_count;
    const struct qg_voxels *voxels;
    size_t voxels_count;
    const struct qg_obstacle *obstacles;
    size_t obstacle_count;
    /* Triangles on demand, for a level that is too large to hold. Every tile that an extent touches
     * is asked for, so all the triangles must lie within the extents. One that is given, and
     * reaches a tile that is not asked for, fails the bake with QG_ERR_INPUT. */
    qg_triangle_reader *read_triangles; /* or NULL */
    const qg_rectangle *extents;
    size_t extent_count;
    /* Your number for what review_link does; change it when that changes. An update (pipeline.h)
     * keeps no reviewed links if it is 0. */
    size_t review_edition;
    /* The engine's coordinates, in which all of the above is given; NULL for the mesh's own.
     * Outlines and heightmaps then lie along the engine's two level axes, in order. It cannot be
     * used with voxels or read_triangles. A reviewer sees the mesh's frame. Since 1.1. */
    const qg_frame *frame;
} qg_input;
#define QG_INPUT_INIT                                                                              \
    {                                                                                              \
        sizeof(qg_input), sizeof(qg_volume), sizeof(qg_hand_link), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,   \
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0                                         \
    }

/** The stages of a bake, in order. */
typedef uint32_t qg_stage;
enum {
    QG_STAGE_BIN = 0,       /* snap vertices, and sort triangles into tiles */
    QG_STAGE_RASTERIZE = 1, /* triangles to solid spans */
    QG_STAGE_FLOOR = 2,     /* neighbours, walls, ledges and erosion */
    QG_STAGE_CHAMBERS = 3,  /* enclosures: roofed air, for sealing */
    QG_STAGE_REGIONS = 4,
    QG_STAGE_CONTOURS = 5,
    QG_STAGE_POLYGONS = 6,
    QG_STAGE_HEIGHTS = 7,
    QG_STAGE_LINKS = 8,
    QG_STAGE_WORLD = 9, /* join tiles, seal, prune and find what connects */
    QG_STAGE_COUNT = 10
};

/** "bin", "rasterize" and so on; NULL for a number that is no stage. Static storage. */
QG_API const char *qg_stage_name(qg_stage stage);

/** What a bake cost. */
typedef struct qg_bake_report {
    uint32_t struct_size;
    uint32_t threads;    /* how many were used */
    double total_ms;     /* wall time, from triangles in memory to a mesh ready for queries */
    double stage_ms[16]; /* by qg_stage, summed over the threads */
    char kernel[16];     /* the vector code that ran: "plain", "sse2", "avx2", "neon" or "wasm" */
    uint64_t peak_bytes; /* about the most memory held at once, with the mesh, without the input */
    uint64_t columns;    /* cells, in plan view, that hold geometry */
} qg_bake_report;
#define QG_BAKE_REPORT_INIT                                                                        \
    { sizeof(qg_bake_report), 0, 0, {0}, {0}, 0, 0 }

/** How far a bake has come. */
typedef struct qg_progress {
    uint32_t struct_size;
    float fraction;         /* 0 to 1; it never falls */
    double seconds_elapsed; /* wall time */
    double seconds_left;    /* an estimate from the pace so far; -1 until there is one */
} qg_progress;

/** Told of a bake's progress after every few tiles, on the thread that called the bake, while no
 *  other is at work. Return false to stop the bake with QG_ERR_CANCELLED. */
typedef bool qg_progress_watcher(void *user, const qg_progress *progress);

/** Bits of qg_bake_options.flags. */
enum {
    QG_BAKE_PLAIN = 1,   /* use no vector instructions */
    QG_BAKE_VALIDATE = 2 /* prove each stage's invariants as it ends; slow; fails with QG_ERR_BUG */
};

/** How to run a bake. Nothing here changes a byte of the mesh. */
typedef struct qg_bake_options {
    uint32_t struct_size;
    uint32_t threads;              /* 0: one for each core; at most 256 */
    const qg_allocator *allocator; /* NULL: malloc and free */
    qg_run_jobs *run_jobs;         /* NULL: the library starts its own threads */
    void *user;                    /* passed to run_jobs */
    qg_progress_watcher *watch;    /* or NULL */
    void *watch_user;              /* passed to watch */
    qg_bake_report *report;        /* if not NULL, filled on success */
    uint64_t flags;                /* QG_BAKE_PLAIN, QG_BAKE_VALIDATE */
} qg_bake_options;
#define QG_BAKE_OPTIONS_INIT                                                                       \
    { sizeof(qg_bake_options), 0, 0, 0, 0, 0, 0, 0, 0 }

/** Bakes a navigation mesh and its links; keeps no pointer into `input`.
 *  `settings`, `options` and `err` may be NULL. Thread-safe if the allocator is.
 *  The same geometry and settings give the same mesh, whatever the order of the triangles.
 *  On QG_OK, free `*out` with qg_mesh_destroy(). On failure `*out` is NULL and nothing leaks.
 *  To bake straight to a file, in shards or for several bodies, see pipeline.h. */
QG_API qg_status qg_bake(const qg_input *input, const qg_settings *settings,
                         const qg_bake_options *options, qg_mesh **out, qg_error *err);

#ifdef __cplusplus
}
#endif
#endif
