// A designer's main job, which is run in each browser and at each pixel density: drop a level,
// change the body and the moves, find a path, and save what the command then bakes to the same bytes.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { inFolder, qinggong } = require("./browser.cjs");
const { BANK, SOUTH, box, commandsPath, endsOf } = require("./yard.cjs");

// Saves the mesh and `count` files of settings, and has the command bake a level with those.
async function expectTheCommandsBytes(tab, level, count) {
  const stem = level.replace(/\..*/, "");
  await tab.save("save-mesh");
  await tab.save("save-settings", count);
  qinggong("bake", level, "-o", "command.qgnav", "--settings", `saved/${stem}.ini`);
  const saved = fs.readFileSync(inFolder(`saved/${stem}.qgnav`));
  assert.ok(saved.equals(fs.readFileSync(inFolder("command.qgnav"))));
}

async function a_dropped_level_is_baked_tried_and_saved(tab) {
  // A concave face and numbers with many digits show whether the page reads as the command does.
  const terrace = "v -14 1.23456789 4\nv -14 1.3 14\nv -9 1.3 14\nv -11 1.3 7.000001\nv -4 1.3 4\n";
  const more = `${box("kiosk", [8.1, 0, 8.3], [10.7, 1.9, 11.1])}${terrace}f -5 -4 -3 -2 -1\n`;
  fs.writeFileSync(inFolder("court.obj"), fs.readFileSync(inFolder("yard.obj")) + more);
  await tab.open("yard.html");
  assert.match(await tab.drop("court.obj"), /^Baked 99 triangles/);
  assert.equal(await tab.page.title(), "court.obj");
  assert.equal(await tab.page.$eval("#progress", ({ value }) => value), 1);
  await tab.slide("bake-radius", 0.33);
  await tab.slide("bake-cellSize-slider", 0.25);
  await tab.press("add-move");
  await tab.slide("move-0-name", "soar");
  await tab.slide("move-0-reach", 7.5);
  assert.match(await tab.baked(), /^Baked/);
  await tab.click(SOUTH, BANK);
  assert.ok((await tab.moves()).includes("soar"));
  const ends = await endsOf(tab);
  assert.ok(Math.hypot(...ends[1].map((value, axis) => value - BANK[axis])) < 0.3);
  await expectTheCommandsBytes(tab, "court.obj", 2);
  const { settings } = JSON.parse(qinggong("info", "command.qgnav", "--json"));
  assert.deepEqual([settings.radius, settings.cell_size], [0.33, 0.25]);
  const { length } = commandsPath("command.qgnav", ends);
  assert.equal(await tab.text("length-moves"), `${length.toFixed(1)} m`);
  const [red, , blue] = await tab.colourAt([0, 0, -9]);
  assert.ok(blue > red + 20);
}

module.exports = { a_dropped_level_is_baked_tried_and_saved, expectTheCommandsBytes };
