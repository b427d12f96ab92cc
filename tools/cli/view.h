/* The flags that frame a picture, and drawing it to a file. */
#ifndef QINGGONG_CLI_VIEW_H
#define QINGGONG_CLI_VIEW_H

#include "picture/picture.h"
#include "scene.h"
#include "trip.h"

/** They fill a picture_view. */
extern const flag view_flags[];

/** Once the settings are known: looks up the moves that --hide names. Returns an exit status. */
int view_finish(picture_view *view, const qg_settings *settings);

/** Draws the mesh, the level if there are files in `scene`, and `trip` unless it is NULL. */
int view_draw(const char *output, const picture_view *view, const navigation *nav,
              const scene_options *scene, const trip_result *trip);

/** Draws the same with a crowd's trails, in place of a trip. */
int view_draw_trails(const char *output, const picture_view *view, const navigation *nav,
                     const scene_options *scene, const picture_trail *trails, size_t trail_count);

/** Draws the same with marks, in place of the links. */
int view_draw_marks(const char *output, const picture_view *view, const navigation *nav,
                    const scene_options *scene, const picture_mark *marks, size_t mark_count);

#endif
