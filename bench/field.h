/* field.h: all the contenders on one level, and the trips that they are all given. */
#ifndef BENCH_FIELD_H
#define BENCH_FIELD_H

#include "bench.h"

enum { OURS, OURS_WITH_LINKS, FIRST_RIVAL, CONTENDERS = FIRST_RIVAL + RIVAL_LAYOUTS };

/* Both ends lie on every contender's mesh. */
typedef struct trip {
    qg_vec3 start, goal;
} trip;

/* The trips are stb_ds arrays. Our mesh with no links and all of the rival's agree on each trip. */
typedef struct field {
    contender contenders[CONTENDERS];
    trip *connected;   /* the path is complete */
    trip *unreachable; /* the path is partial */
} field;

/* Bakes every contender's mesh, and draws the trips from a fixed seed. */
field field_make(const bench *b);
void field_free(field *f);

void measure_paths(const bench *b, const field *f);
void measure_points(const bench *b, const field *f);
void measure_excess(const bench *b, const field *f);

#endif
