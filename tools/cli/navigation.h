/* A .qgnav, loaded and ready for queries. */
#ifndef QINGGONG_CLI_NAVIGATION_H
#define QINGGONG_CLI_NAVIGATION_H

#include <qinggong/moves.h>
#include <qinggong/query.h>

typedef struct navigation {
    const char *file;
    qg_settings settings;
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
} navigation;

/** Loads and checks `file`. Call navigation_close() whether or not this succeeds. */
int navigation_open(navigation *nav, const char *file);

void navigation_close(navigation *nav);

#endif
