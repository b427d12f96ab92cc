// The links placed by hand, both those that the mesh came with and those placed on the page, and
// the lines that give them to `qinggong bake --links`.
import { button, download, element, find, input, shortest } from "./dom.js";

/** @typedef {import("./navigation.js").HandLink} HandLink */

/** @param {HandLink[]} links */
export function linesOf(links) {
  const text = (/** @type {number[]} */ point) => point.map(shortest).join(" ");
  const line = (/** @type {HandLink} */ link) => {
    const { move, start, start2, end, end2, twoWay, id, cost, speed, via } = link;
    const isWide = String([start, end]) !== String([start2, end2]);
    const points = isWide ? [start, start2, end, end2] : [start, end];
    const words = [move, ...points.map(text), `id ${id}`];
    if (twoWay) words.push("both");
    if (cost) words.push(`cost ${shortest(cost)}`);
    if (speed) words.push(`speed ${shortest(speed)}`);
    if (via.length) words.push(`via ${via.map(text).join("  ")}`);
    return words.join("  ") + "\n";
  };
  return links.map(line).join("");
}

export class Teleports {
  /** @param {() => string} stem of the saved file's name */
  constructor(stem) {
    this.stem = stem;
    /** @type {HandLink[]} */
    this.baked = [];
    /** @type {HandLink[]} */
    this.placed = [];
    /** The placed ones that were last saved. @type {HandLink[]} */
    this.saved = [];
    button("save").onclick = () => this.save();
    window.addEventListener("beforeunload", (event) => this.unsaved() && event.preventDefault());
  }

  all() {
    return [...this.baked, ...this.placed];
  }

  unsaved() {
    return this.placed.some((link) => !this.saved.includes(link));
  }

  /**
   * A new teleport, with an id that no other has. Its ends are rounded to centimetres.
   * @param {import("three").Vector3[]} ends
   * @returns {HandLink}
   */
  between(ends) {
    const [start, end] = ends.map((end) =>
      end.clone().multiplyScalar(100).round().divideScalar(100).toArray(),
    );
    const id = this.all().reduce((most, link) => Math.max(most, link.id), 0) + 1;
    const twoWay = input("two-way").checked;
    const ways = { start, end, start2: start, end2: end, twoWay, via: [] };
    return { ...ways, move: "teleport", id, cost: 0, speed: 0 };
  }

  /** @param {HandLink[]} placed */
  show(placed) {
    this.placed = placed;
    const lines = find("lines", HTMLTextAreaElement);
    lines.value = linesOf(this.all());
    lines.hidden = button("save").disabled = !lines.value;
    element("unsaved").hidden = !this.unsaved();
  }

  /** Returns the file's name. */
  save() {
    const name = `${this.stem()}-teleports.links`;
    download(name, linesOf(this.all()));
    this.saved = this.placed;
    this.show(this.placed);
    return name;
  }
}
