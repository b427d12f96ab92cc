// Times bakes in the viewer, in Chromium, against the command's on one thread, and checks that they
// give the same bytes. Each time is the least of three, from triangles in memory to a finished mesh.
//
//     QINGGONG=$PWD/build/tools/qinggong node bench/viewer_bakes.cjs LEVEL.obj...
const fs = require("node:fs");
const path = require("node:path");
const { Tab, inFolder, launch, qinggong } = require("../tests/viewer/browser.cjs");

const ROUNDS = 3;

async function measure(browser, level) {
  const bake = () => qinggong("bake", level, "-o", "level.qgnav", "--threads", 1, "--json");
  const command = Math.min(...Array.from({ length: ROUNDS }, () => JSON.parse(bake()).bake_ms));
  qinggong("export", "level.qgnav", "-o", "level.html");
  const tab = new Tab(await browser.newPage());
  await tab.open("level.html");
  const times = [];
  for (let round = 0; round < ROUNDS; round++)
    times.push(Number(/in (\S+) ms/.exec(await tab.drop(level))[1]));
  const [saved] = await tab.save("save-mesh");
  await tab.page.close();
  const [ours, theirs] = [`saved/${saved}`, "level.qgnav"].map((f) => fs.readFileSync(inFolder(f)));
  const page = Math.min(...times);
  const cells = [command, times[0], page].map((time) => time.toFixed(0));
  return [path.parse(level).name, ...cells, (page / command).toFixed(2), ours.equals(theirs)];
}

async function main() {
  const browser = await launch("chromium");
  console.log("| Level | Command, ms | Page's first, ms | Page, ms | Ratio | Same bytes |");
  console.log("|---|--:|--:|--:|--:|---|");
  for (const level of process.argv.slice(2))
    console.log(`| ${(await measure(browser, path.resolve(level))).join(" | ")} |`);
  await browser.close();
}

main();
