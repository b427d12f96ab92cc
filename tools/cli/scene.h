/* The level as the command line gives it: some files, and how to take them. */
#ifndef QINGGONG_CLI_SCENE_H
#define QINGGONG_CLI_SCENE_H

#include "flags.h"
#include "import/formats.h"

typedef struct scene_options {
    char **files;     /* a growing array */
    char **leave_out; /* names; a growing array */
    file_frame frame; /* what --up and --scale say */
    bool flip, mirror, one_sided;
    heightmap_layout heightmap;
    float *origins; /* x and z for each heightmap; a growing array */
} scene_options;
#define SCENE_OPTIONS_INIT                                                                         \
    { .heightmap.spacing = 1 }

/** They fill a scene_options. */
extern const flag scene_flags[];

/** Adds a file to the scene_options that is its target. */
flag_reader read_scene_file;

/** Refuses an output that is one of the scene's files, or a file that one of them names. */
int scene_check_output(const scene_options *options, const char *output);

/** Reads the files into `scene`, in metres with Y up. Free it whether or not this succeeds. */
int scene_read(const scene_options *options, level *scene);

/** As scene_read(), for drawing: heightmaps become triangles. */
int scene_read_to_draw(const scene_options *options, level *scene);

/** Says so, and names the flag, if the level looks Z-up, in centimetres or inside out. */
void scene_warn(const scene_options *options, const level *scene, const qg_settings *settings);

/** As report(), after the level's name. */
PRINTF_LIKE(2) void scene_report(const scene_options *options, const char *format, ...);

void scene_options_free(scene_options *options);

#endif
