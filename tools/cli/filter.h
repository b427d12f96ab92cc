/* The fields of qg_filter, as flags. */
#ifndef QINGGONG_CLI_FILTER_H
#define QINGGONG_CLI_FILTER_H

#include "flags.h"

#include <qinggong/query.h>

typedef struct filter_options {
    qg_filter given; /* a factor or a penalty that no flag gave is negative */
    bool shortest;
} filter_options;

/** They fill a filter_options. */
extern const flag filter_flags[];

filter_options filter_defaults(void);

/** The filter that the flags add up to, whatever their order. */
qg_filter filter_of(const filter_options *options);

#endif
