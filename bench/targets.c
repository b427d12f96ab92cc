/* targets.c: the ratios that the project aims at. A target is for the geometric mean over the
 * shared levels, unless it says otherwise. */
#include "report.h"

#include <string.h>

static const struct {
    const char *headline_start, *target;
} targets[] = {
    {"Bake with no links: speed against Recast's best", "7×"},
    {"Bake with links:", "3.5×; 1× on each level"},
    {"Bake with links, on generated ground:", "1× on each level"},
    {"Bake on two threads:", "1.8× on the 1 km town"},
    {"Peak memory with no links: over Recast's best", "at most 1× on each level"},
    {"Peak memory with links: over 128-cell tiles", "at most 2×"},
    {"Peak memory with links: over Recast's best", "at most 1× on each level"},
    {"Tower: peak memory over 150 MB", "at most 1× for 60 storeys"},
    {"Tower: peak memory for each storey", "at most 1×"},
    {"Loaded mesh with no links:", "at most 0.8×"},
    {"Walking path:", "2.5×; 15× on the 1 km town"},
    {"Path with links:", "1.5×; 1× on each level; 10× on the 1 km town"},
    {"Unreachable goal:", "10× on the 1 km town"},
    {"Nearest point:", "2×"},
    {"Raycast:", "1.3×"},
    {"Crowd of 600:", "4×"},
    {"Crowd of 5,000:", "4×"},
    {"Crowd of 50,000:", "at most 12× on the 1 km town"},
    {"Crowd on two threads:", "1.7× on the 1 km town"},
    {"A whole crate, cold:", "at most 1×"},
    {"A crate's mesh:", "at most 1×"},
    {"A crate's links:", "at most 3×"},
};

const char *report_target(const char *headline) {
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (strncmp(headline, targets[i].headline_start, strlen(targets[i].headline_start)) == 0)
            return targets[i].target;
    return "";
}
