/* check.c implements `qinggong check`. A place is reached if a complete path leads to it, so the
 * verdict is the one that the game will get. A trap is floor that can be reached from the spawn,
 * but from which the spawn cannot. Each map's findings are gathered as JSON, and the words are
 * printed from that, so the two reports cannot disagree. */
#include "commands.h"
#include "filter.h"
#include "import/arrays.h"
#include "import/places.h"
#include "map_folder.h"
#include "print.h"
#include "reach.h"
#include "report.h"
#include "trip.h"
#include "values.h"

#include <string.h>

enum { MAX_TRAPS_IN_WORDS = 10 };
#define LEAST_SNAP_REACH 1e-3f /* metres; even a tolerance of 0 must allow for rounding */

typedef struct check_request {
    start_option from;
    const char *places_path;
    named_place *places; /* of `places_path`, if that is one file for all the maps */
    float tolerance;     /* metres; negative if it was not given */
    bool and_back, fail_on_traps, json;
    filter_options filter;
} check_request;

#define AT(field) offsetof(check_request, field)
static const flag check_flags[] = {
    {"--from", "X Y Z", read_start, AT(from), "the spawn (default: the place called spawn)"},
    {"--places", "FILE", read_path, AT(places_path),
     "a table with the header name,x,y,z; or a folder that holds\n"
     "MAP.csv for each MAP.qgnav"},
    {"--tolerance", "M", read_amount, AT(tolerance),
     "how far a place may be beside, above or below its floor\n"
     "(default: up to head height, and as near a wall as it likes)"},
    {"--and-back", "", read_switch, AT(and_back), "there must be a way back to the spawn too"},
    {"--fail-on-traps", "", read_switch, AT(fail_on_traps),
     "fail if any floor can be reached but not left"},
    {"--json", "", read_switch, AT(json), "print one JSON object for each map"},
    {0}};

/* One map while it is checked. */
typedef struct map_check {
    const check_request *request;
    navigation nav;
    qg_filter filter;
    qg_spot spawn;
    polygon_set there, there_and_back;
} map_check;

/* ---- Places ---- */

/* The filter for the way to a place. The tolerance says how far the place may be moved to put it on
 * floor. That floor must itself be reached, however near other floor may be. */
static qg_filter filter_for_places(const map_check *map) {
    qg_filter filter = map->filter;
    if (map->request->tolerance < 0) return filter;
    filter.snap_reach = fmaxf(map->request->tolerance, LEAST_SNAP_REACH);
    filter.snap_rise = fmaxf(map->request->tolerance, map->nav.settings.cell_height);
    return filter;
}

/* Searches for a way to the place, and back if that is asked for, and appends a row to `rows`. */
static int check_place(const map_check *map, const named_place *place, json_t *rows) {
    const qg_filter filter = filter_for_places(map);
    trip_result trip;
    int status =
        trip_search(&map->nav, (trip_ends){map->spawn.position, place->at}, &filter, &trip);
    if (status != EXIT_DONE) return status;
    const char *result = "no_floor";
    json_t *way = json_object();
    if (trip.path.point_count > 0) {
        const qg_vec3 end = trip.path.points[trip.path.point_count - 1];
        const double gap = length_of(minus(vector_of(end), vector_of(place->at)));
        json_join(way, json_pack("{so so so}", "length", json_float(trip.path.length), "way_ends",
                                 json_point(end), "distance", json_measure(gap)));
        result = trip.path.status == QG_PATH_COMPLETE ? "reached" : "not_reached";
        if (trip.path.status == QG_PATH_COMPLETE && map->request->and_back) {
            status =
                trip_search(&map->nav, (trip_ends){end, map->spawn.position}, &map->filter, &trip);
            if (trip.path.status != QG_PATH_COMPLETE) result = "no_way_back";
        }
    }
    json_t *row =
        json_pack("{so so sb ss}", "name", json_text(place->name), "at", json_point(place->at),
                  "ok", strcmp(result, "reached") == 0, "result", result);
    json_array_append_new(rows, json_join(row, way));
    return status;
}

/* ---- Traps ---- */

/* The link that cannot be undone on the way to a trap: the last that takes off from floor with a
 * way back. Returns NULL if there is none. */
static json_t *way_into(const map_check *map, qg_vec3 trap) {
    qg_filter filter = map->filter;
    filter.max_cost = filter.goal_radius = 0;
    trip_result trip;
    if (trip_search(&map->nav, (trip_ends){map->spawn.position, trap}, &filter, &trip) != EXIT_DONE)
        return NULL;
    const qg_path *path = &trip.path;
    for (size_t end = path->point_count; end-- > 1;) {
        qg_spot take_off = {0};
        if (path->moves[end - 1] == QG_MOVE_WALK) continue;
        (void)qg_nearest_point(map->nav.query, path->points[end - 1], &filter, &take_off, NULL);
        if (set_has(&map->there_and_back, take_off.polygon))
            return json_pack(
                "{ss so so}", "move", qg_mesh_move_name(map->nav.mesh, path->moves[end - 1]),
                "from", json_point(path->points[end - 1]), "to", json_point(path->points[end]));
    }
    return NULL;
}

static json_t *find_traps(const map_check *map) {
    floor_piece *pieces = NULL;
    for (size_t i = 0; i < map->there.count; i++)
        if (!set_has(&map->there_and_back, map->there.ids[i]))
            add_polygon_pieces(map->nav.world, map->there.ids[i], &pieces);
    floor_patch *patches = patches_of(pieces, 0);
    json_t *traps = json_array();
    for (size_t i = 0; i < arrlenu(patches); i++)
        json_array_append_new(
            traps, json_join(patch_json(&patches[i]),
                             json_pack("{so*}", "way_in", way_into(map, patches[i].at))));
    arrfree(patches);
    arrfree(pieces);
    return traps;
}

/* ---- The report in words ---- */

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static point_text point_in(const json_t *object, const char *key) {
    double x = 0, y = 0, z = 0;
    (void)json_unpack(json_object_get(object, key), "[FFF]", &x, &y, &z);
    return format_point(point_of((vector){x, y, z}));
}

static void print_failed_place(const json_t *place) {
    print_escaped(stdout, "  %s, at %s: ", text_in(place, "name"), point_in(place, "at").text);
    if (strcmp(text_in(place, "result"), "no_floor") == 0)
        printf("not reached; there is no floor near it\n");
    else if (strcmp(text_in(place, "result"), "no_way_back") == 0)
        printf("reached, but there is no way back\n");
    else
        printf("not reached; the way ends %.2f m from it, at %s\n", number_in(place, "distance"),
               point_in(place, "way_ends").text);
}

static void print_trap(const json_t *trap) {
    const json_t *way_in = json_object_get(trap, "way_in");
    printf("  a trap of %.2f m2 at %s", number_in(trap, "area"), point_in(trap, "at").text);
    if (way_in)
        print_escaped(stdout, "; the way in is by %s from %s", text_in(way_in, "move"),
                      point_in(way_in, "from").text);
    printf("\n");
}

static void print_words(const json_t *findings) {
    const json_t *places = json_object_get(findings, "places");
    const json_t *traps = json_object_get(findings, "traps");
    const size_t count = json_array_size(places), trap_count = json_array_size(traps);
    print_escaped(stdout, "%s: %s; %zu of %zu places pass, %zu trap%s", text_in(findings, "file"),
                  json_is_true(json_object_get(findings, "ok")) ? "ok" : "FAILED",
                  count - json_array_size(json_object_get(findings, "failed")), count, trap_count,
                  trap_count == 1 ? "" : "s");
    printf("\n");
    for (size_t i = 0; i < count; i++)
        if (json_is_false(json_object_get(json_array_get(places, i), "ok")))
            print_failed_place(json_array_get(places, i));
    for (size_t i = 0; i < trap_count && i < MAX_TRAPS_IN_WORDS; i++)
        print_trap(json_array_get(traps, i));
    if (trap_count > MAX_TRAPS_IN_WORDS)
        printf("  and %zu smaller traps, which --json lists\n", trap_count - MAX_TRAPS_IN_WORDS);
}

/* ---- Maps ---- */

static int read_places(const char *file, named_place **places) {
    import_error error;
    if (!places_read(file, places, &error)) return fail("%s", error.message);
    return *places ? EXIT_DONE : fail("%s holds no places", file);
}

static int find_spawn(map_check *map, named_place *places) {
    start_option from = map->request->from;
    for (size_t i = 0; !from.is_given && i < arrlenu(places); i++)
        if (same_name(places[i].name, "spawn")) from = (start_option){true, places[i].at};
    if (!from.is_given)
        return fail("%s: no spawn; give --from X Y Z, or a place called spawn", map->nav.file);
    qg_error error;
    if (qg_nearest_point(map->nav.query, from.at, &map->filter, &map->spawn, &error) != QG_OK)
        return fail("%s: %s", map->nav.file, error.message);
    if (!map->spawn.polygon)
        return fail("%s: the spawn, at %s, is nowhere near floor that the character may stand on",
                    map->nav.file, format_point(from.at).text);

    /* A spawn may hang over its floor, or stand as near to a wall as a place may. One that is
     * inside a crate or a wall would be moved out of it, to either side, and so must fail. */
    if (map->spawn.position.x == from.at.x && map->spawn.position.z == from.at.z) return EXIT_DONE;
    const qg_filter filter = filter_for_places(map);
    const qg_vec3 feet = {from.at.x, map->spawn.position.y, from.at.z};
    trip_result trip;
    const int status =
        trip_search(&map->nav, (trip_ends){map->spawn.position, feet}, &filter, &trip);
    if (status != EXIT_DONE || trip.path.status == QG_PATH_COMPLETE) return status;
    return fail("%s: the spawn, at %s, is in a solid or over no floor; the nearest floor is at %s",
                map->nav.file, format_point(from.at).text, format_point(map->spawn.position).text);
}

/* Adds the map's places, its traps and the verdict to `findings`. */
static int examine(map_check *map, named_place *places, json_t *findings) {
    int status = find_spawn(map, places);
    if (status == EXIT_DONE)
        status = reach_find(&map->nav, &map->filter, map->spawn, QG_THERE, &map->there);
    if (status == EXIT_DONE)
        status = reach_find(&map->nav, &map->filter, map->spawn, QG_THERE_AND_BACK,
                            &map->there_and_back);
    if (status != EXIT_DONE) return status;
    json_t *rows = json_array(), *failed = json_array(), *traps = find_traps(map);
    for (size_t i = 0; status == EXIT_DONE && i < arrlenu(places); i++) {
        status = check_place(map, &places[i], rows);
        if (json_is_false(json_object_get(json_array_get(rows, i), "ok")))
            json_array_append_new(failed, json_text(places[i].name));
    }
    const bool ok = status == EXIT_DONE && json_array_size(failed) == 0 &&
                    !(map->request->fail_on_traps && json_array_size(traps) > 0);
    json_join(findings,
              json_pack("{sb so so so so}", "ok", ok, "from", json_point(map->spawn.position),
                        "failed", failed, "places", rows, "traps", traps));
    return status;
}

/* Checks one map and prints its report. A map that cannot be checked fails. */
static int check_map(const check_request *request, const char *file) {
    map_check map = {.request = request};
    filter_options options = request->filter;
    named_place *own_places = NULL;
    json_t *findings = json_pack("{so sb}", "file", json_text(file), "ok", false);
    int status = navigation_open(&map.nav, file);
    if (status == EXIT_DONE) status = filter_finish(&options, &map.nav.settings);
    map.filter = options.given;
    if (status == EXIT_DONE && request->places_path && !request->places) {
        const char *name = base_name(file), *dot = strrchr(name, '.');
        char *table = format_string("%s/%.*s.csv", request->places_path,
                                    (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
        status = read_places(table, &own_places);
        free(table);
    }
    if (status == EXIT_DONE)
        status = examine(&map, own_places ? own_places : request->places, findings);
    if (request->json)
        print_json(stdout, json_incref(findings));
    else if (status == EXIT_DONE)
        print_words(findings);
    if (status == EXIT_DONE && json_is_false(json_object_get(findings, "ok"))) status = EXIT_FAILED;
    json_decref(findings);
    places_free(own_places);
    free(map.there.ids);
    free(map.there_and_back.ids);
    navigation_close(&map.nav);
    return status;
}

static int add_files(const char *operand, char ***files) {
    if (!is_folder(operand)) {
        arrput(*files, format_string("%s", operand));
        return EXIT_DONE;
    }
    char **names = NULL;
    const int status = map_names_add(operand, &names);
    for (size_t i = 0; i < arrlenu(names); i++) arrput(*files, path_in(operand, names[i]));
    map_names_free(names);
    return status;
}

/* One map's failure does not stop the others, so a night's run reports everything. */
static int check_maps(const check_request *request, char **files) {
    int worst = EXIT_DONE;
    size_t failed = 0;
    for (size_t i = 0; i < arrlenu(files); i++) {
        const int status = check_map(request, files[i]);
        failed += status != EXIT_DONE;
        if (status > worst) worst = status;
    }
    if (!request->json && arrlenu(files) > 1)
        printf("%zu of %zu maps failed\n", failed, arrlenu(files));
    return worst;
}

int run_check(char **words) {
    check_request request = {.tolerance = -1, .filter = filter_defaults()};
    const flag_group groups[] = {{"What to check", check_flags, &request},
                                 {"The character, as for path", filter_flags, &request.filter},
                                 {0}};
    const command_line command = {
        .name = "check",
        .usage =
            "qinggong check NAV... --from X Y Z --places FILE [FLAGS]\n\n"
            "Proves that each place can be reached from the spawn, and lists the traps: floor\n"
            "with no way back. NAV may be a folder. The exit status is 1 if a place fails.",
        .example = "qinggong check town.qgnav --from 0 0 0 --places quests.csv --and-back",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    size_t count = 0;
    if (flags_parse(&command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count == 0 || (!request.places_path && !request.from.is_given))
        return fail_usage("check needs a .qgnav file or a folder, and --from X Y Z or --places "
                          "FILE; see 'qinggong check --help'");
    char **files = NULL;
    int status = EXIT_DONE;
    if (request.places_path && !is_folder(request.places_path))
        status = read_places(request.places_path, &request.places);
    for (size_t i = 0; status == EXIT_DONE && i < count; i++) status = add_files(words[i], &files);
    if (status == EXIT_DONE) status = check_maps(&request, files);
    map_names_free(files);
    places_free(request.places);
    return status;
}
