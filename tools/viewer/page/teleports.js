// Teleports placed with two clicks, and the lines that give them to `qinggong bake --links`.
import { button, coordinates, find, input, make } from "./dom.js";

export class Teleports {
  /**
   * @param {import("./runtime.js").Runtime} runtime
   * @param {string} title of the mesh
   * @param {() => void} changed called when the world has gained or lost one
   */
  constructor(runtime, title, changed) {
    this.runtime = runtime;
    this.changed = changed;
    /** @type {Parameters<typeof runtime.setTeleports>[0]} */
    this.placed = [];
    this.placing = false;
    /** @type {THREE.Vector3 | null} */
    this.mouth = null;
    button("undo").onclick = () => this.replace(this.placed.slice(0, -1));
    button("save").onclick = () => this.save(title.replace(/\.qgnav$/i, "") + "-teleports.links");
  }

  /** @param {boolean} placing whether the next two clicks place one */
  setPlacing(placing) {
    this.placing = placing;
    this.mouth = null;
    button("place").setAttribute("aria-pressed", String(placing));
  }

  /** @param {THREE.Vector3} point on the mesh */
  click(point) {
    const from = this.mouth;
    this.mouth = point;
    if (!from) return;
    this.setPlacing(false);
    this.replace([...this.placed, { from, to: point, twoWay: input("two-way").checked }]);
  }

  /** @param {Teleports["placed"]} placed */
  replace(placed) {
    this.runtime.setTeleports(placed);
    this.placed = placed;
    const lines = find("lines", HTMLTextAreaElement);
    lines.value = this.lines();
    lines.hidden = button("undo").disabled = button("save").disabled = placed.length === 0;
    this.changed();
  }

  lines() {
    return this.placed
      .map(({ from, to, twoWay }) => {
        return `teleport  ${coordinates(from)}  ${coordinates(to)}${twoWay ? "  both" : ""}\n`;
      })
      .join("");
  }

  /** @param {string} name */
  save(name) {
    const link = make("a");
    link.href = "data:text/plain," + encodeURIComponent(this.lines());
    link.download = name;
    link.click();
  }
}
