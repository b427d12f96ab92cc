// Times bakes in the viewer, in Chromium, against the command's on one thread, and checks that they
// give the same bytes. Times run from triangles in memory to a finished mesh. The command's and the
// page's are the least of three. The first bake is in a new browser, once the page has been open for
// $PAUSE seconds, or 2.
//
//     QINGGONG=$PWD/build/tools/qinggong node bench/viewer_bakes.cjs LEVEL.obj...
const fs = require("node:fs");
const path = require("node:path");
const { Tab, inFolder, launch, qinggong } = require("../tests/viewer/browser.cjs");

const ROUNDS = 3;
const PAUSE = Number(process.env.PAUSE ?? 2);

async function measure(level) {
  const bake = () => qinggong("bake", level, "-o", "level.qgnav", "--threads", 1, "--json");
  const command = Math.min(...Array.from({ length: ROUNDS }, () => JSON.parse(bake()).bake_ms));
  qinggong("export", "level.qgnav", "-o", "level.html");
  const browser = await launch("chromium");
  const tab = new Tab(await browser.newPage());
  await tab.open("level.html");
  await tab.page.waitForTimeout(1000 * PAUSE);
  const times = [];
  for (let round = 0; round < ROUNDS; round++)
    times.push(Number(/in (\S+) ms/.exec(await tab.drop(level))[1]));
  const [saved] = await tab.save("save-mesh");
  await browser.close();
  const [ours, theirs] = [`saved/${saved}`, "level.qgnav"].map((f) => fs.readFileSync(inFolder(f)));
  const page = Math.min(...times);
  const ratios = [times[0], page].map((time) => (time / command).toFixed(2));
  return [path.parse(level).name, command.toFixed(1), ...ratios, ours.equals(theirs)];
}

async function main() {
  console.log("| Level | Command, ms | First bake, times that | Later bakes | Same bytes |");
  console.log("|---|--:|--:|--:|---|");
  for (const level of process.argv.slice(2))
    console.log(`| ${(await measure(path.resolve(level))).join(" | ")} |`);
}

main();
