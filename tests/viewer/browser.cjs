// Runs cases against pages in headless browsers, and reports them as cmocka does.
const { execFileSync } = require("node:child_process");
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const SKIPPED = 77;
const MODULES = path.join(__dirname, "../../tools/viewer/node_modules");
const WINDOW = { width: 1000, height: 700 };
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "qinggong-viewer-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const inFolder = (name) => path.join(folder, name);

function qinggong(...words) {
  return execFileSync(process.env.QINGGONG, words.map(String), { cwd: folder, stdio: "pipe" });
}

// A page, and what a person does with it.
class Tab {
  constructor(page) {
    this.page = page;
    this.faults = [];
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => line.type() === "error" && this.faults.push(line.text()));
    page.on("dialog", (dialog) => this.faults.push(dialog.type()) && dialog.dismiss());
    page.on("request", (request) => {
      if (!/^(file|data|blob):/.test(request.url())) this.faults.push(request.url());
    });
  }

  async open(name) {
    await this.page.goto(pathToFileURL(path.resolve(folder, name)).href);
    await this.page.waitForFunction(
      () => document.querySelector("#hint")?.textContent !== "Loading…",
    );
    // With no graphics card, drawing every frame takes most of a test's time. So the page does all
    // its work for each frame but that, and draw() is called where pixels are looked at.
    await this.page.evaluate(() => {
      if (!window.viewer) return;
      const { renderer, scene, camera } = viewer.viewport;
      window.draw = renderer.render.bind(renderer, scene, camera);
      renderer.render = () => [scene, camera].forEach((each) => each.updateMatrixWorld());
    });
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
      const { x, y } = viewer.viewport.onScreen(viewer.viewport.camera.up.clone().set(...point));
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

  // Types into a box, or moves a slider.
  async slide(id, value) {
    const isBox = await this.page.$eval(
      `#${id}`,
      (input, value) => {
        input.focus();
        if (input.type !== "range") return !input.select();
        input.value = value;
        for (const type of ["input", "change"]) input.dispatchEvent(new Event(type));
      },
      value,
    );
    if (isBox) await this.page.keyboard.type(String(value));
    await this.page.$eval(`#${id}`, (input) => input.blur());
    await this.settle();
  }

  async press(...ids) {
    for (const id of ids) await this.page.click(`#${id}`);
    await this.settle();
  }

  // Waits until an element's text matches, and returns that text.
  async waitFor(id, pattern) {
    await this.page.waitForFunction(
      ([id, source]) => new RegExp(source).test(document.getElementById(id).textContent),
      [id, pattern.source],
    );
    await this.settle();
    return this.text(id);
  }

  // Waits for the bake in hand, and returns what the page says of it.
  async baked() {
    await this.page.waitForFunction(() => !viewer.baking.busy);
    await this.settle();
    return this.text("bake-status");
  }

  async drop(...names) {
    const files = names.map((name) => [
      path.basename(name),
      fs.readFileSync(path.resolve(folder, name), "base64"),
    ]);
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of files)
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(text), (c) => c.charCodeAt())], name),
        );
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    }, files);
    return this.baked();
  }

  // Presses a button, and keeps the files that it saves in the folder "saved". Returns their names.
  async save(id, count = 1) {
    const downloads = [];
    const all = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${id} saved too few files`)), 30000).unref();
      this.page.on("download", (each) => downloads.push(each) === count && resolve());
    });
    await Promise.all([all, this.press(id)]);
    for (const each of downloads) await each.saveAs(inFolder(`saved/${each.suggestedFilename()}`));
    return downloads.map((each) => each.suggestedFilename()).sort();
  }

  text(id) {
    return this.page.$eval(`#${id}`, ({ innerText }) => innerText);
  }

  async moves() {
    const legs = await this.page.$$eval("#legs li", (all) => all.map((leg) => leg.textContent));
    return legs.map((leg) => leg.split(" ")[0]);
  }

  // The red, green and blue of every pixel drawn.
  async pixels() {
    await this.settle();
    return this.page.evaluateHandle(() => {
      const { renderer } = viewer.viewport;
      window.draw();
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
      const { x, y } = viewer.viewport.onScreen(viewer.viewport.camera.up.clone().set(...point));
      const [column, row] = [x, y].map((value) => Math.round(value * devicePixelRatio));
      const at = 4 * (row * viewer.viewport.renderer.domElement.width + column);
      return [...data.subarray(at, at + 3)];
    }, point);
  }
}

// Playwright drives only its own build of Firefox, so Puppeteer drives the system's. Their pages
// have enough in common for the main job, but for downloads, which Firefox writes to a folder.
class FirefoxTab extends Tab {
  async save(id, count = 1) {
    const isWhole = (name) =>
      !name.endsWith(".part") && fs.statSync(inFolder(`saved/${name}`)).size;
    const list = () => fs.readdirSync(inFolder("saved")).filter(isWhole);
    const before = list();
    await this.press(id);
    for (let waits = 0; list().length < before.length + count; waits++) {
      assert.ok(waits < 300, `${id} saved too few files`);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return list().filter((name) => !before.includes(name));
  }
}

const BROWSERS = {
  chromium: {
    names: ["chromium", "chromium-browser", "google-chrome"],
    launch: (executablePath) =>
      require(`${MODULES}/playwright-core`).chromium.launch({
        executablePath,
        args: ["--disable-quic", "--enable-unsafe-swiftshader"],
      }),
    newTab: async (browser, deviceScaleFactor) =>
      new Tab(await browser.newPage({ viewport: WINDOW, deviceScaleFactor })),
  },
  firefox: {
    names: ["firefox-esr", "firefox"],
    launch: (executablePath) =>
      require(`${MODULES}/puppeteer-core`).launch({
        executablePath,
        browser: "firefox",
        // On Linux it has WebGL only with a display, which Xvfb can give.
        headless: !process.env.DISPLAY,
        defaultViewport: WINDOW,
        extraPrefsFirefox: {
          "webgl.force-enabled": true,
          "browser.download.folderList": 2,
          "browser.download.dir": inFolder("saved"),
          "browser.download.alwaysOpenPanel": false,
        },
      }),
    newTab: async (browser) => new FirefoxTab(await browser.newPage()),
  },
};

// Starts a browser, which is found through its variable or on the path, or exits as skipped.
function launch(name) {
  const places = process.env.PATH.split(path.delimiter);
  const found = BROWSERS[name].names.flatMap((name) => places.map((at) => path.join(at, name)));
  const executablePath = process.env[name.toUpperCase()] ?? found.find(fs.existsSync);
  if (!executablePath || !fs.existsSync(MODULES)) {
    console.log(`Skipped: this needs ${name}, and \`npm ci\` in tools/viewer.`);
    process.exit(SKIPPED);
  }
  fs.mkdirSync(inFolder("saved"), { recursive: true });
  return BROWSERS[name].launch(executablePath);
}

async function runCase(tab, test, name) {
  const { page } = tab;
  console.log(`[ RUN      ] ${name}`);
  try {
    await test(tab).finally(() => page.evaluate(() => window.draw?.()));
    assert.deepEqual(tab.faults, []);
    console.log(`[       OK ] ${name}`);
  } catch (error) {
    console.log(error, tab.faults, `\n[  FAILED  ] ${name}`);
    process.exitCode = 1;
  }
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  await page.close();
}

// Runs the cases whose names match the first argument, or all of them.
async function run(setUp, tests, browserName = "chromium") {
  const browser = await launch(browserName);
  setUp();
  for (const test of tests) {
    const name = browserName === "chromium" ? test.name : `${test.name}_in_${browserName}`;
    if (name.match(process.argv[2] ?? ""))
      await runCase(await BROWSERS[browserName].newTab(browser, test.density), test, name);
  }
  await browser.close();
}

module.exports = { Tab, inFolder, launch, qinggong, run };
