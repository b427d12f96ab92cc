/* What the commands that draw a mesh share: the flags that frame a picture, and drawing it. */
#ifndef QINGGONG_CLI_VIEW_H
#define QINGGONG_CLI_VIEW_H

#include "filter.h"
#include "picture/picture.h"
#include "scene.h"
#include "trip.h"

/** They fill a picture_view. */
extern const flag view_flags[];

/** Once the settings are known: looks up the moves that --hide names. Returns an exit status. */
int view_finish(picture_view *view, const qg_settings *settings);

/** A picture, as the command line asks for it. */
typedef struct view_options {
    const char *output; /* or NULL */
    scene_options scene;
    picture_view view;
    move_lists guard_lacks; /* the value of --guard */
    uint32_t guard_forbids; /* the same as QG_MOVE_BITs, once view_open() has looked them up */
} view_options;
#define VIEW_OPTIONS_INIT                                                                          \
    { .scene = SCENE_OPTIONS_INIT, .view = picture_default_view() }

/** Two entries of a command's list of flag groups. */
/* clang-format off */
#define VIEW_FLAG_GROUPS(options)                     \
    {"The picture", view_flags, &(options)->view},    \
    {"The level in the picture, as it was baked", scene_flags, &(options)->scene}
/* clang-format on */

/** For a command whose -o is optional and draws a .png: refuses any other file, one that is an
 *  input, and flags that need a picture when there is none. */
int view_check_png(const view_options *options, const char *command, const char *nav_file);

/** Opens a mesh, and looks up the moves that the flags of the character and of the picture name.
 *  Call navigation_close() whether or not this succeeds. */
int view_open(view_options *options, filter_options *filter, const char *file, navigation *nav);

/** Draws the mesh, the level if there is one, and the trails or the marks of `subject`. */
int view_draw(const view_options *options, const navigation *nav, picture_subject subject);

/** Draws a trip that was found with `filter`, and beside it the guard's, if there is a guard. */
int view_draw_trip(const view_options *options, const navigation *nav, const trip_result *trip,
                   qg_filter filter);

#endif
