/* names.c: the public functions that return the library's version and the name of each move. */
#include "qinggong/base.h"

const char *qg_version(void) {
    return QG_VERSION;
}

const char *qg_move_name(qg_move move) {
    static const char *const built_in[] = {"walk",     "jump_up",    "drop",     "leap",
                                           "climb_up", "climb_down", "teleport", "climb_over"};
    static const char *const user[] = {"user0",  "user1",  "user2",  "user3", "user4",  "user5",
                                       "user6",  "user7",  "user8",  "user9", "user10", "user11",
                                       "user12", "user13", "user14", "user15"};
    if (move <= QG_MOVE_CLIMB_OVER) return built_in[move];
    return move >= QG_MOVE_USER && move < QG_MOVE_COUNT ? user[move - QG_MOVE_USER] : NULL;
}
