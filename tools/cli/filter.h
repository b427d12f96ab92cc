/* The fields of qg_filter, as flags. */
#ifndef QINGGONG_CLI_FILTER_H
#define QINGGONG_CLI_FILTER_H

#include "flags.h"
#include "import/names.h"

#include <qinggong/query.h>

typedef struct filter_options {
    qg_filter given; /* whole only after filter_finish() */
    move_lists forbidden, factors, penalties, drains;
    bool shortest;
} filter_options;

/** They fill a filter_options. */
extern const flag filter_flags[];

filter_options filter_defaults(void);

/** Once the mesh is open: adds the flags that name moves to `given`. Returns an exit status. */
int filter_finish(filter_options *options, const qg_settings *settings);

#endif
