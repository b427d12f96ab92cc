// The viewer, used as a designer would use it. Set SCREENSHOTS to a folder to keep a picture of each.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { inflateSync } = require("node:zlib");
const { inFolder, qinggong, run } = require("./browser.cjs");
const { expectTheCommandsBytes } = require("./main_job.cjs");
const { NASTY, NORTH, SOUTH, TOWER, BANK, ISLAND, HALL } = require("./yard.cjs");
const { box, writeYard, exportPage, setUp, commandsPath, endsOf } = require("./yard.cjs");

const LEAP = 3;
const JUMP_GREEN = [10, 165, 50];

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

async function a_placed_teleport_is_used_and_saved_with_those_that_were_baked(tab) {
  const lines =
    "teleport -10 10 -10 22 0 -10 both id 7 cost 3.5\nuser2 0 0 12 2 0 12 20 0 2 22 0 2\n";
  fs.writeFileSync(inFolder("old.links"), lines);
  qinggong("bake", "yard.obj", "-o", "old.qgnav", "--links", "old.links");
  exportPage("old.qgnav", "old.html", "--path", ...SOUTH, ...ISLAND);
  await tab.open("old.html");
  assert.match(await tab.text("length-moves"), /^no way/);
  await tab.press("tool-teleport");
  await tab.click([6, 0, 10], [44, 0, -10]);
  assert.deepEqual(await tab.moves(), ["walk", "teleport", "walk"]);
  assert.deepEqual(await tab.save("save"), ["old-teleports.links"]);
  const saved = fs.readFileSync(inFolder("saved/old-teleports.links"), "utf8");
  assert.match(saved, /id 7 +both +cost 3.5\nuser2 .* id 2\nteleport .* id 8\n$/);
  qinggong("bake", "yard.obj", "-o", "new.qgnav", "--links", "saved/old-teleports.links");
  const kinds = JSON.parse(qinggong("info", "new.qgnav", "--json")).links_by_kind;
  assert.deepEqual([kinds.teleport, kinds.user2], [3, 1]);
  const { length } = commandsPath("new.qgnav", await endsOf(tab));
  assert.ok(Math.abs(parseFloat(await tab.text("length-moves")) - length) < 0.1);
  await tab.press("undo");
  assert.match(await tab.text("length-moves"), /^no way/);
}

async function a_teleport_is_marked_has_a_length_and_is_not_lost_in_silence(tab) {
  await tab.open("yard.html");
  await tab.press("tool-teleport");
  const before = await tab.colourAt(SOUTH);
  await tab.page.mouse.dblclick(...(await tab.locate(SOUTH)));
  assert.notDeepEqual(await tab.colourAt(SOUTH), before);
  await tab.click(SOUTH);
  assert.equal(await tab.page.inputValue("#lines"), "");
  await tab.click(ISLAND);
  assert.ok(await tab.page.isVisible("#unsaved"));
  await Promise.all([tab.page.waitForEvent("dialog"), tab.page.evaluate(() => location.reload())]);
  assert.deepEqual(tab.faults.splice(0), ["beforeunload"]);
  assert.match(await tab.page.inputValue("#lines"), /^teleport/);
}

async function a_click_on_a_wall_never_picks_a_storey_that_is_cut_away(tab) {
  qinggong(..."export yard.qgnav -o cut.html --scene yard.obj --cut 9.5 --hide links".split(" "));
  await tab.open("cut.html");
  for (const y of [3, 6, 8, 9.2]) {
    await tab.click([-10, y, -7]);
    const [x, height, z] = (await endsOf(tab)).at(-1);
    assert.ok(Math.abs(x + 10) < 0.5 && height < 0.1 && z > -7, `${y}: ${[x, height, z]}`);
    await tab.press("clear");
  }
}

// Every sixteenth pixel of the view is clicked.
async function no_click_in_a_real_level_picks_a_storey_that_is_cut_away(tab) {
  const level = `${__dirname}/../../../shared/levels/oa_dm3.obj`;
  if (!fs.existsSync(level)) return console.log("Skipped: ../shared/levels is absent.");
  qinggong("bake", level, "-o", "arena.qgnav");
  qinggong("export", "arena.qgnav", "-o", "arena.html", "--scene", level, "--cut", 4.7);
  await tab.open("arena.html");
  const { heights, refused } = await tab.page.evaluate(() => {
    const canvas = viewer.viewport.renderer.domElement;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    viewer.viewport.controls.enabled = false; // It would try to capture a pointer that is not there.
    const found = { heights: [], refused: 0 };
    for (let clientX = left; clientX < left + width; clientX += 16)
      for (let clientY = top; clientY < top + height; clientY += 16) {
        viewer.state = { ...viewer.state, ends: [] };
        for (const type of ["pointerdown", "click"])
          canvas.dispatchEvent(new PointerEvent(type, { clientX, clientY, shiftKey: true }));
        if (viewer.state.ends.length) found.heights.push(viewer.state.ends[0].y);
        found.refused += document.querySelector("#details").textContent.startsWith("No floor");
      }
    return found;
  });
  console.log(`${heights.length} clicks set a point, and ${refused} found no floor.`);
  assert.ok(heights.length > 300);
  assert.deepEqual(
    heights.filter((y) => y > 4.7),
    [],
  );
}

async function the_page_of_a_diff_shows_the_lost_floor_and_can_hide_it(tab) {
  fs.writeFileSync(inFolder("lid.obj"), box("lid", [17, 0, -16], [27, 40, 6]));
  qinggong("bake", "yard.obj", "lid.obj", "-o", "lid.qgnav");
  qinggong("diff", "yard.qgnav", "lid.qgnav", "--from", ...SOUTH, "-o", "diff.html");
  await tab.open("diff.html");
  assert.match(await tab.page.innerText("pre"), /No longer reached: 1\d\d\./);
  const lost = tab.page.locator("g.layer0");
  const [patch, plan] = [await lost.boundingBox(), await tab.page.locator("svg").boundingBox()];
  assert.ok(patch.width > 50 && patch.x > plan.x && patch.x + patch.width < plan.x + plan.width);
  await tab.page.getByLabel("no longer reached").uncheck();
  assert.ok(await lost.isHidden());
  await tab.page.getByLabel("no longer reached").check();
}

async function a_link_is_easy_to_click_and_a_miss_can_be_undone(tab) {
  exportPage("yard.qgnav", "trip.html", "--path", ...SOUTH, ...BANK, "--hide", "leap");
  await tab.open("trip.html");
  const clickBeside = async (point, pixels) => {
    const [x, y] = await tab.locate(point);
    await tab.page.mouse.click(x + pixels, y + pixels);
    await tab.settle();
  };
  const middleOf = (source) =>
    tab.page.evaluate(`(({ track }) => track[track.length >> 1].toArray())(${source})`);
  const ends = await endsOf(tab);
  await clickBeside(await middleOf("viewer.trip.crossings()[0]"), 4);
  assert.match(await tab.text("details"), /Link\s+leap/);
  const arrow = await middleOf("viewer.mesh.links.arrows().find(({ move }) => move === 1)");
  for (const pixels of [-4, 4]) {
    await clickBeside(arrow, pixels);
    assert.match(await tab.text("details"), /^Link/);
  }
  assert.deepEqual(await endsOf(tab), ends);
  await tab.click([-8, 0, 11]);
  assert.deepEqual((await endsOf(tab))[0], ends[0]);
  await tab.page.keyboard.press("Control+z");
  await tab.settle();
  assert.deepEqual(await endsOf(tab), ends);
  assert.ok(await tab.page.isHidden("#details"));
  await tab.page.click("#legs button");
  assert.match(await tab.text("details"), /Link\s+leap/);
  await tab.press("clear");
  assert.ok(await tab.page.isHidden("#details"));
}

async function the_filter_is_shown_and_an_unticked_kind_is_not_used(tab) {
  const flags = ["--forbid", "drop", "--shortest", "--area-cost", "0:2", "--goal-radius", 0.5];
  exportPage("yard.qgnav", "filter.html", "--path", ...NORTH, ...SOUTH, ...flags);
  await tab.open("filter.html");
  const expectAgreement = async () => {
    const shown = (await tab.text("flags")).split(" ").filter((word) => word !== "(none)");
    const { length } = commandsPath("yard.qgnav", [NORTH, SOUTH], ...shown);
    assert.equal(await tab.text("length-moves"), `${length.toFixed(1)} m`);
    return shown.sort();
  };
  assert.deepEqual(await expectAgreement(), flags.map(String).sort());
  assert.ok(!(await tab.page.isChecked("#use-drop")));
  const used = (await tab.moves()).find((move) => move !== "walk");
  await tab.press(`use-${used}`);
  assert.ok(!(await tab.moves()).includes(used));
  assert.ok((await expectAgreement()).includes(`drop,${used}`));
  await tab.press("reset-character");
  assert.deepEqual(await expectAgreement(), []);
}

async function a_guard_who_lacks_moves_goes_beside_the_hero(tab) {
  const MAROON = 0x5c1038;
  const lacks = ["jump_up", "climb_up", "leap"];
  exportPage("yard.qgnav", "guard.html", "--path", ...NORTH, ...SOUTH, "--guard", lacks);
  await tab.open("guard.html");
  const lengthWithout = (moves) =>
    `${commandsPath("yard.qgnav", [NORTH, SOUTH], "--forbid", moves).length.toFixed(1)} m`;
  assert.equal(await tab.text("length-guard"), lengthWithout(lacks));
  assert.notEqual(await tab.text("length-guard"), await tab.text("length-moves"));
  const { isDrawn, highest, feet } = await tab.page.evaluate((colour) => {
    const { trip } = viewer;
    const highest = [0, 0];
    for (trip.restart(); !trip.rested; trip.animate(0.02))
      [trip.figure, trip.guard].forEach(({ group }, i) => {
        highest[i] = Math.max(highest[i], group.position.y);
      });
    const feet = trip.guard.group.position.toArray();
    return { isDrawn: trip.route.materials.has(colour), highest, feet };
  }, MAROON);
  assert.ok(isDrawn && highest[0] >= 2 && highest[1] < 0.1);
  assert.ok(Math.hypot(...feet.map((value, axis) => value - SOUTH[axis])) < 0.2);
  await tab.press("reset-character");
  assert.ok(await tab.page.isHidden("#guard-row"));
  await tab.press("guard-jump_up");
  assert.equal(await tab.text("length-guard"), lengthWithout("jump_up"));
}

async function a_slider_is_exact_and_stays_under_the_pointer(tab) {
  await tab.open("yard.html");
  const slider = tab.page.locator("#leap-slider");
  const place = await slider.boundingBox();
  await tab.click(TOWER, BANK);
  assert.deepEqual(await slider.boundingBox(), place);
  await slider.click({ position: { x: 0.47 * place.width, y: 5 } });
  await tab.settle();
  assert.deepEqual(await slider.boundingBox(), place);
  const shown = await tab.page.inputValue("#leap");
  assert.match(shown, /^2\.\d$/);
  assert.equal(await tab.text("flags"), `--leap-distance ${shown}`);
  await tab.slide("leap", 4.76);
  assert.equal(await tab.text("flags"), "--leap-distance 4.76");
}

async function no_way_does_not_look_like_a_route_and_moves_are_measured_as_abilities(tab) {
  exportPage("yard.qgnav", "far.html", "--path", ...NORTH, ...ISLAND, "--hide", "links");
  await tab.open("far.html");
  assert.match(await tab.text("length-moves"), /^no way, stops 18\.\d m short/);
  assert.deepEqual(await tab.page.locator("#labels span").allTextContents(), ["no way here"]);
  assert.deepEqual(await tab.moves(), []);
  await tab.click(TOWER);
  const [, across, up] = /climb_up (\S+) m across, (\S+) m up/.exec(await tab.text("legs"));
  assert.ok(across < 2 && up === "10.0");
}

async function no_island_has_the_colour_of_a_warning(tab) {
  await tab.open("yard.html");
  const colours = await tab.page.evaluate(() =>
    Array.from({ length: 500 }, (_, island) => viewer.mesh.floor.colourings.island({ island })),
  );
  for (const colour of colours) {
    const [red, green, blue] = [colour >> 16, (colour >> 8) & 255, colour & 255];
    assert.ok(red < Math.max(green, blue), colour.toString(16));
  }
}

async function the_view_ignores_strays_zooms_to_the_pointer_and_resets(tab) {
  const strays = [1, 2, 3].map((i) => box("stray", [300 * i, 0, 200], [300 * i + 4, 1, 204]));
  fs.writeFileSync(inFolder("strays.obj"), strays.join(""));
  qinggong("bake", "yard.obj", "strays.obj", "-o", "strays.qgnav");
  exportPage("strays.qgnav", "strays.html", "--azimuth", 0);
  await tab.open("strays.html");
  const view = await tab.page.locator("canvas").boundingBox();
  const [[left], [right]] = [await tab.locate([-15, 0, 0]), await tab.locate([48, 0, 0])];
  assert.ok(left > view.x && right - left > 0.75 * view.width && right < view.x + view.width);
  const pointer = await tab.locate(BANK);
  await tab.page.mouse.move(...pointer);
  await tab.page.mouse.wheel(0, -1000);
  await tab.settle();
  assert.ok((await tab.locate([-15, 0, 0]))[0] < left - 50);
  assert.ok((await tab.locate(BANK)).every((value, axis) => Math.abs(value - pointer[axis]) < 2));
  await tab.press("home");
  assert.ok(Math.abs((await tab.locate([-15, 0, 0]))[0] - left) < 0.5);
}

async function a_path_over_hills_is_drawn_on_the_ground(tab) {
  const height = (x) => 3 * Math.sin(x / 5);
  const columns = Array.from(
    { length: 61 },
    (_, x) => `v ${x} ${height(x)} 0\nv ${x} ${height(x)} 12\n`,
  );
  fs.writeFileSync(
    inFolder("hills.obj"),
    columns[0] + columns.slice(1).join("f -4 -3 -1 -2\n") + "f -4 -3 -1 -2\n",
  );
  qinggong("bake", "hills.obj", "-o", "hills.qgnav");
  const trip = [2, height(2), 6, 58, height(58), 6];
  qinggong("export", "hills.qgnav", "-o", "hills.html", "--scene", "hills.obj", "--path", ...trip);
  await tab.open("hills.html");
  const legs = await tab.page.evaluate(() => viewer.trip.route.trip.path.legs.map((l) => l.track));
  assert.ok(legs.length > 0);
  for (const [a, b] of legs) assert.ok(Math.abs((a.y + b.y) / 2 - height((a.x + b.x) / 2)) < 0.3);
}

async function the_canvas_has_a_label_and_keys(tab) {
  await tab.open("yard.html");
  const canvas = tab.page.getByRole("application", { name: /navigation mesh/ });
  const before = await tab.locate(SOUTH);
  await canvas.press("ArrowLeft");
  await tab.settle();
  assert.notDeepEqual(await tab.locate(SOUTH), before);
}

async function a_page_that_was_cut_short_says_so(tab) {
  const text = fs.readFileSync(inFolder("yard.html"), "latin1");
  for (const length of [2000, 100000, text.length - 100000, text.length - 200]) {
    fs.writeFileSync(inFolder("short.html"), text.slice(0, length), "latin1");
    await tab.open("short.html");
    assert.match(await tab.page.innerText("body"), /^This page was cut short/);
  }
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
  const packed = text.match(/<script id="payload"[^>]*>([^<]*)/)[1];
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
  const words = String(trip)
    .trim()
    .replace(/ --box( \S+){6}/, "")
    .split(" ");
  qinggong("export", "town.qgnav", "-o", "town.html", "--scene", "town.obj", "--path", ...words);
  await tab.open("town.html");
  const isAloft = ({ move, track }) => move === LEAP && track.every(({ y }) => y > 2);
  assert.ok((await tab.page.evaluate(() => viewer.trip.path.legs)).filter(isAloft).length >= 2);
  assert.ok(new Set(await tab.moves()).size >= 4);
  assert.match(await tab.text("length-walk"), /^no way/);
  await tab.press("tab-bake", "rebake");
  assert.match(await tab.baked(), /^Baked/);
  await expectTheCommandsBytes(tab, "town.obj", 2);
  await tab.press("tab-explore");
}

run(setUp, [
  two_clicks_give_the_commands_own_paths,
  the_figure_makes_each_move_and_arrives,
  sliders_change_the_path_and_the_tints,
  floor_with_no_way_back_is_tinted,
  a_click_on_a_link_measures_it_until_the_legend_hides_it,
  the_cut_opens_a_building_to_the_eye_and_to_clicks,
  the_mesh_is_coloured_by_area_island_or_tile,
  a_placed_teleport_is_used_and_saved_with_those_that_were_baked,
  a_teleport_is_marked_has_a_length_and_is_not_lost_in_silence,
  a_click_on_a_wall_never_picks_a_storey_that_is_cut_away,
  no_click_in_a_real_level_picks_a_storey_that_is_cut_away,
  the_page_of_a_diff_shows_the_lost_floor_and_can_hide_it,
  a_link_is_easy_to_click_and_a_miss_can_be_undone,
  the_filter_is_shown_and_an_unticked_kind_is_not_used,
  a_guard_who_lacks_moves_goes_beside_the_hero,
  a_slider_is_exact_and_stays_under_the_pointer,
  no_way_does_not_look_like_a_route_and_moves_are_measured_as_abilities,
  no_island_has_the_colour_of_a_warning,
  the_view_ignores_strays_zooms_to_the_pointer_and_resets,
  a_path_over_hills_is_drawn_on_the_ground,
  the_canvas_has_a_label_and_keys,
  a_page_that_was_cut_short_says_so,
  the_mouse_orbits_pans_and_zooms_and_a_drag_is_no_click,
  names_from_files_stay_text,
  the_commands_flags_set_the_character_and_the_view,
  a_mesh_far_from_the_origin_needs_no_level,
  a_page_with_a_box_holds_nothing_from_outside_it,
  the_demo_town_opens_on_a_trip_over_its_roofs,
]);
