/* QinggongWorld3D, and what its agents, its obstacles and its drawing need of it. */
#ifndef QINGGONG_GODOT_WORLD_H
#define QINGGONG_GODOT_WORLD_H

#include "classes.h"
#include "geometry.h"

enum { PATH_WORD_COUNT = 8 };

typedef struct world_node {
    instance base;
    /* Properties. */
    value mesh_resource, moves, source, bake_button;
    geometry_sources sources;
    qg_settings settings;
    bool two_sided, allow_obstacles, bake_on_ready, auto_step, show_mesh;
    /* The library's objects; all are NULL while there is no mesh. */
    qg_mesh *mesh;
    qg_world *world;
    qg_query *query;
    qg_crowd *crowd;
    qg_rebuilder *rebuilder; /* this and the next are made when they are first needed */
    qg_tester *tester;
    uint32_t generation;    /* counts the meshes that it has had */
    list agents, obstacles; /* of member *, in the order in which they came */
    list removed_obstacles; /* of uint32_t: ids that the next rebuild takes out */
    uint32_t last_obstacle_id;
    GDObjectInstanceID drawing; /* a MeshInstance3D, or 0 */
    value words[PATH_WORD_COUNT];
} world_node;

/** The start of an agent or an obstacle. It knows its world by id, and leaves the world's list
 *  before it is freed, so either can be freed first. */
typedef struct member {
    instance base;
    value world_path;
    GDObjectInstanceID world;
    uint32_t generation; /* of the mesh that it is on; 0 if none */
} member;
#define MEMBER_WORLD_PROPERTY                                                                      \
    {                                                                                              \
        "world_path", TYPE(NODE_PATH), offsetof(member, world_path), HINT_NODE_TYPES,              \
            "QinggongWorld3D"                                                                      \
    }

/** Finds the member's world and enters it in that world's list; and the reverse. */
void member_enter(member *self);
void member_leave(member *self);

/** The member's world if it is on that world's present mesh, or else NULL. */
world_node *member_host(const member *self);

/** Sets the bit of each move that is named in a packed array. False once it has reported. */
bool find_moves(void *self, const world_node *world, value names, uint32_t *moves);

/** Moves the crowd and its nodes, and sends their signals, whose handlers may free `world`. */
value agents_step(world_node *world, float seconds);

/** Rebuilds round the obstacles that came, went or moved. Returns OK or FAILED. */
value obstacles_update(world_node *world);

/** Draws the mesh and its links again, or takes the drawing away. */
void drawing_update(world_node *world);

#endif
