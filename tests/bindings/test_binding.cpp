// The installed C++ header does the job of reference.c, and gets the same bytes. It is built with
// exceptions and without.
#ifndef __cpp_exceptions
// Unreal defines these macros everywhere.
#define check(condition)                                                                           \
    {}
#define verify(condition)                                                                          \
    {}
#define ensure(condition)                                                                          \
    {}
#endif
#include <qinggong/qinggong.hpp>
#undef check
#undef verify
#undef ensure

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>

using qinggong::World;

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static const qg_vec3 start = {5, 0, 5}, goal = {70, 1, 30};

static void require(bool holds, const char *what, int line) {
    if (holds) return;
    (void)std::fprintf(stderr, "line %d: %s (%s)\n", line, what, qinggong::last_error().message);
    std::exit(1);
}

template <class T> static std::vector<T> read(const char *name) {
    std::ifstream file(name, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    std::vector<T> items(bytes.size() / sizeof(T));
    std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
}

static bool matches(qinggong::Span<qg_vec3> points, const char *name) {
    const auto *first = reinterpret_cast<const uint8_t *>(points.data());
    return std::vector<uint8_t>(first, first + 12 * points.size()) == read<uint8_t>(name);
}

template <class Call> static bool refuses(const char *message, Call call) {
    qinggong::last_error().message[0] = '\0';
#ifdef __cpp_exceptions
    try {
        call();
    } catch (const qinggong::Error &error) {
        return std::strstr(error.what(), message);
    }
    return false;
#else
    call();
    return std::strstr(qinggong::last_error().message, message);
#endif
}

static void baking() {
    auto vertices = read<qg_vec3>("vertices.bin");
    const auto triangles = read<uint32_t>("triangles.bin");
    qinggong::BakeOptions options;
    options.settings.flags = QG_KEEP_SPANS;
    options.add_move("soar", QG_TYPE_JUMP, 2, 12, 5);
    REQUIRE(World::bake(vertices, triangles, options).save("cpp.qgnav"));
    REQUIRE(read<uint8_t>("cpp.qgnav") == read<uint8_t>("reference.qgnav"));

    for (qg_vec3 &v : vertices) v = {100 * v.x, 100 * v.z, 100 * v.y};
    options.frame = QG_FRAME_UNREAL;
    World world = World::bake(vertices, triangles, options);
    REQUIRE(world.hint().empty() && world.to_bytes() == read<uint8_t>("reference.qgnav"));
    REQUIRE(world.find_path({500, 500, 0}, {7000, 3000, 100}).points.back().y == 3000);
    options.settings.radius = -5;
    REQUIRE(refuses("radius", [&] { World::bake(vertices, triangles, options); }));
}

static void paths_and_obstacles() {
    World world = World::load("reference.qgnav");
    std::string names;
    for (const qinggong::Leg &leg : world.find_path(start, goal))
        names.append(leg.name).append(" ");
    REQUIRE(names == "walk soar walk " && world.track(0).empty() && world.track(1).size() >= 5);
    REQUIRE(matches(world.find_path(start, goal).points, "path.bin"));
    const qg_filter guard = world.filter({"soar"});
    REQUIRE(!world.find_path(start, goal, &guard).complete());
    REQUIRE(world.nearest_point({5, 1, 5}).position.y == 0 && world.raycast(start, goal).blocked);

    world.change({qinggong::box(7, {20, 0, 11}, 4, 6, 9)});
    REQUIRE(matches(world.for_thread().find_path(start, goal).points, "around.bin"));
    REQUIRE(matches(world.new_instance().find_path(start, goal).points, "path.bin"));
    world.change({}, {7});
    REQUIRE(matches(world.find_path(start, goal).points, "path.bin"));

    REQUIRE(refuses("absent.qgnav", [] { World::load("absent.qgnav"); }));
    REQUIRE(refuses("need finite", [&] { world.find_path({NAN, 0, 0}, goal); }));
    REQUIRE(refuses("no move named fly", [&] { world.filter({"fly"}); }));
}

static void stamina_and_testing_a_move() {
    World world = World::load("reference.qgnav");
    qg_filter tired = world.filter();
    tired.stamina = 5;
    REQUIRE(!world.find_path(start, goal, &tired).complete());
    tired.move_drain[world.move_named("soar")] = 0.25f;
    REQUIRE(world.find_path(start, goal, &tired).complete());
    const qinggong::MoveTest test = world.test_move({39, 0, 20}, {49, 1, 20});
    REQUIRE(test.possible() && test.move == world.move_named("soar") && test.track.back().x == 49);
    REQUIRE(world.test_move(start, goal, {"soar"}).verdict == QG_VERDICT_OUT_OF_REACH);
    REQUIRE(refuses("NULL", [] { World().test_move(start, goal); }));
}

static void a_crowd_outlives_its_world() {
    World world = World::from_bytes(read<uint8_t>("reference.qgnav"));
    qinggong::Crowd crowd = world.crowd();
    world = World();
    for (int i = 0; i < 4; i++) {
        const auto offset = static_cast<float>(2 * i);
        crowd.set_goal(crowd.add({30, 0, 10 + offset}), {60, 1, 20 - offset});
    }
    for (int tick = 0; tick < 100; tick++) crowd.update(0.0625f);
    REQUIRE(matches(crowd.positions(), "crowd.bin"));
    REQUIRE(refuses("agent", [&] { crowd.set_goal(9, goal); }));
    crowd = qinggong::Crowd();
    REQUIRE(!world && refuses("NULL", [&] { world.find_path(start, goal); }));
    REQUIRE(refuses("NULL", [&] { world.change({}, {7}); }));
    REQUIRE(refuses("NULL", [&] { crowd.update(1); }));
}

int main() { // NOLINT(bugprone-exception-escape): an exception fails the test.
    baking();
    paths_and_obstacles();
    stamina_and_testing_a_move();
    a_crowd_outlives_its_world();
}
