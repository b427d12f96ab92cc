// Baking in the page, asking a bake why, and trying its mesh with a crowd.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { inFolder, qinggong, run } = require("./browser.cjs");
const {
  a_dropped_level_is_baked_tried_and_saved,
  expectTheCommandsBytes,
} = require("./main_job.cjs");
const { BANK, ISLAND, NASTY, SOUTH, endsOf, setUp } = require("./yard.cjs");

async function the_main_job_works_at_twice_the_pixel_density(tab) {
  await a_dropped_level_is_baked_tried_and_saved(tab);
  const ratio = ({ width, clientWidth }) => width / clientWidth;
  assert.equal(await tab.page.locator("canvas").evaluate(ratio), 2);
}
the_main_job_works_at_twice_the_pixel_density.density = 2;

async function a_level_in_other_axes_is_converted_as_the_command_does(tab) {
  const turned = fs
    .readFileSync(inFolder("yard.obj"), "utf8")
    .replace(/^v (\S+) (\S+) (\S+)/gm, (_, x, y, z) => `v ${x * 100} ${z * -100} ${y * 100}`)
    .replace(/^f (.*)/gm, (_, corners) => `f ${corners.split(" ").reverse().join(" ")}`);
  fs.writeFileSync(inFolder("turned.obj"), turned);
  await tab.open("yard.html");
  // In centimetres it would take long, so this also shows that a new bake stops the one in hand.
  await tab.page.setInputFiles("#files", inFolder("turned.obj"));
  await tab.waitFor("title", /turned/);
  await tab.slide("scale", 0.01);
  await tab.press("z-up");
  assert.match(await tab.baked(), /inside out/);
  await tab.press("flip");
  await tab.baked();
  await tab.press("tool-teleport");
  await tab.click(SOUTH, ISLAND);
  await tab.press("tab-bake");
  await expectTheCommandsBytes(tab, "turned.obj", 2);
  assert.equal(JSON.parse(qinggong("info", "command.qgnav", "--json")).links_by_kind.teleport, 1);
}

// One square, used twice: as it is, and mirrored 3 m away. Its picture is missing.
function squares(uri) {
  const corners = [0, 0, 0, 0, 0, 10, 10, 0, 10, 0, 0, 0, 10, 0, 10, 10, 0, 0];
  const data = Buffer.from(Float32Array.from(corners).buffer);
  const box = { min: [0, 0, 0], max: [10, 0, 10] };
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [
      { mesh: 0, name: NASTY },
      { mesh: 0, scale: [-1, 1, 1], translation: [-3, 0, 0] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ name: "stone", pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: "absent.png" }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3", ...box }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri }],
  });
  return { data, json: Buffer.from(json + " ".repeat(-Buffer.byteLength(json) & 3)) };
}

async function a_gltf_and_a_glb_are_baked(tab) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const { data, json } = squares(undefined);
  const chunks = [
    words(json.length),
    Buffer.from("JSON"),
    json,
    words(data.length),
    Buffer.from("BIN\0"),
    data,
  ];
  const header = [Buffer.from("glTF"), words(2, 28 + json.length + data.length)];
  fs.writeFileSync(inFolder("packed.glb"), Buffer.concat([...header, ...chunks]));
  fs.writeFileSync(inFolder("loose.gltf"), squares("loose.bin").json);
  fs.writeFileSync(inFolder("loose.bin"), data);
  await tab.open("yard.html");
  assert.match(await tab.drop("loose.gltf"), /^loose.gltf: it needs loose.bin/);
  for (const files of [["loose.gltf", "loose.bin"], ["packed.glb"]]) {
    assert.match(await tab.drop(...files), /^Baked 4 triangles/);
    await tab.click([-9, 0, 5], [6, 0, 5]);
    assert.deepEqual(await tab.moves(), ["walk", "leap", "walk"]);
    assert.ok((await tab.text("details")).includes(NASTY));
    assert.match(await tab.text("details"), /Material\s+stone/);
  }
}

async function a_bad_file_or_setting_is_named_and_the_mesh_stays(tab) {
  fs.writeFileSync(inFolder("bad.obj"), "v 0 0 0\nv 1 0 0\nf 1 2 9\n");
  fs.writeFileSync(inFolder("bad.qgnav"), "not a mesh");
  await tab.open("yard.html");
  const counts = await tab.text("counts");
  assert.match(await tab.drop("bad.obj"), /^bad.obj:3: /);
  assert.match(await tab.drop("bad.qgnav"), /qgnav/);
  await tab.slide("bake-step", 5);
  assert.match(await tab.baked(), /^step/);
  assert.equal(await tab.text("counts"), counts);
  assert.ok(await tab.page.isDisabled("#save-mesh"));
}

async function a_long_bake_shows_progress_and_can_be_stopped(tab) {
  await tab.open("yard.html");
  await tab.press("tab-bake");
  await tab.slide("bake-cellSize", 0.015);
  await tab.page.waitForFunction(() => {
    const { value } = document.querySelector("#progress");
    return value > 0 && value < 1 && !document.querySelector("#stop").click();
  });
  assert.match(await tab.baked(), /^Stopped/);
  await tab.slide("bake-cellSize", 0.2);
  assert.match(await tab.baked(), /^Baked/);
}

async function clicks_ask_why_there_is_no_floor_and_no_link(tab) {
  await tab.open("yard.html");
  await tab.press("tool-floor");
  await tab.click([0, 0, 0.2]);
  assert.match(await tab.waitFor("details", /Answer/), /near wall[^]*Object\s+wall/);
  await tab.press("tool-link");
  await tab.click(BANK, ISLAND);
  assert.match(await tab.waitFor("details", /Answer/), /too far/);
}

async function the_stages_are_stepped_through(tab) {
  await tab.open("yard.html");
  const pictures = new Set();
  const names = ["spans", "floor", "distance", "regions", "raw outlines", "outlines", "polygons"];
  for (const stage of [7, 6, 5, 4, 0, 1, 2, 3]) {
    await tab.slide("stage", stage);
    await tab.waitFor("stage-name", new RegExp(`^${names[stage] ?? "links"}$`));
    pictures.add(await (await tab.pixels()).evaluate((data) => data.reduce((a, b) => a + b)));
  }
  assert.equal(pictures.size, 8);
}

async function a_crowd_goes_round_a_crate_to_its_goal(tab) {
  const [west, middle, east] = [-10, 0, 10].map((x) => [x, 0, 8]);
  await tab.open("yard.html");
  await tab.click(west, east);
  const straight = parseFloat(await tab.text("length-walk"));
  await tab.press("tool-crowd");
  await tab.slide("crowd-agents", 12);
  await tab.slide("crowd-crate", 4);
  await tab.slide("crowd-speed", 1);
  await tab.click(west, east);
  await tab.press("tool-crate");
  await tab.click(middle);
  assert.ok(parseFloat(await tab.text("length-walk")) > straight + 0.3);
  const inCrate = await tab.page.evaluate(() => {
    let count = 0;
    for (let tick = 0; tick < 1200 && viewer.crowd.animate(0.05); tick++) {
      const p = viewer.crowd.crowd.positions;
      for (let i = 0; i < p.length; i += 3)
        count += Math.abs(p[i]) < 2 && p[i + 1] < 3.9 && Math.abs(p[i + 2] - 8) < 2;
    }
    return count;
  });
  assert.equal(inCrate, 0);
  assert.equal(await tab.text("crowd-status"), "12 arrived");
  await tab.press("undo");
  assert.equal(parseFloat(await tab.text("length-walk")), straight);
  await tab.click(middle);
  await tab.press("tab-bake", "rebake");
  await tab.baked();
  assert.ok(parseFloat(await tab.text("length-walk")) > straight + 0.3);
  assert.equal((await endsOf(tab)).length, 2);
}

async function a_ladder_keeps_its_via_points_and_its_speed_through_a_bake(tab) {
  const ladder = "user3 -10 0 -5 -10 10 -9 both speed 1.5 via -10 0 -6.5 -10 10 -6.5\n";
  fs.writeFileSync(inFolder("ladder.links"), ladder);
  fs.copyFileSync(inFolder("yard.obj"), inFolder("ladder.obj"));
  qinggong("bake", "ladder.obj", "-o", "ladder.qgnav", "--links", "ladder.links");
  qinggong("export", "ladder.qgnav", "-o", "ladder.html", "--scene", "ladder.obj");
  await tab.open("ladder.html");
  await tab.press("tab-bake", "rebake");
  assert.match(await tab.baked(), /^Baked/);
  await expectTheCommandsBytes(tab, "ladder.obj", 2);
  const saved = fs.readFileSync(inFolder("saved/ladder-teleports.links"), "utf8");
  const rounded = saved.replace(/-?[\d.]+(e-\d+)?/g, (number) => Math.round(number * 50) / 50 + 0);
  assert.match(rounded, /^user3 .* both +speed 1.5 +via -10 0 -6.5 +-10 10 -6.5\n$/);
}

async function named_moves_go_by_their_names(tab) {
  const table =
    "[soar]\ntype = jump\nrise = 3\nreach = 8\nfall = 4\npenalty = 0\n[float]\ntype = glide\nrise = 1\nreach = 40\nratio = 4\n";
  fs.writeFileSync(inFolder("moves.ini"), table);
  qinggong("bake", "yard.obj", "-o", "named.qgnav", "--moves", "moves.ini");
  qinggong(
    "export",
    "named.qgnav",
    "-o",
    "named.html",
    "--scene",
    "yard.obj",
    "--path",
    -10,
    10,
    -10,
    ...BANK,
    "--factor",
    "float:0.5",
  );
  await tab.open("named.html");
  assert.equal(await tab.text("flags"), "--factor float:0.5");
  assert.ok((await tab.moves()).includes("float"));
  await tab.page.click("#legs button");
  assert.match(await tab.text("details"), /Link\s+float\s+Shape\s+glide/);
  await tab.press("use-float");
  assert.ok(!(await tab.moves()).includes("float"));
  await tab.press("use-float", "tab-bake", "rebake");
  await tab.baked();
  fs.copyFileSync(inFolder("yard.obj"), inFolder("named.obj"));
  await expectTheCommandsBytes(tab, "named.obj", 2);
  assert.ok(
    fs.readFileSync(inFolder("named.qgnav")).equals(fs.readFileSync(inFolder("command.qgnav"))),
  );
}

run(setUp, [
  a_dropped_level_is_baked_tried_and_saved,
  the_main_job_works_at_twice_the_pixel_density,
  a_level_in_other_axes_is_converted_as_the_command_does,
  a_gltf_and_a_glb_are_baked,
  a_bad_file_or_setting_is_named_and_the_mesh_stays,
  a_long_bake_shows_progress_and_can_be_stopped,
  clicks_ask_why_there_is_no_floor_and_no_link,
  the_stages_are_stepped_through,
  a_crowd_goes_round_a_crate_to_its_goal,
  a_ladder_keeps_its_via_points_and_its_speed_through_a_bake,
  named_moves_go_by_their_names,
]);
