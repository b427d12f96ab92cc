/* crowd.c implements `qinggong crowd`: it sends agents to their goals for a given time, and reports
 * where they got to. Agents who do not arrive are an answer, not a failure. */
#include "commands.h"
#include "filter.h"
#include "import/arrays.h"
#include "import/number.h"
#include "import/table.h"
#include "jobs/thread_pool.h"
#include "output.h"
#include "print.h"
#include "report.h"
#include "request.h"
#include "values.h"
#include "view.h"

#include <math.h>
#include <qinggong/crowd.h>
#include <qinggong/moves.h>
#include <string.h>
#include <unistd.h>

#define LEAVE_DISTANCE 0.45f /* metres from the goal */
#define TRAIL_SPACING 0.15f  /* metres between the points that are drawn of a trail */
#define MAX_TICKS 1e9
#define SHORTEST_TICK 0.001f /* seconds */
#define LONGEST_TICK 10.0f
#define MAX_SPEED 1000.0f /* metres a second */
#define BRISK_SPEED 2.0f  /* metres a second; a faster agent accelerates faster in proportion */

enum { STATUS_COUNT = QG_AGENT_MOVED + 1 };

typedef struct crowd_request {
    const char *nav_file, *agents_file, *trace_file;
    float seconds, tick;
    uint32_t threads;
    bool leave, json;
    filter_options filter;
    view_options picture;
} crowd_request;

/* One line of the agents' file. Its index is the agent's id. */
typedef struct traveller {
    qg_vec3 start, goal;
    float speed;
} traveller;

typedef struct simulation {
    const crowd_request *request;
    const navigation *nav;
    qg_filter filter;
    traveller *travellers; /* a growing array */
    picture_trail *trails; /* a growing array, which is empty unless they are to be drawn */
    thread_pool *pool;
    qg_crowd *crowd;
    qg_crowd_agents agents;
    size_t ticks;
    double total_ms, last_arrival;
} simulation;

/* ---- The command line and the agents' file ---- */

#define AT(field) offsetof(crowd_request, field)
static const flag crowd_flags[] = {
    {"--agents", "FILE", read_path, AT(agents_file),
     "X Y Z X Y Z SPEED on each line: an agent's start, its goal,\n"
     "and its metres a second (- is standard input)"},
    {"--seconds", "S", read_number, AT(seconds), "how long the crowd walks"},
    {"--tick", "S", read_amount, AT(tick), "the length of a tick"},
    {"--leave", "", read_switch, AT(leave), "remove an agent once it is within 0.45 m of its goal"},
    {"--threads", "N", read_threads, AT(threads), "(default 1; 0 is one for each core)"},
    {"--trace", "FILE", read_path, AT(trace_file),
     "write a JSON array for each tick, with [x, y, z, \"move\"]\n"
     "for each agent, or null once it has left"},
    {"--json", "", read_switch, AT(json), "print the summary as JSON"},
    {"-o", "FILE.png", read_path, AT(picture.output), "draw the agents' trails"},
    {"--scene", "LEVEL", read_scene_file, AT(picture.scene), "draw the level too; repeatable"},
    {0}};

static int check_output(const crowd_request *request, const char *path) {
    if (!path) return EXIT_DONE;
    int status = output_check_differs(path, request->nav_file);
    if (status == EXIT_DONE) status = output_check_differs(path, request->agents_file);
    if (status == EXIT_DONE) status = scene_check_output(&request->picture.scene, path);
    return status == EXIT_DONE ? output_check_writable(path) : status;
}

static int read_request(const command_line *command, char **words, crowd_request *request) {
    size_t count = 0;
    if (flags_parse(command, words, &count) != EXIT_DONE) return EXIT_BAD_USAGE;
    if (count != 1 || !request->agents_file || isnan(request->seconds))
        return fail_usage("crowd needs a .qgnav file, --agents FILE and --seconds S; "
                          "see 'qinggong crowd --help'");
    request->nav_file = words[0];
    if (request->tick < SHORTEST_TICK || request->tick > LONGEST_TICK)
        return fail_usage("--tick is %g; need 0.001 to 10 seconds", (double)request->tick);
    if (request->seconds < request->tick || request->seconds / request->tick > MAX_TICKS)
        return fail_usage("--seconds is %g; need from one tick to %g of them",
                          (double)request->seconds, MAX_TICKS);
    if (request->picture.output && request->trace_file &&
        !strcmp(request->picture.output, request->trace_file))
        return fail_usage("-o and --trace both name %s", request->picture.output);
    int status = view_check_png(&request->picture, "crowd", request->nav_file);
    if (status == EXIT_DONE) status = check_output(request, request->trace_file);
    return status == EXIT_DONE ? check_output(request, request->picture.output) : status;
}

/* The speed is the seventh number, unless the table has a column of that name. */
static bool read_traveller(table_row *row, void *user) {
    traveller **list = user;
    float n[7] = {0};
    const char *speed = row_cell(row, COLUMN_SPEED);
    if (!row_take_floats(row, "an agent", n, *speed ? 6 : 7)) return false;
    if (*speed && !parse_float(speed, &n[6]))
        return text_fail(row->text, "the speed '%.40s' %s", speed, why_not_a_float(speed));
    if (row->next < row->count) return row_fail_unexpected(row, "only x y z x y z speed on a line");
    if (n[6] < 0 || n[6] > MAX_SPEED)
        return text_fail(row->text, "the speed is %g; need 0 to 1000 metres a second",
                         (double)n[6]);
    arrput(*list, ((traveller){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]}));
    return true;
}

/* ---- Running ---- */

static int add_agents(simulation *sim) {
    const char *file = sim->request->agents_file;
    qg_error err;
    for (size_t i = 0; i < arrlenu(sim->travellers); i++) {
        const traveller *t = &sim->travellers[i];
        qg_agent_settings settings = QG_AGENT_SETTINGS_INIT;
        settings.speed = t->speed;
        settings.acceleration *= fmaxf(t->speed / BRISK_SPEED, 1);
        settings.filter = &sim->filter;
        qg_agent_id id;
        if (qg_crowd_add(sim->crowd, t->start, &settings, &id, &err) != QG_OK ||
            qg_crowd_set_goal(sim->crowd, id, t->goal, &err) != QG_OK)
            return fail("%s: agent %zu: %s", file, i + 1, err.message);
        if (sim->request->picture.output) arrput(sim->trails, (picture_trail){0});
    }
    if (qg_crowd_get_agents(sim->crowd, &sim->agents, &err) != QG_OK)
        return fail("%s", err.message);
    for (uint32_t id = 0; id < sim->agents.count; id++)
        if (sim->agents.statuses[id] == QG_AGENT_LOST)
            report("%s: agent %u starts nowhere near the mesh", file, (unsigned)id + 1);
    return EXIT_DONE;
}

static int start(simulation *sim) {
    import_error error;
    if (!table_read(sim->request->agents_file, read_traveller, &sim->travellers, &error))
        return fail("%s", error.message);
    if (!sim->travellers) return fail("%s holds no agents", sim->request->agents_file);
    qg_crowd_settings settings = QG_CROWD_SETTINGS_INIT;
    settings.threads = sim->request->threads;
    if (settings.threads == 0)
        settings.threads =
            (uint32_t)fmin(fmax((double)sysconf(_SC_NPROCESSORS_ONLN), 1), MAX_THREADS);
    settings.run_jobs = thread_pool_run;
    settings.user = sim->pool = thread_pool_create(settings.threads);
    if (!sim->pool) return fail("out of memory");
    qg_error err;
    if (qg_crowd_create(sim->nav->world, &settings, &sim->crowd, &err) != QG_OK)
        return fail("%s", err.message);
    return add_agents(sim);
}

static void write_tick(FILE *trace, const simulation *sim) {
    for (uint32_t id = 0; id < sim->agents.count; id++) {
        print(trace, "%s", id == 0 ? "[" : ", ");
        if (sim->agents.statuses[id] == QG_AGENT_NONE) {
            print(trace, "null");
            continue;
        }
        print(trace, "[");
        print_coordinates(trace, sim->agents.positions[id], ", ");
        print(trace, ", \"%s\"]", qg_mesh_move_name(sim->nav->mesh, sim->agents.moves[id]));
    }
    print(trace, "]\n");
}

static float plan_distance(qg_vec3 a, qg_vec3 b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* The last point follows the agent until it is far enough from the one before to stay. */
static void extend_trail(picture_trail *trail, qg_vec3 p) {
    const size_t n = arrlenu(trail->points);
    if (n >= 2 && plan_distance(trail->points[n - 2], trail->points[n - 1]) +
                          fabsf(trail->points[n - 2].y - trail->points[n - 1].y) <
                      TRAIL_SPACING)
        trail->points[n - 1] = p;
    else
        arrput(trail->points, p);
    trail->count = arrlenu(trail->points);
}

/* Notes what the tick did to one agent, and removes it if it is to leave. */
static void record_agent(simulation *sim, qg_agent_id id) {
    if (sim->agents.statuses[id] == QG_AGENT_NONE) return;
    const qg_vec3 at = sim->agents.positions[id], goal = sim->travellers[id].goal;
    if (sim->trails) extend_trail(&sim->trails[id], at);
    const bool leaves = sim->request->leave && plan_distance(at, goal) <= LEAVE_DISTANCE &&
                        fabsf(at.y - goal.y) < sim->nav->settings.height / 2 &&
                        sim->agents.moves[id] == QG_MOVE_WALK;
    if (leaves) qg_crowd_remove(sim->crowd, id);
    if (leaves || sim->agents.events[id] & QG_EVENT_ARRIVED)
        sim->last_arrival = (double)sim->ticks * (double)sim->request->tick;
}

/* Runs every tick. `trace` may be NULL, and `user` is the address of a pointer to the
 * simulation. */
static int run_ticks(FILE *trace, const void *user) {
    simulation *sim = *(simulation *const *)user;
    const size_t ticks = (size_t)lround((double)sim->request->seconds / (double)sim->request->tick);
    while (sim->ticks < ticks && !(trace && ferror(trace))) {
        qg_error err;
        const double before = microseconds_now();
        if (qg_crowd_update(sim->crowd, sim->request->tick, &err) != QG_OK)
            return fail("%s", err.message);
        sim->total_ms += (microseconds_now() - before) / 1000;
        sim->ticks++;
        if (trace) write_tick(trace, sim);
        for (uint32_t id = 0; id < sim->agents.count; id++) record_agent(sim, id);
    }
    return EXIT_DONE;
}

static void print_summary(const simulation *sim) {
    size_t counts[STATUS_COUNT] = {0};
    for (uint32_t id = 0; id < sim->agents.count; id++) counts[sim->agents.statuses[id]]++;
    const double tick_ms = sim->total_ms / (double)sim->ticks;
    const bool json = sim->request->json;
    if (json)
        printf("{\"agents\": %u, \"ticks\": %zu, \"tick_ms\": %.6f, \"last_arrival_s\": %.3f",
               (unsigned)sim->agents.count, sim->ticks, tick_ms, sim->last_arrival);
    else
        printf("%zu ticks of %.3f ms each; the last arrival was after %.1f s\n", sim->ticks,
               tick_ms, sim->last_arrival);
    for (qg_agent_status s = 0; s < QG_AGENT_MOVED; s++) {
        const char *name = s == QG_AGENT_NONE ? "left" : qg_agent_status_name(s);
        if (json)
            printf(", \"%s\": %zu", name, counts[s]);
        else if (counts[s] > 0)
            printf("  %-10s %zu\n", name, counts[s]);
    }
    if (json) printf("}\n");
}

static int simulate(const navigation *nav, const crowd_request *request) {
    simulation state = {.request = request,
                        .nav = nav,
                        .filter = request->filter.given,
                        .agents = QG_CROWD_AGENTS_INIT},
               *sim = &state;
    int status = start(sim);
    if (status == EXIT_DONE)
        status = request->trace_file ? output_write(request->trace_file, run_ticks, (void *)&sim)
                                     : run_ticks(NULL, (void *)&sim);
    if (status == EXIT_DONE && request->picture.output)
        status = view_draw(
            &request->picture, nav,
            (picture_subject){.trails = sim->trails, .trail_count = arrlenu(sim->trails)});
    if (status == EXIT_DONE) print_summary(sim);
    qg_crowd_destroy(sim->crowd);
    thread_pool_destroy(sim->pool);
    for (size_t i = 0; i < arrlenu(sim->trails); i++) arrfree(sim->trails[i].points);
    arrfree(sim->trails);
    arrfree(sim->travellers);
    return status;
}

int run_crowd(char **words) {
    crowd_request request = {.seconds = NAN,
                             .tick = 0.05f,
                             .threads = 1,
                             .filter = filter_defaults(),
                             .picture = VIEW_OPTIONS_INIT};
    const flag_group groups[] = {
        {"Agents and results", crowd_flags, &request},
        {"The characters (M is metres; a cost is in metres of plain walking)", filter_flags,
         &request.filter},
        VIEW_FLAG_GROUPS(&request.picture),
        {0}};
    const command_line command = {
        .name = "crowd",
        .usage = "qinggong crowd NAV --agents FILE --seconds S [FLAGS]\n\n"
                 "Walks a crowd to its goals. Its bodies have the size that was baked.",
        .example = "qinggong crowd town.qgnav --agents agents.txt --seconds 60 -o trails.png",
        .groups = groups};
    if (flags_help(&command, words)) return EXIT_DONE;
    navigation nav = {0};
    int status = read_request(&command, words, &request);
    if (status == EXIT_DONE)
        status = view_open(&request.picture, &request.filter, request.nav_file, &nav);
    if (status == EXIT_DONE) status = simulate(&nav, &request);
    navigation_close(&nav);
    scene_options_free(&request.picture.scene);
    return status;
}
