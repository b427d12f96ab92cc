// Runs cases against pages in headless Chromium, and reports them as cmocka does.
const { execFileSync } = require("node:child_process");
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const SKIPPED = 77;
const PLAYWRIGHT = path.join(__dirname, "../../tools/viewer/node_modules/playwright-core");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "qinggong-viewer-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const inFolder = (name) => path.join(folder, name);

function qinggong(...words) {
  return execFileSync(process.env.QINGGONG, words.map(String), { cwd: folder, stdio: "pipe" });
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(path.delimiter);
  const found = names.flatMap((name) => places.map((place) => path.join(place, name)));
  return process.env.CHROMIUM ?? found.find((file) => fs.existsSync(file));
}

// A page, and what a person does with it.
class Tab {
  constructor(page) {
    this.page = page;
    this.faults = [];
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => line.type() === "error" && this.faults.push(line.text()));
    page.on("dialog", (dialog) => this.faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => {
      if (!/^(file|data|blob):/.test(request.url())) this.faults.push(request.url());
    });
  }

  async open(name) {
    await this.page.goto(pathToFileURL(path.resolve(folder, name)).href);
    await this.page.waitForFunction(
      () => document.querySelector("#hint").textContent !== "Loading…",
    );
    await this.settle();
  }

  settle() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
  }

  // Where a point of the level is, in the window.
  locate(point) {
    return this.page.evaluate((point) => {
      const { x, y } = viewer.viewport.onScreen(new THREE.Vector3(...point));
      const { left, top } = viewer.viewport.host.getBoundingClientRect();
      return [left + x, top + y];
    }, point);
  }

  async click(...points) {
    for (const point of points) {
      await this.page.mouse.click(...(await this.locate(point)));
      await this.settle();
    }
  }

  async slide(id, value) {
    await this.page.fill(`#${id}`, String(value));
    await this.settle();
  }

  text(id) {
    return this.page.innerText(`#${id}`);
  }

  async moves() {
    const legs = await this.page.locator("#legs li").allTextContents();
    return legs.map((leg) => leg.split(" ")[0]);
  }

  // The red, green and blue of every pixel drawn.
  async pixels() {
    await this.settle();
    return this.page.evaluateHandle(() => {
      const { renderer, scene, camera } = viewer.viewport;
      renderer.render(scene, camera);
      const { width, height } = renderer.domElement;
      const pen = new OffscreenCanvas(width, height).getContext("2d");
      pen.drawImage(renderer.domElement, 0, 0);
      return pen.getImageData(0, 0, width, height).data;
    });
  }

  // How many pixels have exactly this colour.
  async count([red, green, blue]) {
    return (await this.pixels()).evaluate(
      (data, wanted) =>
        data.filter((_, i) => !(i % 4) && wanted.every((v, c) => data[i + c] === v)).length,
      [red, green, blue],
    );
  }

  async colourAt(point) {
    return (await this.pixels()).evaluate((data, point) => {
      const { x, y } = viewer.viewport.onScreen(new THREE.Vector3(...point));
      const at = 4 * (Math.round(y) * viewer.viewport.renderer.domElement.width + Math.round(x));
      return [...data.subarray(at, at + 3)];
    }, point);
  }
}

async function runCase(browser, test) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  const tab = new Tab(page);
  console.log(`[ RUN      ] ${test.name}`);
  try {
    await test(tab);
    assert.deepEqual(tab.faults, []);
    console.log(`[       OK ] ${test.name}`);
  } catch (error) {
    console.log(error, tab.faults, `\n[  FAILED  ] ${test.name}`);
    process.exitCode = 1;
  }
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${test.name}.png`) });
  await page.close();
}

// Runs the cases whose names hold the first argument, or all of them.
async function run(setUp, tests) {
  const executablePath = findChromium();
  if (!executablePath || !fs.existsSync(PLAYWRIGHT)) {
    console.log("Skipped: this needs Chromium, and `npm ci` in tools/viewer.");
    process.exit(SKIPPED);
  }
  setUp();
  const browser = await require(PLAYWRIGHT).chromium.launch({
    executablePath,
    args: ["--disable-quic", "--enable-unsafe-swiftshader"],
  });
  for (const test of tests)
    if (test.name.includes(process.argv[2] ?? "")) await runCase(browser, test);
  await browser.close();
}

module.exports = { inFolder, qinggong, run };
