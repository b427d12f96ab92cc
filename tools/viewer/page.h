/* One HTML file that shows a mesh and its level, and finds paths, with no network. */
#ifndef QINGGONG_VIEWER_PAGE_H
#define QINGGONG_VIEWER_PAGE_H

#include "picture/picture.h"

/** What the page opens with. */
typedef struct page_subject {
    const char *title;
    const qg_mesh *mesh;
    const level *scene; /* may be empty */
    const qg_filter *filter;
    uint32_t guard_forbids;   /* QG_MOVE_BIT of each move that a guard lacks; 0 for no guard */
    const picture_view *view; /* its size is not read; only the mesh in its box is written */
    const qg_vec3 *trip;      /* a start and a goal, or NULL */
} page_subject;

/** NULL if this build can write a page; else what it lacks. */
const char *page_missing(void);

/** Writes the page to `file`. Returns NULL, or why it could not. Write errors stay in the stream,
 *  for the caller to find. */
const char *page_write(const page_subject *subject, FILE *file);

#endif
