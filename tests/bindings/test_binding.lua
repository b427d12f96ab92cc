-- The installed Lua module does the job of reference.c, and gets the same bytes.
local ffi = require("ffi")
local qinggong = require("qinggong")

local function read(name)
    local file = assert(io.open(name, "rb"))
    local bytes = file:read("*a")
    file:close()
    return bytes
end

local function expect(points, name)
    assert(ffi.string(points.data, 12 * #points) == read(name), name)
end

local function refuses(message, call, ...)
    local done, why = pcall(call, ...)
    assert(not done and why:find(message, 1, true), why)
end

local start, goal = {5, 0, 5}, {x = 70, y = 1, z = 30}
local vertices, triangles = read("vertices.bin"), read("triangles.bin")
local options = {keep_spans = true,
                 moves = {{name = "soar", type = "jump", rise = 2, reach = 12, fall = 5}}}

-- Baking from strings, FFI arrays and lists; and in another frame.
local floats, centimetres = ffi.new("float[24]"), {}
ffi.copy(floats, vertices, 96)
for i = 0, 21, 3 do
    centimetres[i + 1], centimetres[i + 2] = 100 * floats[i], 100 * floats[i + 2]
    centimetres[i + 3] = 100 * floats[i + 1]
end
assert(qinggong.bake(floats, triangles, options):to_bytes() == read("reference.qgnav"))
qinggong.bake(vertices, triangles, options):save("lua.qgnav")
options.frame = "unreal"
assert(qinggong.bake(centimetres, triangles, options):to_bytes() == read("reference.qgnav"))
options.volumes = {{outline = {2000, -100, 2100, -100, 2100, 4100, 2000, 4100}, bottom = -100,
                    top = 900, id = 4}}
local unreal = qinggong.bake(centimetres, triangles, options)
local far = unreal:find_path({500, 500, 0}, {7000, 3000, 100}).points
assert(far[#far].y == 3000 and far[#far].z == 100 and far[#far + 1] == nil)
unreal:switch(4, false)
assert(unreal:find_path({500, 500, 0}, {7000, 3000, 100}).status == "partial")

-- Paths, filters and links.
local world = qinggong.load("lua.qgnav")
local path = world:find_path(start, goal)
expect(path.points, "path.bin")
assert(path.status == "complete" and table.concat(path.moves, " ") == "walk soar walk")
assert(world:track(1) == nil and #world:track(2) >= 5)
local guard = world:filter({forbid = {"soar"}})
assert(world:find_path(start, goal, guard).status == "partial")
local link = world:add_link({from = {6, 0, 6}, to = {69, 1, 29}})
assert(world:find_path(start, goal, guard).moves[2] == "teleport")
world:remove_link(link)
assert(world:nearest_point({5, 1, 5}).y == 0 and world:raycast(start, goal))

local corners = 0
for i, point in ipairs(path.points) do corners = point.x == path.points[i].x and i end
assert(corners == 4 and world:find_path(start, goal, world:filter()).status == "complete")

-- Stamina, and testing a move.
assert(world:find_path(start, goal, world:filter({stamina = 5})).status == "partial")
local fit = world:filter({stamina = 5, drains = {soar = 0.25}})
assert(world:find_path(start, goal, fit).status == "complete")
local verdict, move, track = world:test_move({39, 0, 20}, {49, 1, 20})
assert(verdict == "possible" and move == "soar" and track[#track].x == 49)
assert(world:test_move(start, goal, {"soar"}) == "out_of_reach")

-- Obstacles.
world:change({put = {{id = 7, position = {20, 0, 11}, size = {4, 6}, height = 9}}})
expect(world:find_path(start, goal).points, "around.bin")
expect(world:new_instance():find_path(start, goal).points, "path.bin")
world:change({remove = {7}})
expect(world:find_path(start, goal).points, "path.bin")

-- Bad arguments.
refuses("absent.qgnav", qinggong.load, "absent.qgnav")
refuses("need finite", world.find_path, world, {0 / 0, 0, 0}, goal)
refuses("three numbers", world.find_path, world, {1, 2}, goal)
refuses("no setting named radious", qinggong.bake, vertices, triangles, {radious = 1})
refuses("names vertex 99", qinggong.bake, vertices, {0, 1, 99})
refuses("out of range", world.filter, world, {forbidden_flags = 65536})
refuses("no move named fly", world.filter, world, {forbid = {"fly"}})

-- A crowd outlives its closed world, and both then refuse.
local first = qinggong.from_bytes(read("reference.qgnav"))
local crowd = first:crowd()
first:close()
first:close()
collectgarbage()
for i = 0, 3 do crowd:set_goal(crowd:add({30, 0, 10 + 2 * i}), {60, 1, 20 - 2 * i}) end
for _ = 1, 100 do crowd:update(0.0625) end
expect(crowd:positions(), "crowd.bin")
assert(crowd:state(1) ~= "idle")
refuses("agent 9 ", crowd.set_goal, crowd, 9, goal)
crowd:close()
refuses("world is closed", first.find_path, first, start, goal)
refuses("crowd is closed", crowd.update, crowd, 1)

-- This one is left for Lua to free as it exits, with its world.
world:crowd():add(start, {filter = guard, speed = 3})
