// Times bakes in the viewer, in Chromium on Linux, against the command's on one thread, and checks
// that they give the same bytes.
//
//     QINGGONG=$PWD/build/tools/qinggong node bench/viewer_bakes.cjs LEVEL.obj...
//
// The command's time is the least of five, from triangles in memory to a finished mesh. The page's
// is all the processor time that its worker spends on a bake, with taking the triangles and giving
// the bytes back. Each level gets a new browser, and so a first bake: one that comes as soon as the
// page is idle, or with COLD=1 as soon as it has opened. Of the next three, the least is given.
const fs = require("node:fs");
const path = require("node:path");
const { Tab, inFolder, launch, qinggong } = require("../tests/viewer/browser.cjs");

// Returns a function that reads how many milliseconds the page's worker has run.
async function workerClock(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const thread = processInfo
    .flatMap(({ id }) =>
      fs.readdirSync(`/proc/${id}/task`).map((task) => `/proc/${id}/task/${task}`),
    )
    .find((folder) => fs.readFileSync(`${folder}/comm`, "utf8").startsWith("DedicatedWorker"));
  return () => parseInt(fs.readFileSync(`${thread}/schedstat`, "utf8")) / 1e6;
}

async function measure(level) {
  const bake = () => qinggong("bake", level, "-o", "level.qgnav", "--threads", 1, "--json");
  const command = Math.min(...Array.from({ length: 5 }, () => JSON.parse(bake()).bake_ms));
  qinggong("export", "level.qgnav", "-o", "level.html", "--scene", level, "--hide", "links");
  const browser = await launch("chromium");
  const tab = new Tab(await browser.newPage());
  await tab.open("level.html");
  const clock = await workerClock(browser);
  for (let before = -1; !process.env.COLD && before !== clock();) {
    before = clock();
    await tab.page.waitForTimeout(500);
  }
  const times = [];
  for (let round = 0; round < 4; round++) {
    const start = clock();
    await tab.page.evaluate(() => viewer.baking.bake());
    times.push(clock() - start);
  }
  await tab.press("tab-bake");
  const [saved] = await tab.save("save-mesh");
  await browser.close();
  const [ours, theirs] = [`saved/${saved}`, "level.qgnav"].map((f) => fs.readFileSync(inFolder(f)));
  const ratios = [times[0], Math.min(...times.slice(1))].map((time) => (time / command).toFixed(2));
  return [path.parse(level).name, command.toFixed(1), ...ratios, ours.equals(theirs)];
}

async function main() {
  console.log("| Level | Command, ms | First bake, times that | Later bakes | Same bytes |");
  console.log("|---|--:|--:|--:|---|");
  for (const level of process.argv.slice(2))
    console.log(`| ${(await measure(path.resolve(level))).join(" | ")} |`);
}

main();
