/* targets.c: the ratios that the project aims at. A target is for the geometric mean over the
 * shared levels, unless it names a town. */
#include "report.h"

#include <string.h>

static const struct {
    const char *headline_start, *target;
} targets[] = {
    {"Bake with no links: speed against Recast's best", "5×; 3× on each level"},
    {"Bake with links:", "2×"},
    {"Bake on two threads:", "1.8× on the 1 km town"},
    {"Peak memory with no links: over Recast's best", "at most 1× on each level"},
    {"Peak memory with links: over Recast's best", "at most 1× on each level"},
    {"Walking path:", "1.5×; 15× on the 1 km town"},
    {"Path with links:", "1×; 10× on the 1 km town"},
    {"Unreachable goal:", "10× on the 1 km town"},
    {"Nearest point:", "2×"},
    {"Raycast:", "1×"},
    {"Crowd of 600:", "4×"},
    {"Crowd of 5,000:", "4×"},
    {"Crowd of 50,000:", "at most 12× on the 1 km town"},
    {"Crowd on two threads:", "1.7× on the 1 km town"},
    {"A crate's mesh:", "at most 1×"},
    {"A crate's links:", "at most 3×"},
};

const char *report_target(const char *headline) {
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (strncmp(headline, targets[i].headline_start, strlen(targets[i].headline_start)) == 0)
            return targets[i].target;
    return "";
}
