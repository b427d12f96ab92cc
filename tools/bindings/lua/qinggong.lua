-- Qinggong for LuaJIT: navigation meshes, with the jumps, drops, leaps and climbs across them.
--
--     local world = require("qinggong").load("level.qgnav")
--     print(table.concat(world:find_path({0, 0, 0}, {20, 4, 5}).moves, " "))
--
-- A point is {x, y, z}, or anything with those three fields. A call that fails raises an error with
-- the library's message. The whole C API is in `qinggong.C` and `qinggong.constants`.
local ffi = require("ffi")
local constants = {}

-- The raw layer goes here.

local C = ffi.load(os.getenv("QINGGONG_LIBRARY") or "qinggong")
local qinggong = {C = C, constants = constants, version = ffi.string(C.qg_version())}

-- Errors, structs and ownership -------------------------------------------------------------------

local err = ffi.new("qg_error")
local vec3 = ffi.typeof("qg_vec3")

local function fail(format, ...)
    error("qinggong: " .. format:format(...), 0)
end

local function check(status)
    if status ~= 0 then fail("%s", ffi.string(err.message)) end
end

local function uint32(value, name)
    if type(value) ~= "number" or value < 0 or value >= 2 ^ 32 or value % 1 ~= 0 then
        fail("%s is %s; need a whole number from 0", name, tostring(value))
    end
    return value
end

-- Makes a struct with its defaults, and then `fields`, but for those that `others` names.
local function new(kind, fields, others)
    local struct = ffi.new(kind)
    C[kind .. "_init"](struct, ffi.sizeof(kind))
    for name, value in pairs(fields or {}) do
        if not (others and others[name]) then
            if not ffi.offsetof(kind, name) then fail("%s has no setting named %s", kind, name) end
            struct[name] = value
            -- An integer that does not fit wraps round, while a float is only rounded.
            local kept = type(value) == "number" and tonumber(struct[name])
            if kept and math.abs(kept - value) > 1e-6 * math.abs(value) + 1e-30 then
                fail("%s is %s, which is out of range", name, value)
            end
        end
    end
    return struct
end

-- A resource is a C object and the count of its users: its Lua objects, and the resources made from
-- it. Finalizers run in no fixed order when Lua exits, so references alone would not do.
local function release(resource)
    resource.users = resource.users - 1
    if resource.users > 0 then return end
    resource.destroy(resource.pointer)
    if resource.parent then release(resource.parent) end
end

-- Calls create(..., &pointer, err). The resource has no users yet.
local function make_resource(kind, parent, create, ...)
    local out, arguments, count = ffi.new(kind .. "*[1]"), {...}, select("#", ...)
    arguments[count + 1], arguments[count + 2] = out, err
    check(create(unpack(arguments, 1, count + 2)))
    if parent then parent.users = parent.users + 1 end
    return {pointer = out[0], destroy = C[kind .. "_destroy"], parent = parent, users = 0}
end

-- Returns a token that holds one use of a resource, until it is collected or given to drop().
local function hold(resource)
    resource.users = resource.users + 1
    return ffi.gc(ffi.new("char[1]"), function() release(resource) end)
end

local function drop(token, resource)
    if token == nil then return end
    ffi.gc(token, nil)
    release(resource)
end

-- Points ------------------------------------------------------------------------------------------

-- A copy of many points, made in one piece. It is indexed from 1, and `data` is the floats.
local Points = ffi.metatype("struct { int count; qg_vec3 data[?]; }", {
    __len = function(self) return self.count end,
    __index = function(self, i)
        if type(i) == "number" and i >= 1 and i <= self.count then return vec3(self.data[i - 1]) end
        return nil
    end,
    __ipairs = function(self)
        return function(_, i)
            if i < self.count then return i + 1, self[i + 1] end
        end, self, 0
    end,
})

local function frame_named(name)
    if name == nil or name == "mesh" then return nil end
    local frame = ffi.new("qg_frame")
    check(C.qg_frame_named(name, frame, err))
    return frame
end

local function to_mesh(frame, p)
    local x, y, z
    if type(p) == "table" and p[1] then
        x, y, z = p[1], p[2], p[3]
    elseif type(p) == "table" or ffi.istype(vec3, p) then
        x, y, z = p.x, p.y, p.z
    end
    if not (x and y and z) then fail("a point needs three numbers") end
    return frame and C.qg_to_mesh(frame, vec3(x, y, z)) or vec3(x, y, z)
end

local function points_from_mesh(frame, source, count)
    local points = Points(count, count)
    C.qg_points_from_mesh(frame, source, count, points.data)
    return points
end

-- Takes triples as a flat list of numbers, a string of packed ones, or an FFI array. Only the list
-- is copied. Returns the data, and how many triples it has.
local function triples(data, kind, name)
    local bytes
    if type(data) == "table" then
        local list = data
        data, bytes = ffi.new(kind .. "[?]", #list), 4 * #list
        for i = 1, #list do data[i - 1] = kind == "float" and list[i] or uint32(list[i], name) end
    elseif type(data) == "string" then
        bytes = #data
    elseif type(data) == "cdata" and tostring(ffi.typeof(data)):find("%]>$") then
        ffi.new("const " .. kind .. "*", data) -- This refuses an array of another type.
        bytes = ffi.sizeof(data)
    end
    if not bytes or bytes % 12 ~= 0 then fail("%s must hold triples", name) end
    return data, bytes / 12
end

-- Moves, links and obstacles ----------------------------------------------------------------------

local function move_names_of(settings)
    local names = {}
    for move = 0, constants.QG_MOVE_COUNT - 1 do
        local name = C.qg_settings_move_name(settings, move)
        if name ~= nil then names[move] = ffi.string(name) end
    end
    return names
end

local function move_number(names, name)
    for move, known in pairs(names) do
        if known == name then return move end
    end
    fail("there is no move named %s", tostring(name))
end

-- A list of moves' names as a set of bits.
local function move_bits(names, list)
    local bits = 0
    for _, name in ipairs(list) do bits = bit.bor(bits, bit.lshift(1, move_number(names, name))) end
    return bits % 2 ^ 32
end

local function named_move(row)
    local struct = new("qg_named_move", row, {name = true, type = true})
    ffi.copy(struct.name, row.name or "", math.min(#(row.name or ""), constants.QG_MOVE_NAME_SIZE))
    struct.type = constants["QG_TYPE_" .. tostring(row.type):upper()]
        or fail("move %s: there is no type named %s", tostring(row.name), tostring(row.type))
    return struct
end

local function hand_link(frame, names, link)
    local from, to = to_mesh(frame, link.from), to_mesh(frame, link.to)
    local struct = new("qg_hand_link", {
        move = move_number(names, link.move or "teleport"), user_id = uint32(link.id or 0, "id"),
        cost = link.cost, two_way = link.two_way and 1 or 0})
    struct.from[0], struct.from[1], struct.to[0], struct.to[1] = from, from, to, to
    return struct
end

-- An obstacle is a box if it has a `size` along the two level axes, and otherwise a cylinder.
local function obstacle(frame, given)
    local struct = new("qg_obstacle", given, {position = true, size = true})
    struct.id, struct.position = uint32(given.id, "id"), to_mesh(nil, given.position)
    if given.size then
        struct.shape, struct.size_x, struct.size_z = constants.QG_OBSTACLE_BOX, unpack(given.size)
    end
    C.qg_obstacle_to_mesh(frame, struct, nil)
    return struct
end

local function array_of(kind, list, convert)
    list = list or {}
    local array = ffi.new(kind .. "[?]", #list)
    for i, item in ipairs(list) do array[i - 1] = convert(item) end
    return array, #list
end

local function track_of(frame, found, crossing)
    return found and points_from_mesh(frame, crossing.points, crossing.point_count) or nil
end

-- Crowds ------------------------------------------------------------------------------------------

local Crowd = {}
Crowd.__index = Crowd

local function open(object)
    if object.token == nil then fail("the %s is closed", object.kind) end
    return object.resource
end

function Crowd:close()
    drop(self.token, self.resource)
    self.token = nil
end

-- Adds an idle agent, and returns its index, from 1, in positions() and the other lists.
-- `settings` are those of qg_agent_settings.
function Crowd:add(position, settings)
    local crowd, id = open(self), ffi.new("qg_agent_id[1]")
    local struct = new("qg_agent_settings", settings)
    check(C.qg_crowd_add(crowd.pointer, to_mesh(self.frame, position), struct, id, err))
    self.filters[id[0]] = settings and settings.filter -- The library keeps only a pointer.
    return id[0] + 1
end

local function agents_of(crowd)
    check(C.qg_crowd_get_agents(open(crowd).pointer, crowd.agents, err))
    return crowd.agents
end

-- The library counts from 0, so its own message would name another agent.
local function agent_id(crowd, agent)
    local agents, id = agents_of(crowd), uint32(agent, "agent") - 1
    if id < 0 or id >= agents.count or agents.statuses[id] == constants.QG_AGENT_NONE then
        fail("agent %d is not in the crowd", agent)
    end
    return id
end

function Crowd:remove(agent)
    C.qg_crowd_remove(open(self).pointer, agent_id(self, agent))
end

for _, name in ipairs({"set_goal", "set_velocity", "place"}) do
    local call = C["qg_crowd_" .. name]
    Crowd[name] = function(self, agent, point)
        check(call(open(self).pointer, agent_id(self, agent), to_mesh(self.frame, point), err))
    end
end

-- Says where the game has moved an agent, such as a player. The others avoid it.
function Crowd:move(agent, position, velocity)
    check(C.qg_crowd_move(open(self).pointer, agent_id(self, agent), to_mesh(self.frame, position),
                          to_mesh(self.frame, velocity or {0, 0, 0}), err))
end

function Crowd:stop(agent)
    check(C.qg_crowd_stop(open(self).pointer, agent_id(self, agent), err))
end

function Crowd:update(seconds)
    check(C.qg_crowd_update(open(self).pointer, seconds, err))
end

for _, name in ipairs({"positions", "velocities"}) do
    Crowd[name] = function(self)
        local agents = agents_of(self)
        return points_from_mesh(self.frame, agents[name], agents.count)
    end
end

-- Returns an agent's status, its move, and the QG_EVENT_ bits of the last update.
function Crowd:state(agent)
    local agents, id = agents_of(self), uint32(agent, "agent") - 1
    if id < 0 or id >= agents.count then fail("agent %d is not in the crowd", agent) end
    return ffi.string(C.qg_agent_status_name(agents.statuses[id])),
        self.move_names[agents.moves[id]], agents.events[id]
end

-- The track of the link that an agent is on, or of the next on its way; or nil.
function Crowd:track(agent)
    local crossing = new("qg_crossing")
    local found = C.qg_crowd_crossing(open(self).pointer, agent_id(self, agent), crossing)
    return track_of(self.frame, found, crossing)
end

-- Worlds ------------------------------------------------------------------------------------------

local World = {}
World.__index = World
local statuses = {[0] = "failed", "partial", "complete"}

local function make_world(mesh, frame)
    -- If a step fails, the collector frees what the earlier ones made.
    local mesh_token = hold(mesh)
    local world = make_resource("qg_world", mesh, C.qg_world_create, mesh.pointer)
    local world_token = hold(world)
    local query = make_resource("qg_query", world, C.qg_query_create, world.pointer)
    local self = {kind = "world", resource = query, token = hold(query), frame = frame,
                  helpers = {}}
    drop(world_token, world)
    drop(mesh_token, mesh)
    local settings = new("qg_settings")
    check(C.qg_mesh_get_settings(mesh.pointer, settings, err))
    self.move_names, self.path = move_names_of(settings), new("qg_path")
    return setmetatable(self, World)
end

local function world_of(self) return open(self).parent end
local function mesh_of(self) return open(self).parent.parent end

function World:close()
    for _, helper in pairs(self.helpers) do drop(helper.token, helper.resource) end
    drop(self.token, self.resource)
    self.token, self.helpers = nil, {}
end

-- The world's rebuilder or its tester, which is made when it is first needed.
local function helper_of(self, kind, ...)
    local mesh = mesh_of(self)
    if not self.helpers[kind] then
        local resource = make_resource(kind, mesh, C[kind .. "_create"], mesh.pointer, ...)
        self.helpers[kind] = {resource = resource, token = hold(resource)}
    end
    return self.helpers[kind].resource
end

-- Another world on the same mesh, with none of this one's changes.
function World:new_instance()
    return make_world(mesh_of(self), self.frame)
end

-- Writes the mesh as it was baked, as a .qgnav.
function World:save(file)
    check(C.qg_mesh_save_file(mesh_of(self).pointer, file, err))
end

function World:to_bytes()
    local mesh, parts = mesh_of(self), {}
    local write = ffi.cast("qg_writer *", function(_, bytes, size)
        parts[#parts + 1] = ffi.string(bytes, size)
        return true
    end)
    local status = C.qg_mesh_save(mesh.pointer, write, nil, err)
    write:free()
    check(status)
    return table.concat(parts)
end
jit.off(World.to_bytes) -- Compiled code must not call C that calls back.

local move_tables = {factors = "move_factor", penalties = "move_penalty", drains = "move_drain"}
local filter_options = {forbid = true, shortest = true, area_costs = true, factors = true,
                        penalties = true, drains = true}

-- Takes `forbid`, a list of moves; `factors`, `penalties` and `drains`, by move; `shortest`;
-- `area_costs`, by area type; and qg_filter's fields, such as `stamina`.
function World:filter(options)
    options = options or {}
    local filter, names = new("qg_filter", options, filter_options), self.move_names
    if options.shortest then C.qg_filter_set_shortest(filter) end
    if options.forbid then filter.forbidden_moves = move_bits(names, options.forbid) end
    for option, field in pairs(move_tables) do
        for name, value in pairs(options[option] or {}) do
            filter[field][move_number(names, name)] = value
        end
    end
    for area, cost in pairs(options.area_costs or {}) do
        if uint32(area, "area") >= constants.QG_AREA_COUNT then
            fail("there is no area %d", area)
        end
        filter.area_cost[area] = cost
    end
    return filter
end

-- Returns {status, points, moves, length, cost}. Leg i runs from points[i] to points[i + 1].
function World:find_path(start, goal, filter)
    local frame, path, moves = self.frame, self.path, {}
    check(C.qg_find_path(open(self).pointer, to_mesh(frame, start), to_mesh(frame, goal), filter,
                         path, err))
    local count = tonumber(path.point_count)
    for leg = 1, count - 1 do moves[leg] = self.move_names[path.moves[leg - 1]] end
    return {status = statuses[path.status], points = points_from_mesh(frame, path.points, count),
            moves = moves, length = path.length, cost = path.cost}
end

-- Tests whether one of `moves`, a list of names, or else any move, goes straight from one point to
-- another, whether or not a link does. Returns the verdict, such as "out_of_reach"; and if that is
-- "possible", the move and its track. The mesh must be baked with keep_spans.
function World:test_move(from, to, moves, filter)
    local frame, verdict, crossing = self.frame, ffi.new("qg_move_verdict[1]"), new("qg_crossing")
    check(C.qg_test_move(helper_of(self, "qg_tester").pointer, open(self).pointer,
                         moves and move_bits(self.move_names, moves) or 0xffffffff,
                         to_mesh(frame, from), to_mesh(frame, to), filter, verdict, crossing, err))
    local name = ffi.string(C.qg_move_verdict_name(verdict[0]))
    if verdict[0] ~= constants.QG_VERDICT_POSSIBLE then return name end
    return name, self.move_names[crossing.move], track_of(frame, true, crossing)
end

-- The track of one leg of the last path, or nil if that is a walk.
function World:track(leg)
    local crossing = new("qg_crossing")
    local found = C.qg_path_crossing(open(self).pointer, uint32(leg - 1, "leg - 1"), crossing)
    return track_of(self.frame, found, crossing)
end

local function position_of(frame, spot)
    return spot.polygon ~= 0 and C.qg_from_mesh(frame, spot.position) or nil
end

function World:nearest_point(point, filter)
    local spot = ffi.new("qg_spot")
    check(C.qg_nearest_point(open(self).pointer, to_mesh(self.frame, point), filter, spot, err))
    return position_of(self.frame, spot)
end

-- Walks straight. Returns whether it was blocked, where it ended, and the fraction of the way.
function World:raycast(start, target, filter)
    local spot, hit = ffi.new("qg_spot"), new("qg_ray_hit")
    spot.position = to_mesh(self.frame, start)
    check(C.qg_raycast(open(self).pointer, spot, to_mesh(self.frame, target), filter, hit, err))
    return hit.blocked ~= 0, position_of(self.frame, hit["end"]), hit.fraction
end

-- Opens or shuts the volumes and the links that carry an id.
function World:switch(id, on)
    check(C.qg_world_switch_polygons(world_of(self).pointer, uint32(id, "id"), on, err))
    check(C.qg_world_switch_links(world_of(self).pointer, id, on, err))
end

-- Takes {from, to, move, id, cost, two_way}, and returns a handle for remove_link().
function World:add_link(link)
    local struct, handle = hand_link(self.frame, self.move_names, link), ffi.new("qg_link_id[1]")
    check(C.qg_world_add_link(world_of(self).pointer, struct, ffi.sizeof(struct), handle, err))
    return handle[0]
end

function World:remove_link(handle)
    check(C.qg_world_remove_link(world_of(self).pointer, handle, err))
end

-- Takes {put = obstacles, remove = ids}. The mesh must be baked with keep_spans.
function World:change(given)
    local rebuilder, change = helper_of(self, "qg_rebuilder", nil), new("qg_change")
    local arrays = {}
    arrays.obstacles, change.obstacle_count =
        array_of("qg_obstacle", given.put, function(item) return obstacle(self.frame, item) end)
    arrays.removed, change.removed_count =
        array_of("uint32_t", given.remove, function(id) return uint32(id, "id") end)
    change.obstacles, change.removed = arrays.obstacles, arrays.removed
    rebuilder.arrays = arrays -- This keeps them from the collector during the call.
    check(C.qg_rebuild(rebuilder.pointer, world_of(self).pointer, change, err))
end

-- `settings` are those of qg_crowd_settings.
function World:crowd(settings)
    local world, struct = world_of(self), new("qg_crowd_settings", settings)
    local crowd = make_resource("qg_crowd", world, C.qg_crowd_create, world.pointer, struct)
    return setmetatable({kind = "crowd", resource = crowd, token = hold(crowd), frame = self.frame,
                         move_names = self.move_names, filters = {},
                         agents = new("qg_crowd_agents")}, Crowd)
end

function qinggong.load(file, frame)
    frame = frame_named(frame)
    return make_world(make_resource("qg_mesh", nil, C.qg_mesh_load_file, file, nil), frame)
end

function qinggong.from_bytes(bytes, frame)
    frame = frame_named(frame)
    return make_world(make_resource("qg_mesh", nil, C.qg_mesh_load, bytes, #bytes, nil), frame)
end

local bake_options = {frame = true, moves = true, volumes = true, links = true, obstacles = true,
                      keep_spans = true, two_sided = true, threads = true}

local function settings_of(options)
    local settings, moves = new("qg_settings", options, bake_options), options.moves or {}
    settings.flags = bit.bor(settings.flags, options.keep_spans and constants.QG_KEEP_SPANS or 0,
                             options.two_sided and constants.QG_TWO_SIDED or 0)
    settings.move_count = #moves -- The library refuses more than fit.
    for i = 1, math.min(#moves, constants.QG_MAX_NAMED_MOVES) do
        settings.moves[i - 1] = named_move(moves[i])
    end
    check(C.qg_settings_check(settings, err))
    return settings
end

-- A volume is {outline = {a, b, a, b, ...}, bottom, top, id, area, flags, rules}.
local function volume(given, arrays)
    local outline = ffi.new("float[?]", #given.outline, given.outline)
    arrays[#arrays + 1] = outline
    return new("qg_volume", {
        outline = outline, corner_count = #given.outline / 2, bottom = given.bottom,
        top = given.top, user_id = uint32(given.id or 0, "id"),
        surface = {given.area or 0, given.rules or 0, given.flags or 0}})
end

-- Bakes triangles, whose indices count from 0. `options` holds qg_settings' fields, and those of
-- `bake_options`. Returns a world, and a warning if the level seems to be in another frame.
function qinggong.bake(vertices, triangles, options)
    options = options or {}
    local frame, settings, input = frame_named(options.frame), settings_of(options), new("qg_input")
    local names, arrays = move_names_of(settings), {}
    arrays.vertices, input.vertex_count = triples(vertices, "float", "vertices")
    arrays.triangles, input.triangle_count = triples(triangles, "uint32_t", "triangles")
    arrays.volumes, input.volume_count =
        array_of("qg_volume", options.volumes, function(item) return volume(item, arrays) end)
    arrays.links, input.link_count = array_of("qg_hand_link", options.links, function(item)
        return hand_link(nil, names, item)
    end)
    arrays.obstacles, input.obstacle_count =
        array_of("qg_obstacle", options.obstacles, function(item) return obstacle(nil, item) end)
    input.vertices = ffi.cast("const float *", arrays.vertices)
    input.triangles = ffi.cast("const uint32_t *", arrays.triangles)
    input.volumes, input.links, input.obstacles = arrays.volumes, arrays.links, arrays.obstacles
    input.frame = frame

    local hints, how = new("qg_hints"), new("qg_bake_options", {threads = options.threads})
    check(C.qg_input_hints(input, settings, nil, hints, err))
    local mesh = make_resource("qg_mesh", nil, C.qg_bake, input, settings, how)
    arrays.vertices = nil -- Using the table here keeps its arrays from the collector until now.
    return make_world(mesh, frame), hints.flags ~= 0 and ffi.string(hints.message) or nil
end

return qinggong
