// The viewer, used as a designer would use it. Set SCREENSHOTS to a folder to keep a picture of each.
//
//        -15                        15   18    26      40    48   x
//     -15 +--------------------------+    +-----+       +-----+
//         | [tower]          [hall]  |    | far |       | isl |   The bank is a leap from the ground,
//         |          [ wall ]        |    | bank|       | and |   and the island beyond any leap. The
//         |                          |    +-----+       +-----+   wall is 2 m high and the tower 10 m.
//      15 +--------------------------+                            The hall is a roof on one post.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { inflateSync } = require("node:zlib");
const { inFolder, qinggong, run } = require("./browser.cjs");

const NASTY = `</script><img src=x onerror=alert(1)>&amp;"'轻功`;
const NORTH = [0, 0, -11];
const SOUTH = [0, 0, 9];
const TOWER = [-10, 10, -10];
const BANK = [22.5, 0, -3];
const ISLAND = [44, 0, -3];
const HALL = [10.5, 0, -9.5];
const LEAP = 3;
const JUMP_GREEN = [10, 165, 50];

function box(name, low, high) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (i) => "v " + [0, 1, 2].map((axis) => ((i >> axis) & 1 ? high : low)[axis]).join(" "),
  );
  const faces = ["2673", "0154", "0462", "1375", "0231", "4576"].map(
    (face) => "f " + [...face].map((i) => i - 8).join(" "),
  );
  return [`o ${name}`, ...corners, ...faces, ""].join("\n");
}

function writeYard(name, east) {
  const boxes = [
    [NASTY, [-15, -1, -15], [15, 0, 15]],
    ["tower", [-13, 0, -13], [-7, 10, -7]],
    ["wall", [-12, 0, -3], [12, 2, 0]],
    ["post", [6, 0, -14], [7, 4, -13]],
    ["roof", [6, 4, -14], [14, 4.3, -5]],
    ["bank", [18, -1, -15], [26, 0, 5]],
    ["island", [40, -1, -15], [48, 0, 5]],
  ];
  const moved = ([x, y, z]) => [x + east, y, z];
  const text = boxes.map(([name, low, high]) => box(name, moved(low), moved(high)));
  fs.writeFileSync(inFolder(name), text.join(""));
}

function exportPage(mesh, page, ...flags) {
  qinggong("export", mesh, "-o", page, "--scene", "yard.obj", "--elevation", 90, ...flags);
}

function setUp() {
  writeYard("yard.obj", 0);
  qinggong("bake", "yard.obj", "-o", "yard.qgnav");
  exportPage("yard.qgnav", "yard.html", "--azimuth", 0);
}

function commandsPath(mesh, ends, ...flags) {
  return JSON.parse(qinggong("path", mesh, ...ends.flat(), "--json", ...flags));
}

const endsOf = (tab) => tab.page.evaluate(() => viewer.trip.ends.map((end) => end.toArray()));
const isRed = ([red, green, blue]) => red > green + 40 && red > blue + 40;
const isAmber = ([red, green, blue]) => red > green && green > blue + 40;

async function two_clicks_give_the_commands_own_paths(tab) {
  await tab.open("yard.html");
  await tab.click(NORTH, SOUTH);
  const ends = await endsOf(tab);
  assert.ok(Math.hypot(...ends[1].map((value, axis) => value - SOUTH[axis])) < 0.3);
  const path = commandsPath("yard.qgnav", ends);
  const walk = commandsPath(
    "yard.qgnav",
    ends,
    "--forbid",
    "jump_up,drop,leap,climb_up,climb_down",
  );
  assert.ok(walk.length > path.length + 5);
  assert.equal(await tab.text("length-moves"), `${path.length.toFixed(1)} m`);
  assert.equal(await tab.text("length-walk"), `${walk.length.toFixed(1)} m`);
  const special = (moves) => moves.filter((move) => move !== "walk");
  assert.deepEqual(special(await tab.moves()), special(path.moves));
  assert.deepEqual(await tab.page.locator("#labels span").allTextContents(), special(path.moves));
}

async function the_figure_makes_each_move_and_arrives(tab) {
  exportPage("yard.qgnav", "trip.html", "--path", ...BANK, ...TOWER);
  await tab.open("trip.html");
  const named = await tab.moves();
  assert.ok(named.includes("leap") && named.includes("climb_up"));
  const { made, feet } = await tab.page.evaluate(() => {
    const made = [];
    viewer.trip.restart();
    while (made.at(-1) !== "stands") {
      viewer.trip.animate(0.02);
      const move = document.querySelector("#doing").textContent;
      if (move !== made.at(-1)) made.push(move);
    }
    return { made, feet: viewer.trip.figure.group.position.toArray() };
  });
  assert.deepEqual(made, [...named, "stands"]);
  assert.ok(Math.hypot(...feet.map((value, axis) => value - TOWER[axis])) < 0.2);
  await tab.page.waitForFunction(() => document.querySelector("#doing").textContent === "leap");
}

async function sliders_change_the_path_and_the_tints(tab) {
  await tab.open("yard.html");
  await tab.click(SOUTH, BANK);
  assert.ok((await tab.moves()).includes("leap"));
  assert.ok(isRed(await tab.colourAt([43, 0, -9])));
  assert.ok(!isRed(await tab.colourAt([23, 0, -11])));
  await tab.slide("leap", 1);
  assert.ok(!(await tab.moves()).includes("leap"));
  assert.match(await tab.text("length-moves"), /^no way/);
  assert.ok(isRed(await tab.colourAt([23, 0, -11])));
}

async function floor_with_no_way_back_is_tinted(tab) {
  await tab.open("yard.html");
  await tab.click([1, 2, -1.5]);
  assert.match(await tab.text("traps"), /: 0$/);
  for (const ability of ["jump", "climb", "leap"]) await tab.slide(ability, 0);
  assert.doesNotMatch(await tab.text("traps"), /: 0$/);
  assert.ok(isAmber(await tab.colourAt([3, 0, 10])));
  await tab.page.uncheck("#tint");
  assert.ok(!isAmber(await tab.colourAt([3, 0, 10])));
}

async function a_click_on_a_link_measures_it_until_the_legend_hides_it(tab) {
  await tab.open("yard.html");
  const gap = [16.5, 0.5, 3.5];
  await tab.click(gap);
  const details = await tab.text("details");
  assert.match(details, /Link\s+leap\s+Shape\s+parabola/);
  assert.ok(Math.abs(/Across\s+([\d.]+)/.exec(details)[1] - 4.2) < 0.8);
  await tab.page.uncheck("#show-leap");
  await tab.click(gap);
  assert.ok(await tab.page.isHidden("#details"));
  assert.ok((await tab.count(JUMP_GREEN)) > 0);
  await tab.page.uncheck("#show-jump_up");
  assert.equal(await tab.count(JUMP_GREEN), 0);
}

async function the_cut_opens_a_building_to_the_eye_and_to_clicks(tab) {
  await tab.open("yard.html");
  await tab.click(HALL);
  assert.match(await tab.text("details"), /Floor\s+\S+ 4\.3 /);
  await tab.page.click("#clear");
  await tab.page.uncheck("#show-mesh");
  await tab.slide("cut", -0.5);
  const cutAway = await tab.colourAt(HALL);
  await tab.slide("cut", 3);
  assert.notDeepEqual(await tab.colourAt(HALL), cutAway);
  await tab.click(HALL);
  assert.match(await tab.text("details"), /Floor\s+\S+ 0 /);
}

async function the_mesh_is_coloured_by_area_island_or_tile(tab) {
  await tab.open("yard.html");
  const same = async (colouring, a, b) => {
    await tab.page.selectOption("#colouring", colouring);
    return String(await tab.colourAt(a)) === String(await tab.colourAt(b));
  };
  const [west, east, bank] = [
    [-4, 0, 11],
    [6, 0, 11],
    [23.5, 0, 2],
  ];
  assert.deepEqual([await same("area", west, east), await same("area", east, bank)], [true, true]);
  assert.deepEqual(
    [await same("island", west, east), await same("island", east, bank)],
    [true, false],
  );
  assert.deepEqual([await same("tile", west, east), await same("tile", east, bank)], [false, true]);
}

async function a_placed_teleport_is_used_and_its_saved_line_bakes(tab) {
  await tab.open("yard.html");
  await tab.click(SOUTH, ISLAND);
  assert.match(await tab.text("length-moves"), /^no way/);
  await tab.page.click("#place");
  await tab.click([6, 0, 10], [44, 0, -10]);
  assert.deepEqual(await tab.moves(), ["walk", "teleport", "walk"]);
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    tab.page.click("#save"),
  ]);
  assert.equal(download.suggestedFilename(), "yard-teleports.links");
  await download.saveAs(inFolder("saved.links"));
  qinggong("bake", "yard.obj", "-o", "linked.qgnav", "--links", "saved.links");
  const { length } = commandsPath("linked.qgnav", await endsOf(tab));
  assert.ok(Math.abs(parseFloat(await tab.text("length-moves")) - length) < 0.1);
  await tab.page.click("#undo");
  await tab.settle();
  assert.match(await tab.text("length-moves"), /^no way/);
}

async function the_mouse_orbits_pans_and_zooms_and_a_drag_is_no_click(tab) {
  await tab.open("yard.html");
  const { mouse } = tab.page;
  const view = () =>
    tab.page.evaluate(() => {
      const { camera, controls } = viewer.viewport;
      return { eye: camera.position.y, target: controls.target.x, range: viewer.viewport.range() };
    });
  const drag = async (button) => {
    await mouse.move(600, 400);
    await mouse.down({ button });
    await mouse.move(660, 300);
    await mouse.up({ button });
    return view();
  };
  const before = await view();
  const turned = await drag("left");
  assert.ok(turned.eye < before.eye - 5 && turned.target === before.target);
  assert.notEqual((await drag("right")).target, before.target);
  await mouse.wheel(0, -300);
  await tab.page.waitForFunction((range) => viewer.viewport.range() < 0.99 * range, before.range);
  assert.deepEqual(await endsOf(tab), []);
}

async function names_from_files_stay_text(tab) {
  const name = "<b onmouseover=alert(1)>&lt;.qgnav";
  fs.copyFileSync(inFolder("yard.qgnav"), inFolder(name));
  exportPage(inFolder(name), "named.html");
  await tab.open("named.html");
  await tab.click(SOUTH);
  assert.equal(await tab.page.title(), name);
  assert.equal(await tab.text("title"), name);
  assert.ok((await tab.text("details")).includes(NASTY));
  assert.equal(await tab.page.locator("img, b").count(), 0);
}

async function the_commands_flags_set_the_character_and_the_view(tab) {
  const flags = ["--jump-height", 1, "--leap-distance", 2, "--penalty", "climb_up:0,drop:0"];
  exportPage(
    "yard.qgnav",
    "weak.html",
    "--path",
    ...NORTH,
    ...SOUTH,
    "--hide",
    "jump_up",
    ...flags,
  );
  await tab.open("weak.html");
  const { length } = commandsPath("yard.qgnav", [NORTH, SOUTH], ...flags);
  assert.equal(await tab.text("length-moves"), `${length.toFixed(1)} m`);
  assert.ok((await tab.moves()).includes("climb_up"));
  assert.equal(await tab.page.inputValue("#jump"), "1");
  assert.ok(!(await tab.page.isChecked("#show-jump_up")));
}

async function a_mesh_far_from_the_origin_needs_no_level(tab) {
  writeYard("far.obj", 100000);
  qinggong("bake", "far.obj", "-o", "far.qgnav");
  qinggong("export", "far.qgnav", "-o", "far.html", "--elevation", 90);
  await tab.open("far.html");
  await tab.click([100000, 0, 9], [100022.5, 0, -3]);
  assert.ok((await tab.moves()).includes("leap"));
}

async function a_page_with_a_box_holds_nothing_from_outside_it(tab) {
  exportPage("yard.qgnav", "part.html", "--box", -15, -2, -15, 0, 12, 15);
  const text = fs.readFileSync(inFolder("part.html"), "utf8");
  const packed = text.match(/type="application\/octet-stream">([^<]*)<\/script>\s*<\/body>/)[1];
  const payload = inflateSync(Buffer.from(packed, "base64"));
  assert.ok(payload.includes("tower") && !payload.includes("island") && !payload.includes("roof"));
  fs.writeFileSync(inFolder("part.qgnav"), payload.subarray(payload.indexOf("QGNAV")));
  assert.ok(JSON.parse(qinggong("info", "part.qgnav", "--json")).high[0] <= 0);
  await tab.open("part.html");
  await tab.click([-3, 0, -11], [-3, 0, 9]);
  assert.ok((await tab.moves()).length > 0);
}

async function the_demo_town_opens_on_a_trip_over_its_roofs(tab) {
  execFileSync(process.env.TOWN, [inFolder("town.obj"), inFolder("town.links")]);
  qinggong("bake", "town.obj", "-o", "town.qgnav", "--links", "town.links");
  const trip = execFileSync(process.env.TRIP, [inFolder("town.qgnav"), inFolder("town.obj")]);
  const words = String(trip).trim().split(" ");
  qinggong("export", "town.qgnav", "-o", "town.html", "--scene", "town.obj", "--path", ...words);
  await tab.open("town.html");
  const isAloft = ({ move, track }) => move === LEAP && track.every(({ y }) => y > 2);
  assert.ok((await tab.page.evaluate(() => viewer.trip.path.legs)).filter(isAloft).length >= 2);
  assert.ok(new Set(await tab.moves()).size >= 4);
  assert.match(await tab.text("length-walk"), /^no way/);
}

run(setUp, [
  two_clicks_give_the_commands_own_paths,
  the_figure_makes_each_move_and_arrives,
  sliders_change_the_path_and_the_tints,
  floor_with_no_way_back_is_tinted,
  a_click_on_a_link_measures_it_until_the_legend_hides_it,
  the_cut_opens_a_building_to_the_eye_and_to_clicks,
  the_mesh_is_coloured_by_area_island_or_tile,
  a_placed_teleport_is_used_and_its_saved_line_bakes,
  the_mouse_orbits_pans_and_zooms_and_a_drag_is_no_click,
  names_from_files_stay_text,
  the_commands_flags_set_the_character_and_the_view,
  a_mesh_far_from_the_origin_needs_no_level,
  a_page_with_a_box_holds_nothing_from_outside_it,
  the_demo_town_opens_on_a_trip_over_its_roofs,
]);
