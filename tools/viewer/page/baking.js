// Baking in the page: takes dropped files, bakes again whenever a setting changes, and saves the
// mesh and the settings that give the command the same bytes.
import { raw } from "qinggong";
import { button, counted, download, find, input, messageOf } from "./dom.js";
import { Stopped } from "./jobs.js";
import { bakeInput, converted, isLevel, readLevel } from "./level_files.js";
import { say } from "./panel.js";
import { SettingsForm } from "./settings.js";
import { linesOf } from "./teleports.js";

const NO_LEVEL = "This page holds no level. Drop one on it, or export it with --scene.";
const MARKS_LOST = "The mesh's --surface and --volumes marks are not part of a bake in the page.";

/** @typedef {import("./contents.js").LevelData} LevelData */

export class Baking {
  /**
   * @param {import("./main.js").Viewer} viewer
   * @param {import("./jobs.js").Jobs} jobs
   */
  constructor(viewer, jobs) {
    this.viewer = viewer;
    this.jobs = jobs;
    this.form = new SettingsForm(() => this.bake());
    /** The dropped level, as its files have it. @type {LevelData | undefined} */
    this.dropped = undefined;
    /** Whether the page's first mesh had areas or volumes, which the page does not hold. */
    this.losesMarks = false;
    this.busy = false;
    button("rebake").onclick = input("with-links").onchange = () => this.bake();
    button("stop").onclick = () => {
      jobs.stop();
      this.finish("Stopped. The mesh shown is from before.");
    };
    button("save-mesh").onclick = () => this.saveMesh();
    button("save-settings").onclick = () => this.saveSettings();
    for (const id of ["z-up", "flip", "scale"]) input(id).onchange = () => this.convert();
    this.acceptFiles();
  }

  acceptFiles() {
    const picker = input("files");
    button("open").onclick = () => picker.click();
    picker.onchange = () => this.open([...(picker.files ?? [])]).then(() => (picker.value = ""));
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
      window.addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dragging", type === "dragover");
        if (type === "drop") this.open([...event.dataTransfer.files]);
      });
  }

  /** @param {string} text */
  begin(text) {
    this.busy = true;
    say("bake-status", text);
    find("progress", HTMLProgressElement).value = 0;
    button("stop").disabled = false;
    button("save-mesh").disabled = true;
  }

  /**
   * @param {string} text
   * @param {boolean} isWarning
   */
  finish(text, isWarning = false) {
    this.busy = false;
    say("bake-status", text, isWarning);
    button("stop").disabled = true;
  }

  /** @param {File[]} files */
  async open(files) {
    const { viewer } = this;
    const [level, mesh] = [files.find(isLevel), files.find(({ name }) => /\.qgnav$/i.test(name))];
    const name = (mesh ?? level)?.name;
    viewer.showTab("bake");
    if (!name) return say("bake-status", "Drop an .obj, a .gltf, a .glb or a .qgnav.", true);
    // A new edition of the same level keeps the trip, the teleports and the view.
    const isNew = !!mesh || name.replace(/\.[^.]*$/, "") !== viewer.stem();
    if (isNew && viewer.teleports.unsaved() && !confirm("Discard the unsaved teleports?")) return;
    const couldSave = !button("save-mesh").disabled;
    try {
      this.jobs.stop();
      this.begin(`Reading ${name}…`);
      const dropped = level && (await readLevel(files, this.jobs));
      if (mesh) viewer.openMesh(name, new Uint8Array(await mesh.arrayBuffer()));
      else if (isNew) viewer.startOver(name);
      if (dropped) {
        this.dropped = dropped;
        for (const id of ["z-up", "flip", "scale"]) input(id).disabled = false;
        viewer.setLevel(converted(dropped, this.axes()), isNew && !mesh);
      }
      if (!mesh) return await this.bake();
      this.finish(`Opened ${name}.`);
      button("save-mesh").disabled = false;
    } catch (error) {
      if (error instanceof Stopped) return;
      this.finish(messageOf(error), true);
      button("save-mesh").disabled = !couldSave;
    }
  }

  axes() {
    const scale = input("scale").valueAsNumber;
    return { zUp: input("z-up").checked, scale, flip: input("flip").checked };
  }

  convert() {
    try {
      if (this.dropped) this.viewer.setLevel(converted(this.dropped, this.axes()), true);
      this.bake();
    } catch (error) {
      say("bake-status", `Scale: ${messageOf(error)}`, true);
    }
  }

  /**
   * What a bake is given. Teleports that were placed on the page are left out unless asked for,
   * since they are added to each new mesh as it runs, and so can be undone.
   * @param {boolean} withPlaced
   */
  recipe(withPlaced = false) {
    const { levelData, teleports } = this.viewer;
    if (!levelData.triangles.length) throw new Error(NO_LEVEL);
    const links = withPlaced ? teleports.all() : teleports.baked;
    const level = { ...bakeInput(levelData), links: input("with-links").checked ? links : [] };
    return { level, settings: this.form.values };
  }

  /**
   * Bakes in the worker, and says how it went. Returns nothing if it failed or was stopped.
   * @param {boolean} withPlaced
   */
  async run(withPlaced) {
    const notes = this.losesMarks ? [MARKS_LOST] : [];
    const progress = find("progress", HTMLProgressElement);
    try {
      const recipe = this.recipe(withPlaced);
      this.begin("Baking…");
      const { bytes, milliseconds } = await this.jobs.run("bake", recipe, ({ fraction, hint }) => {
        if (hint) notes.unshift(hint);
        if (fraction) progress.value = fraction;
      });
      progress.value = 1;
      const triangles = counted(recipe.level.triangles.length / 3);
      const summary = `Baked ${triangles} triangles in ${milliseconds.toFixed(1)} ms.`;
      this.finish([summary, ...notes].join("\n"), notes.length > 0);
      button("save-mesh").disabled = false;
      return bytes;
    } catch (error) {
      if (error instanceof Stopped) return;
      const { status } = /** @type {{ status?: number }} */ (error);
      if (status === raw.QG_ERR_NO_FLOOR) this.viewer.setMesh(undefined);
      if (status === raw.QG_ERR_LINK) notes.unshift('Untick "Bake the teleports in" to go on.');
      this.finish([messageOf(error), ...notes].join("\n"), true);
    }
  }

  async bake() {
    const bytes = await this.run(false);
    if (bytes) this.viewer.setMesh(bytes);
    this.viewer.stages.refresh();
  }

  async saveMesh() {
    const { mesh, teleports, levelData } = this.viewer;
    const needsBake = teleports.placed.length > 0 && levelData.triangles.length > 0;
    const bytes = needsBake ? await this.run(true) : mesh?.navigation.bytes;
    if (bytes) download(`${this.viewer.stem()}.qgnav`, bytes);
  }

  /** The settings name the files of moves and of links, which are saved beside them. */
  saveSettings() {
    const { teleports } = this.viewer;
    const [stem, { zUp, scale, flip }] = [this.viewer.stem(), this.axes()];
    /** @type {[string, unknown][]} */
    const more = [];
    if (zUp) more.push(["up", "z"]);
    if (scale !== 1) more.push(["scale", String(scale)]);
    if (flip) more.push(["flip", true]);
    if (input("with-links").checked && linesOf(teleports.all()))
      more.push(["links", teleports.save()]);
    if (this.form.values.moves.length) {
      download(`${stem}-moves.ini`, this.form.movesText());
      more.push(["moves", `${stem}-moves.ini`]);
    }
    download(`${stem}.ini`, this.form.settingsText(more));
  }
}
