/* stretches.c: along a sloping ledge, a link can be a parabola at its low side, and rise, cross and
 * fall where the arc would be too high. Those two tracks cannot be blended, so we find where the
 * shape changes, by bisection, and cut the link there. */
#include "stretches.h"

enum { BISECTIONS = 20 }; /* to a millionth of the width */

size_t link_stretches(const qg_world *world, qg_link_id id, stretch stretches[MOST_STRETCHES]) {
    qg_crossing left = QG_CROSSING_INIT, right = QG_CROSSING_INIT, middle = QG_CROSSING_INIT;
    if (!qg_link_get(world, id, 0, &left) || !qg_link_get(world, id, 1, &right)) return 0;
    stretches[0] = (stretch){left, right};
    if (left.shape == right.shape) return 1;
    stretches[0].right = left;
    stretches[1] = (stretch){right, right};
    qg_crossing *before = &stretches[0].right, *after = &stretches[1].left;
    for (int i = 0; i < BISECTIONS; i++) {
        qg_link_get(world, id, (before->across + after->across) / 2, &middle);
        *(middle.shape == left.shape ? before : after) = middle;
    }
    return 2;
}
