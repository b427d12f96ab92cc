-- The twin of time_binding.c, through the Lua module.
local world = require("qinggong").load("reference.qgnav")
local path, tick = math.huge, math.huge
for _ = 1, 5 do
    local start = os.clock()
    for _ = 1, 20000 do world:find_path({35, 0, 5}, {55, 1, 9}) end
    path = math.min(path, 1e6 * (os.clock() - start) / 20000)

    local crowd = world:crowd()
    for i = 0, 999 do
        local x, z = 1 + math.floor(i / 40), 1 + 0.9375 * (i % 40)
        crowd:set_goal(crowd:add({x, 0, z}), {x + 14, 0, z})
    end
    start = os.clock()
    for _ = 1, 100 do
        crowd:update(0.0625)
        crowd:positions()
    end
    tick = math.min(tick, 1e6 * (os.clock() - start) / 100)
    crowd:close()
end
print(("| LuaJIT | %.1f | %.0f |"):format(path, tick))
