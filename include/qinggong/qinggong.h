/* Qinggong: navigation meshes, with the jumps, drops, leaps and climbs across them.
 * This header brings in the whole API. A game that only loads and queries needs query.h alone. */
#ifndef QINGGONG_H
#define QINGGONG_H

#include "bake.h"
#include "changes.h"
#include "crowd.h"
#include "defaults.h"
#include "draw.h"
#include "explain.h"
#include "file.h"
#include "follow.h"
#include "frame.h"
#include "hints.h"
#include "moves.h"
#include "pipeline.h"
#include "query.h"
#include "rebuild.h"
#include "stream.h"
#include "sweep.h"
#include "tactics.h"
#include "terrain.h"

#endif
