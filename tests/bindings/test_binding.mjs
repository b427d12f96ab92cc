// The npm package, installed from its archive, does the job of reference.c and gets the same bytes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as qinggong from "qinggong";

const { memory, raw } = qinggong;
const bufferOf = (name) => Uint8Array.from(readFileSync(name)).buffer;
const VERTICES = new Float32Array(bufferOf("vertices.bin"));
const TRIANGLES = new Uint32Array(bufferOf("triangles.bin"));
const START = [5, 0, 5];
const GOAL = { x: 70, y: 1, z: 30 };
const SOAR = { name: "soar", type: "jump", rise: 2, reach: 12, fall: 5 };

const bake = (options, vertices = VERTICES, triangles = TRIANGLES) =>
  qinggong.bake(vertices, triangles, { moves: [SOAR], keepSpans: true, ...options });
const load = () => qinggong.load(readFileSync("reference.qgnav"));
const expect = (data, file) => assert.deepEqual(Buffer.from(data.buffer), readFileSync(file));
const rowsOf = (flat) =>
  Array.from({ length: flat.length / 3 }, (_, i) => [...flat.slice(3 * i, 3 * i + 3)]);

assert.throws(load, /await init/);
await assert.rejects(qinggong.init("absent.wasm"), /absent.wasm/);
await qinggong.init();

test("any kind of array bakes the same bytes", () => {
  expect(bake().save(), "reference.qgnav");
  expect(bake({}, Float64Array.from(VERTICES), [...TRIANGLES]).save(), "reference.qgnav");
  expect(bake({}, rowsOf(VERTICES), rowsOf(TRIANGLES)).save(), "reference.qgnav");
  expect(bake(load().settings).save(), "reference.qgnav");
});

test("a path names its moves", () => {
  const world = load();
  const path = world.findPath(START, GOAL);
  expect(path.points, "path.bin");
  assert.deepEqual([path.complete, path.moves], [true, ["walk", "soar", "walk"]]);
  assert.equal(world.track(0), null);
  assert.ok(rowsOf(world.track(1)).some(([, y]) => y > 1));
  const guard = world.filter({ forbid: ["soar"] });
  assert.equal(world.findPath(START, GOAL, guard).status, "partial");
  const link = world.addLink({ start: [6, 0, 6], end: [69, 1, 29], id: 3, cost: 2.5 });
  assert.ok(world.findPath(START, GOAL, guard).moves.includes("teleport"));
  assert.equal(raw.qg_link_own_cost(world.pointers.world, link), 2.5);
  world.switch(3, false);
  assert.ok(!world.findPath(START, GOAL, guard).complete);
  world.removeLink(link);
  assert.equal(raw.qg_link_own_cost(world.pointers.world, link), 0);
  assert.deepEqual(world.nearestPoint([5, 1, 5]), START);
  assert.ok(world.raycast(START, GOAL).blocked);
});

test("stamina limits a path, and a move is tested", () => {
  const world = load();
  assert.ok(!world.findPath(START, GOAL, world.filter({ stamina: 5 })).complete);
  const fit = world.filter({ stamina: 5, drains: { soar: 0.25 } });
  assert.ok(world.findPath(START, GOAL, fit).complete);
  const { verdict, move, track } = world.testMove([39, 0, 20], [49, 1, 20]);
  assert.deepEqual([verdict, move, rowsOf(track).at(-1)], ["possible", "soar", [49, 1, 20]]);
  assert.equal(world.testMove(START, GOAL, { moves: ["soar"] }).verdict, "out_of_reach");
  world.close();
  assert.throws(() => world.testMove(START, GOAL), /the world is closed/);
});

test("obstacles come and go in one instance, with kept spans or with the level", () => {
  const level = { vertices: VERTICES, triangles: TRIANGLES };
  for (const [world, more] of [[load()], [bake({ keepSpans: false }), { level }]]) {
    world.change({ put: [{ id: 7, position: [20, 0, 11], height: 9, size: [4, 6] }], ...more });
    expect(world.findPath(START, GOAL).points, "around.bin");
    expect(world.newInstance().findPath(START, GOAL).points, "path.bin");
    world.change({ remove: [7], ...more });
    expect(world.findPath(START, GOAL).points, "path.bin");
  }
});

test("a crowd outlives its closed world", () => {
  const world = load();
  const crowd = world.crowd();
  world.close();
  for (let i = 0; i < 4; i++) crowd.setGoal(crowd.add([30, 0, 10 + 2 * i]), [60, 1, 20 - 2 * i]);
  for (let tick = 0; tick < 100; tick++) crowd.update(0.0625);
  expect(crowd.positions, "crowd.bin");
  assert.ok(crowd.moves.every((move) => ["walk", "soar"].includes(move)));
  assert.ok(crowd.statuses.every((status) => ["walking", "waiting", "on_link"].includes(status)));
});

test("a frame converts the level and every point", () => {
  const centimetres = rowsOf(VERTICES).map(([x, y, z]) => [100 * x, 100 * z, 100 * y]);
  expect(bake({ frame: "unreal" }, centimetres).save(), "reference.qgnav");
  const outline = [[2000, -100], [2100, -100], [2100, 4100], [2000, 4100]]; // prettier-ignore
  const volumes = [{ outline, bottom: -100, top: 900, id: 4 }];
  const world = bake({ frame: "unreal", volumes }, centimetres);
  const [start, goal] = rowsOf([500, 500, 0, 7000, 3000, 100]);
  assert.deepEqual(rowsOf(world.findPath(start, goal).points).at(-1), goal);
  world.switch(4, false);
  assert.ok(!world.findPath(start, goal).complete);
  let hint = "";
  assert.throws(() => bake({ frame: "godot", onHint: (text) => (hint = text) }));
  assert.match(hint, /inside out/);
});

test("a bake reports its progress, and its callback can stop it or throw", () => {
  const fractions = [];
  bake({ onProgress: (fraction) => fractions.push(fraction) });
  assert.ok(fractions.length > 0 && fractions.every((f, i) => f >= (fractions[i - 1] ?? 0)));
  assert.throws(() => bake({ onProgress: () => false }), { status: raw.QG_ERR_CANCELLED });
  assert.throws(() => bake({ onProgress: () => assert.fail("mine") }), /mine/);
});

test("objects are freed in any order, and then refuse", () => {
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    const world = load();
    const [crowd, other] = [world.crowd(), world.newInstance()];
    crowd.add(START, { filter: world.filter({ shortest: true }), speed: 3 });
    const { positions } = crowd;
    for (const index of order + order) [world, crowd, other][index].close();
    assert.deepEqual([...positions], START);
    assert.throws(() => world.findPath(START, GOAL), /the world is closed/);
    assert.throws(() => world.crowd(), /the world is closed/);
    assert.throws(() => crowd.update(1), /the crowd is closed/);
  }
});

test("the collector frees what is not closed", async () => {
  const churn = async (rounds) => {
    for (let round = 0; round < rounds; round++) {
      for (let i = 0; i < 20; i++) load().crowd().add(START);
      globalThis.gc();
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    return memory.heap().byteLength;
  };
  const warm = await churn(3);
  assert.equal(await churn(30), warm);
});

test("results outlast a growth of the memory", () => {
  const world = load();
  const { points } = world.findPath(START, GOAL);
  memory.free(memory.allocate(2 * memory.heap().byteLength));
  expect(points, "path.bin");
  expect(world.findPath(START, GOAL).points, "path.bin");
});

test("a bad argument throws, with its cause", () => {
  const world = load();
  const mistakes = [
    [/bytes of a .qgnav/, () => qinggong.load("reference.qgnav")],
    [/qgnav/, () => qinggong.load(VERTICES)],
    [/need finite/, () => world.findPath([NaN, 0, 0], GOAL)],
    [/three numbers/, () => world.findPath([0, 0], GOAL)],
    [/made by World.filter/, () => world.findPath(START, GOAL, { forbid: ["soar"] })],
    [/radius/, () => bake({ radius: -5 })],
    [/radius must be a number/, () => bake({ radius: "1" })],
    [/no setting named "radious"/, () => bake({ radious: 1 })],
    [/names vertex 99/, () => bake({}, VERTICES, [0, 1, 99])],
    [/no index/, () => bake({}, VERTICES, [0, 1, -1])],
    [/triples/, () => bake({}, [1, 2])],
    [/no move named "fly"/, () => world.filter({ forbid: ["fly"] })],
    [/out of range/, () => world.crowd().add(START, { priority: -1 })],
    [/agent/, () => world.crowd().setGoal(5, GOAL)],
    [/quake/, () => bake({ frame: "quake" })],
  ];
  for (const [message, mistake] of mistakes)
    assert.throws(mistake, { name: "QinggongError", message });
});

test("the manual's example prints what it says, and its types check", () => {
  const manual = readFileSync("node_modules/qinggong/README.md", "utf8");
  const code = [...manual.matchAll(/```js\n([^`]*)```/g)].map(([, block]) => block).join("");
  writeFileSync("example.mjs", code);
  const promised = [...code.matchAll(/^console.log.* \/\/ (.*\n)/gm)].map(([, line]) => line);
  const run = (...words) => execFileSync(process.execPath, words, { encoding: "utf8" });
  assert.equal(run("example.mjs"), promised.join(""));
  const files =
    "declare const readFileSync: (name: string) => Uint8Array, writeFileSync: Function;";
  const typed = code.replace(/^import .*node:fs.*/, files);
  writeFileSync("example.mts", `${typed}// @ts-expect-error\nworld.filter({ forbid: 3 });\n`);
  run(process.env.TSC, ..."example.mts --noEmit --strict --module nodenext".split(" "));
});
