// Qinggong for C++11: owners, spans and range-for over the C API, which stays usable beside them.
//
//     qinggong::World world = qinggong::World::load("level.qgnav");
//     for (const qinggong::Leg &leg : world.find_path(start, goal)) play(leg.name, leg.from,
//     leg.to);
//
// Owners can be moved, and destroyed in any order: each keeps alive what it was made from. A call
// that fails throws qinggong::Error. Without exceptions, as in Unreal, it returns an empty result
// instead, and qinggong::last_error() says why.
#ifndef QINGGONG_HPP
#define QINGGONG_HPP

#include "qinggong.h"

#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// A method that changes the C object is not const, although the pointer to that stays as it is.
// NOLINTBEGIN(readability-make-member-function-const)
namespace qinggong {

/** A view of contiguous items, made from anything with data() and size(). */
template <class T> class Span {
  public:
    Span() = default;
    Span(const T *first, size_t count) : first_(first), count_(count) {
    }
    template <class Container,
              class = typename std::enable_if<std::is_convertible<
                  decltype(std::declval<const Container &>().data()), const T *>::value>::type>
    Span(const Container &items) : Span(items.data(), items.size()) {
    }
    template <size_t N> Span(const T (&items)[N]) : Span(items, N) {
    }
    const T *data() const {
        return first_;
    }
    size_t size() const {
        return count_;
    }
    const T *begin() const {
        return first_;
    }
    const T *end() const {
        return first_ + count_;
    }
    const T &operator[](size_t index) const {
        return first_[index];
    }

  private:
    const T *first_ = nullptr;
    size_t count_ = 0;
};

struct Error : std::runtime_error {
    explicit Error(const qg_error &error)
        : std::runtime_error(error.message), status(error.status), item(error.item) {
    }
    qg_status status;
    int32_t item;
};

/** Why this thread's last failed call failed. */
inline qg_error &last_error() {
    static thread_local qg_error error = {QG_OK, -1, ""};
    return error;
}

namespace detail {

// Names here keep clear of Unreal's macros, such as check() and verify().
inline bool ok(qg_status status) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    if (status != QG_OK) throw Error(last_error());
#endif
    return status == QG_OK;
}

inline bool fail(const char *message, const char *subject = "") {
    last_error() = {QG_ERR_ARGUMENT, -1, ""};
    (void)std::snprintf(last_error().message, sizeof(qg_error::message), "%s%s", message, subject);
    return ok(QG_ERR_ARGUMENT);
}

template <class T> T defaults(void (*initialize)(T *, size_t)) {
    T value;
    initialize(&value, sizeof value);
    return value;
}

// Calls create(arguments..., &object, error). The deleter holds `parent`, which so goes later.
template <class T, class Create, class... Arguments>
std::shared_ptr<T> own(const std::shared_ptr<const void> &parent, void (*destroy)(T *),
                       Create create, Arguments... arguments) {
    T *object = nullptr;
    if (!ok(create(arguments..., &object, &last_error()))) return nullptr;
    return std::shared_ptr<T>(object, [destroy, parent](T *owned) { destroy(owned); });
}

// Returns the points themselves in the mesh's own frame, and otherwise a copy in `storage`.
inline Span<qg_vec3> from_mesh(const qg_frame &frame, Span<qg_vec3> points,
                               std::vector<qg_vec3> &storage) {
    if (frame.unit == 1 && (frame.flags & ~uint32_t(QG_FRAME_CLOCKWISE)) == 0) return points;
    storage.resize(points.size());
    qg_points_from_mesh(&frame, points.data(), points.size(), storage.data());
    return storage;
}

inline std::vector<qg_vec3> track_of(const qg_frame &frame, const qg_crossing &crossing) {
    std::vector<qg_vec3> points(crossing.point_count);
    qg_points_from_mesh(&frame, crossing.points, points.size(), points.data());
    return points;
}

} // namespace detail

/** How to bake. The C structs start with their defaults, and hold whatever else a level has. */
struct BakeOptions {
    qg_frame frame = QG_FRAME_INIT;
    qg_settings settings = detail::defaults(qg_settings_init);
    qg_input input = detail::defaults(qg_input_init);
    qg_bake_options running = detail::defaults(qg_bake_options_init);

    /** Adds a row to the table of named moves, and returns it for its other fields to be set. */
    qg_named_move &add_move(const char *name, uint32_t type, float rise, float reach,
                            float fall = 0) {
        // The bake refuses a count that is too high, and a name that has no room for its NUL.
        qg_named_move &row = settings.moves[settings.move_count++ % QG_MAX_NAMED_MOVES];
        row = detail::defaults(qg_named_move_init);
        for (size_t i = 0; name && name[i] && i < sizeof row.name; i++) row.name[i] = name[i];
        row.type = type, row.rise = rise, row.reach = reach, row.fall = fall;
        return row;
    }
};

/** An upright box, along the two level axes, whose bottom has its middle at `position`. */
inline qg_obstacle box(uint32_t id, qg_vec3 position, float size_x, float size_z, float height,
                       float turn = 0) {
    qg_obstacle made = detail::defaults(qg_obstacle_init);
    made.id = id, made.shape = QG_OBSTACLE_BOX, made.position = position;
    made.size_x = size_x, made.size_z = size_z, made.height = height, made.turn = turn;
    return made;
}

inline qg_obstacle cylinder(uint32_t id, qg_vec3 position, float radius, float height) {
    qg_obstacle made = detail::defaults(qg_obstacle_init);
    made.id = id, made.position = position, made.radius = radius, made.height = height;
    return made;
}

struct Leg {
    qg_vec3 from, to;
    qg_move move;
    const char *name; // It lasts as long as the path or the world.
};

/** A path that owns its points. Iterating over it gives its legs. */
struct Path {
    qg_path_status status = QG_PATH_FAILED;
    std::vector<qg_vec3> points;
    std::vector<qg_move> moves;
    float length = 0, cost = 0;
    std::shared_ptr<const qg_mesh> mesh;

    struct Iterator {
        const Path *path;
        size_t index;
        Leg operator*() const {
            const qg_move move = path->moves[index];
            return {path->points[index], path->points[index + 1], move,
                    qg_mesh_move_name(path->mesh.get(), move)};
        }
        Iterator &operator++() {
            return index++, *this;
        }
        bool operator!=(const Iterator &other) const {
            return index != other.index;
        }
    };
    Iterator begin() const {
        return {this, 0};
    }
    Iterator end() const {
        return {this, moves.size()};
    }
    bool complete() const {
        return status == QG_PATH_COMPLETE;
    }
};

/** Whether a move can be made. If it can, `move` makes it, along `track`. */
struct MoveTest {
    qg_move_verdict verdict = QG_VERDICT_OFF_MESH;
    qg_move move = QG_MOVE_WALK;
    std::vector<qg_vec3> track;

    bool possible() const {
        return verdict == QG_VERDICT_POSSIBLE;
    }
};

/** Agents that walk to their goals and avoid each other. An agent is an index into the spans, which
 *  last until the crowd is next called. One thread at a time may use it. */
class Crowd {
  public:
    Crowd() = default;
    Crowd(Crowd &&) = default;
    Crowd &operator=(Crowd &&) = default;
    ~Crowd() = default;
    qg_crowd *get() const {
        return crowd_.get();
    }

    /** Adds an idle agent. The crowd keeps its own copy of the settings' filter. */
    qg_agent_id add(qg_vec3 position,
                    qg_agent_settings settings = detail::defaults(qg_agent_settings_init)) {
        settings.filter = settings.filter ? keep(*settings.filter) : nullptr;
        qg_agent_id agent = UINT32_MAX;
        detail::ok(qg_crowd_add(get(), to_mesh(position), &settings, &agent, &last_error()));
        return agent;
    }
    bool remove(qg_agent_id agent) {
        return qg_crowd_remove(get(), agent);
    }
    bool set_goal(qg_agent_id agent, qg_vec3 goal) {
        return detail::ok(qg_crowd_set_goal(get(), agent, to_mesh(goal), &last_error()));
    }
    bool set_velocity(qg_agent_id agent, qg_vec3 velocity) {
        return detail::ok(qg_crowd_set_velocity(get(), agent, to_mesh(velocity), &last_error()));
    }
    /** Says where the game has moved an agent, such as a player. The others avoid it. */
    bool move(qg_agent_id agent, qg_vec3 position, qg_vec3 velocity = {0, 0, 0}) {
        return detail::ok(
            qg_crowd_move(get(), agent, to_mesh(position), to_mesh(velocity), &last_error()));
    }
    bool place(qg_agent_id agent, qg_vec3 position) {
        return detail::ok(qg_crowd_place(get(), agent, to_mesh(position), &last_error()));
    }
    bool stop(qg_agent_id agent) {
        return detail::ok(qg_crowd_stop(get(), agent, &last_error()));
    }
    bool update(float seconds) {
        return detail::ok(qg_crowd_update(get(), seconds, &last_error()));
    }

    Span<qg_vec3> positions() {
        return detail::from_mesh(frame_, read(&qg_crowd_agents::positions), positions_);
    }
    Span<qg_vec3> velocities() {
        return detail::from_mesh(frame_, read(&qg_crowd_agents::velocities), velocities_);
    }
    Span<qg_agent_status> statuses() const {
        return read(&qg_crowd_agents::statuses);
    }
    Span<qg_move> moves() const {
        return read(&qg_crowd_agents::moves);
    }
    Span<uint32_t> events() const {
        return read(&qg_crowd_agents::events);
    }
    /** The track of the link that an agent is on, or of the next on its way; or no points. */
    std::vector<qg_vec3> track(qg_agent_id agent) const {
        qg_crossing crossing = detail::defaults(qg_crossing_init);
        (void)qg_crowd_crossing(get(), agent, &crossing);
        return detail::track_of(frame_, crossing);
    }

  private:
    friend class World;
    qg_vec3 to_mesh(qg_vec3 point) const {
        return qg_to_mesh(&frame_, point);
    }
    template <class T> Span<T> read(const T *qg_crowd_agents::*array) const {
        qg_crowd_agents agents = detail::defaults(qg_crowd_agents_init);
        detail::ok(qg_crowd_get_agents(get(), &agents, &last_error()));
        return {agents.*array, agents.count};
    }
    // Equal filters share one copy, since agents share a search only if they have one filter.
    const qg_filter *keep(const qg_filter &filter) {
        for (const auto &kept : filters_)
            if (std::memcmp(kept.get(), &filter, sizeof filter) == 0) // NOLINT: it has no padding.
                return kept.get();
        filters_.emplace_back(new qg_filter(filter));
        return filters_.back().get();
    }

    std::vector<std::unique_ptr<qg_filter>> filters_;
    std::shared_ptr<qg_crowd> crowd_;
    qg_frame frame_ = QG_FRAME_INIT;
    std::vector<qg_vec3> positions_, velocities_;
};

/** One instance of a mesh, with a query. One thread at a time may use it; for_thread() gives
 * another thread its own. One that is empty, or was moved from, is false, and its calls fail. */
class World {
  public:
    World() = default;
    World(World &&) = default;
    World &operator=(World &&) = default;
    ~World() = default;

    static World load(const std::string &file, const qg_frame &frame = QG_FRAME_INIT) {
        return {detail::own(nullptr, qg_mesh_destroy, qg_mesh_load_file, file.c_str(), nullptr),
                nullptr, frame};
    }
    static World from_bytes(Span<uint8_t> bytes, const qg_frame &frame = QG_FRAME_INIT) {
        return {detail::own(nullptr, qg_mesh_destroy, qg_mesh_load, bytes.data(), bytes.size(),
                            nullptr),
                nullptr, frame};
    }
    /** Bakes triangles, in place. See hint() if the result looks wrong. */
    static World bake(Span<qg_vec3> vertices, Span<uint32_t> triangles, BakeOptions options = {}) {
        if (triangles.size() % 3 != 0 && !detail::fail("triangles must hold triples")) return {};
        qg_input &input = options.input;
        input.vertices = reinterpret_cast<const float *>(vertices.data());
        input.vertex_count = vertices.size();
        input.triangles = triangles.data(), input.triangle_count = triangles.size() / 3;
        input.frame = &options.frame;
        qg_hints hints = detail::defaults(qg_hints_init);
        (void)qg_input_hints(&input, &options.settings, nullptr, &hints, nullptr);
        World world(detail::own(nullptr, qg_mesh_destroy, qg_bake, &input, &options.settings,
                                &options.running),
                    nullptr, options.frame);
        world.hint_ = hints.message;
        return world;
    }

    explicit operator bool() const {
        return query_ != nullptr;
    }
    /** What looked wrong with the level's axes, unit or winding; or nothing. */
    const std::string &hint() const {
        return hint_;
    }
    /** The C objects, for the rest of the API. Their points are in the mesh's frame. */
    const qg_mesh *mesh() const {
        return mesh_.get();
    }
    qg_world *get() const {
        return world_.get();
    }
    qg_query *query() const {
        return query_.get();
    }

    /** Another world on the same mesh, with none of this one's changes. */
    World new_instance() const {
        return is_open() ? World(mesh_, nullptr, frame_) : World();
    }
    /** The same world, changes and all, with a query of its own. */
    World for_thread() const {
        return is_open() ? World(mesh_, world_, frame_) : World();
    }

    /** These write the mesh as it was baked, as a .qgnav. */
    bool save(const std::string &file) const {
        return detail::ok(qg_mesh_save_file(mesh(), file.c_str(), &last_error()));
    }
    std::vector<uint8_t> to_bytes() const {
        // The room is made first, so that no exception has to pass through C.
        qg_mesh_info info = detail::defaults(qg_mesh_info_init);
        if (!detail::ok(qg_mesh_get_info(mesh(), &info, &last_error()))) return {};
        std::vector<uint8_t> bytes;
        bytes.reserve(static_cast<size_t>(info.file_bytes));
        qg_writer *append = [](void *user, const void *part, size_t size) {
            const auto *first = static_cast<const uint8_t *>(part);
            auto &out = *static_cast<std::vector<uint8_t> *>(user);
            out.insert(out.end(), first, first + size);
            return true;
        };
        if (!detail::ok(qg_mesh_save(mesh(), append, &bytes, &last_error()))) bytes.clear();
        return bytes;
    }

    const char *move_name(qg_move move) const {
        return qg_mesh_move_name(mesh(), move);
    }
    /** A move's number, to index a filter's arrays with. After a failure it is QG_MOVE_WALK. */
    qg_move move_named(const char *name) const {
        for (qg_move move = 0; name && move < QG_MOVE_COUNT; move++)
            if (move_name(move) && std::strcmp(move_name(move), name) == 0) return move;
        detail::fail("there is no move named ", name ? name : "NULL");
        return QG_MOVE_WALK;
    }
    /** The default filter, without the moves that are named. Set any other field, such as
     *  `stamina`, yourself. */
    qg_filter filter(std::initializer_list<const char *> forbid = {}) const {
        qg_filter made = detail::defaults(qg_filter_init);
        made.forbidden_moves = move_bits(forbid);
        return made;
    }

    Path find_path(qg_vec3 start, qg_vec3 goal, const qg_filter *filter = nullptr) {
        qg_path found = QG_PATH_INIT;
        Path path;
        if (!detail::ok(qg_find_path(query(), to_mesh(start), to_mesh(goal), filter, &found,
                                     &last_error())))
            return path;
        path.status = found.status, path.length = found.length, path.cost = found.cost;
        path.mesh = mesh_;
        path.points.resize(found.point_count);
        qg_points_from_mesh(&frame_, found.points, found.point_count, path.points.data());
        if (found.point_count > 1)
            path.moves.assign(found.moves, found.moves + found.point_count - 1);
        return path;
    }
    /** The track of one leg of the last path, or no points if that is a walk. */
    std::vector<qg_vec3> track(size_t leg) const {
        qg_crossing crossing = detail::defaults(qg_crossing_init);
        (void)qg_path_crossing(query(), leg, &crossing);
        return detail::track_of(frame_, crossing);
    }
    /** Tests whether one of `moves`, or any move if none is named, goes straight from one point to
     *  another, whether or not a link does. The mesh must be baked with QG_KEEP_SPANS. */
    MoveTest test_move(qg_vec3 from, qg_vec3 to, std::initializer_list<const char *> moves = {},
                       const qg_filter *filter = nullptr) {
        if (!tester_) tester_ = detail::own(mesh_, qg_tester_destroy, qg_tester_create, mesh());
        qg_crossing crossing = detail::defaults(qg_crossing_init);
        const uint32_t bits = moves.size() ? move_bits(moves) : UINT32_MAX;
        MoveTest test;
        if (!tester_ ||
            !detail::ok(qg_test_move(tester_.get(), query(), bits, to_mesh(from), to_mesh(to),
                                     filter, &test.verdict, &crossing, &last_error())))
            return {};
        if (test.possible())
            test.move = crossing.move, test.track = detail::track_of(frame_, crossing);
        return test;
    }
    /** The spot's polygon is 0 if there is none. */
    qg_spot nearest_point(qg_vec3 point, const qg_filter *filter = nullptr) {
        qg_spot spot = {0, {0, 0, 0}, 0};
        detail::ok(qg_nearest_point(query(), to_mesh(point), filter, &spot, &last_error()));
        spot.position = qg_from_mesh(&frame_, spot.position);
        return spot;
    }
    qg_ray_hit raycast(qg_vec3 start, qg_vec3 target, const qg_filter *filter = nullptr) {
        qg_ray_hit hit = QG_RAY_HIT_INIT;
        if (!detail::ok(qg_raycast(query(), {0, to_mesh(start), 0}, to_mesh(target), filter, &hit,
                                   &last_error())))
            hit.blocked = 1;
        const qg_frame directions = {1, frame_.flags, 0};
        hit.end.position = qg_from_mesh(&frame_, hit.end.position);
        hit.normal = qg_from_mesh(&directions, hit.normal);
        return hit;
    }

    /** Opens or shuts the volumes and the links that carry an id. */
    bool set_switch(uint32_t id, bool on) {
        return detail::ok(qg_world_switch_polygons(get(), id, on, &last_error())) &&
               detail::ok(qg_world_switch_links(get(), id, on, &last_error()));
    }
    qg_link_id add_link(qg_hand_link link) {
        qg_points_to_mesh(&frame_, link.from, 2, link.from);
        qg_points_to_mesh(&frame_, link.to, 2, link.to);
        qg_points_to_mesh(&frame_, link.via, QG_MAX_VIA_POINTS, link.via);
        qg_link_id handle = 0;
        detail::ok(qg_world_add_link(get(), &link, sizeof link, &handle, &last_error()));
        return handle;
    }
    bool remove_link(qg_link_id handle) {
        return detail::ok(qg_world_remove_link(get(), handle, &last_error()));
    }
    /** Adds, moves and removes obstacles, by id. The mesh must be baked with QG_KEEP_SPANS. */
    bool change(std::vector<qg_obstacle> put, const std::vector<uint32_t> &remove = {}) {
        if (!rebuilder_)
            rebuilder_ =
                detail::own(mesh_, qg_rebuilder_destroy, qg_rebuilder_create, mesh(), nullptr);
        std::vector<std::vector<float>> outlines(put.size());
        for (size_t i = 0; i < put.size(); i++) {
            outlines[i].resize(put[i].shape == QG_OBSTACLE_PRISM ? 2 * 64 : 0);
            qg_obstacle_to_mesh(&frame_, &put[i], outlines[i].data());
        }
        qg_change asked = detail::defaults(qg_change_init);
        asked.obstacles = put.data(), asked.obstacle_count = put.size();
        asked.removed = remove.data(), asked.removed_count = remove.size();
        return rebuilder_ && detail::ok(qg_rebuild(rebuilder_.get(), get(), &asked, &last_error()));
    }

    Crowd crowd(const qg_crowd_settings *settings = nullptr) const {
        Crowd made;
        made.crowd_ = detail::own(world_, qg_crowd_destroy, qg_crowd_create, get(), settings);
        made.frame_ = frame_;
        return made;
    }

  private:
    // With no `world`, it makes one. With no `mesh`, an earlier step has failed and said why.
    World(std::shared_ptr<qg_mesh> mesh, std::shared_ptr<qg_world> world, const qg_frame &frame)
        : mesh_(std::move(mesh)), world_(std::move(world)), frame_(frame) {
        if (!mesh_ || !detail::ok(qg_frame_check(&frame, &last_error()))) return;
        if (!world_) world_ = detail::own(mesh_, qg_world_destroy, qg_world_create, mesh_.get());
        if (world_) query_ = detail::own(world_, qg_query_destroy, qg_query_create, world_.get());
    }
    uint32_t move_bits(std::initializer_list<const char *> names) const {
        uint32_t bits = 0;
        for (const char *name : names) bits |= QG_MOVE_BIT(move_named(name));
        return bits & ~QG_MOVE_BIT(QG_MOVE_WALK);
    }
    bool is_open() const {
        return query_ || detail::fail("the world is empty");
    }
    qg_vec3 to_mesh(qg_vec3 point) const {
        return qg_to_mesh(&frame_, point);
    }

    std::shared_ptr<qg_mesh> mesh_;
    std::shared_ptr<qg_world> world_;
    std::shared_ptr<qg_query> query_;
    std::shared_ptr<qg_rebuilder> rebuilder_;
    std::shared_ptr<qg_tester> tester_;
    qg_frame frame_ = QG_FRAME_INIT;
    std::string hint_;
};

} // namespace qinggong
// NOLINTEND(readability-make-member-function-const)

#endif
