/* A bake as the command line asks for it, and the files that it reads. The commands bake, explain
 * and export --stage share it. */
#ifndef QINGGONG_CLI_REQUEST_H
#define QINGGONG_CLI_REQUEST_H

#include "import/links.h"
#include "import/volumes.h"
#include "scene.h"
#include "settings.h"
#include "surfaces.h"

/* One size of character. Its name is fit for a file's name, or "" if it is the only one. */
typedef struct body {
    const char *name;
    qg_settings settings;
    const char *moves_file; /* or NULL */
} body;

/* What the command line asks for. `output`, `plain` and `validate` are for bake alone. */
typedef struct bake_request {
    const char *output, *settings_file, *volumes_file;
    const char *moves_file; /* of the body that is being read */
    char **links_files;     /* a growing array */
    scene_options scene;
    qg_settings settings; /* of the first body */
    body *bodies;         /* a growing array */
    char **chosen_bodies; /* a growing array */
    char **texts;         /* what the settings file's values point to; a growing array */
    surface_table surfaces;
    qg_vec3 *seeds; /* a growing array */
    uint32_t threads;
    bool no_links, plain, validate, json;
} bake_request;

/* What its files hold. */
typedef struct bake_sources {
    level scene;
    level_surfaces surfaces;
    link_list links;
    volume_list volumes;
} bake_sources;

#define BAKE_REQUEST_INIT                                                                          \
    { .scene = SCENE_OPTIONS_INIT, .settings = QG_SETTINGS_INIT }

enum { MAX_THREADS = 256 }; /* the library's limit, for a bake and for a crowd */

/** Reads --threads into a uint32_t. */
flag_reader read_threads;

/** The groups of flags that say what is baked, for a list of groups; first, those of them that a
 *  settings file may hold. */
extern const flag marking_flags[], settings_file_flags[];
#define REQUEST_FILE_GROUPS(request)                                                               \
    {"The level", scene_flags, &(request)->scene},                                                 \
        {"Settings (M is metres; an ability of 0 turns that move off)", settings_flags,            \
         &(request)->settings},                                                                    \
    {                                                                                              \
        "Links and areas (in metres with Y up, whatever --up and --scale say)", marking_flags,     \
            request                                                                                \
    }
#define REQUEST_FLAG_GROUPS(request)                                                               \
    {"Settings from a file", settings_file_flags, request}, REQUEST_FILE_GROUPS(request)

/** Once the flags are read: takes the levels' names. */
void request_add_levels(bake_request *request, char **levels, size_t count);
void request_free(bake_request *request);

/** Refuses an output that is one of the files that the request reads. */
int request_check_output(const bake_request *request, const char *output);

/** Start `sources` zeroed, and free it whether or not this succeeds. */
int sources_read(const bake_request *request, bake_sources *sources);
void sources_free(bake_sources *sources);

qg_input request_input(const bake_request *request, const bake_sources *sources);

/** Reports the library's error in the user's terms: by flag, or by file and line. */
int fail_to_bake(const bake_request *request, const bake_sources *sources, const qg_error *error);

#endif
