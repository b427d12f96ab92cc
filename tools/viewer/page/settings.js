// The form of a bake's settings and named moves, and the files that give them to the command.
import { defaultSettings, moveTypes, raw } from "qinggong";
import { ABILITIES, flagName } from "./character.js";
import { button, element, make, shortest } from "./dom.js";
import { Slider, checkbox, numberBox } from "./panel.js";

/** @typedef {import("qinggong").Move} Move */

/**
 * Each is a key, a label, a unit, and its slider's ends and step. Any number can be typed.
 * @type {[string, string, string, number, number, number][]}
 */
const BODY = [
  ["cellSize", "Cell size", "m", 0.05, 1, 0.01],
  ["cellHeight", "Cell height", "m", 0.02, 0.5, 0.01],
  ["radius", "Radius", "m", 0, 2, 0.05],
  ["height", "Height", "m", 0.2, 5, 0.1],
  ["step", "Step", "m", 0, 1.5, 0.05],
  ["slope", "Slope", "°", 0, 85, 1],
  ["minIslandArea", "Least island", "m²", 0, 50, 1],
];
const AUTOMATIC = [
  ["ledgeRadius", "Ledge radius, m"],
  ["maxDeviation", "Outline's deviation, cells"],
];
const SWITCHES = [
  ["twoSided", "Two-sided faces"],
  ["keepSealed", "Keep sealed floor"],
  ["keepSpans", "Keep spans"],
];
const ABILITY_RANGES = { jumpHeight: 10, dropHeight: 30, leapDistance: 30, climbHeight: 40 };
const FIGURES = { rise: 2, reach: 6, fall: 4, ratio: 3 }; // with the values that a new move gets

/** @param {Move} move */
function figuresOf({ type }) {
  const bits = raw.qg_move_type_figures(moveTypes().indexOf(type) + 1);
  return Object.keys(FIGURES).filter((_, bit) => (bits >> bit) & 1);
}

/** @param {[string, unknown][]} pairs */
const keyValues = (pairs) =>
  pairs
    .map(([key, value]) => `${key} = ${typeof value === "number" ? shortest(value) : value}\n`)
    .join("");

export class SettingsForm {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    /** @type {Record<string, any> & { moves: Move[] }} */
    this.values = defaultSettings();
    button("add-move").onclick = () => {
      const { moves } = this.values;
      let number = moves.length + 1;
      while (moves.some(({ name }) => name === `move${number}`)) number++;
      moves.push(this.withType({ name: `move${number}`, type: "jump" }, "jump"));
      this.movesChanged();
    };
  }

  /**
   * Takes the settings of a mesh, which gives the numbers that its automatic settings stood for.
   * Those that follow the body are made automatic again, so that they go on following it.
   * @param {Required<import("qinggong").Settings>} settings
   */
  startFrom(settings) {
    const values = (this.values = structuredClone(settings));
    const deviation = Math.max(1.5, values.radius / values.cellSize / 2);
    if (values.ledgeRadius === values.radius) values.ledgeRadius = raw.QG_AUTO;
    if (Math.abs(values.maxDeviation - deviation) < 1e-5) values.maxDeviation = raw.QG_AUTO;
    if (values.moves.length) for (const [key] of ABILITIES) values[key] = defaultSettings()[key];
    element("body").replaceChildren(
      ...BODY.map((field) => this.sliderRow(...field)),
      ...AUTOMATIC.map(([key, label]) => make("p", this.box(values, key, label, "auto"))),
      ...SWITCHES.map(([key, label]) => {
        const box = checkbox(`bake-${key}`, this.values[key], (on) => this.set(values, key, on));
        return make("div", make("label", box, label));
      }),
    );
    element("bake-abilities").replaceChildren(
      ...ABILITIES.map(([key, label]) =>
        this.sliderRow(key, label, "m", 0, ABILITY_RANGES[key], 0.1),
      ),
    );
    this.showMoves();
  }

  /**
   * @param {Record<string, any>} owner
   * @param {string} key
   * @param {unknown} value
   */
  set(owner, key, value) {
    owner[key] = value;
    this.changed();
  }

  /** @param {typeof BODY[number]} field */
  sliderRow(...[key, label, unit, low, high, step]) {
    const slider = new Slider(`bake-${key}`, label, unit, (value, done) => {
      if (done) this.set(this.values, key, value);
    });
    slider.setRange(low, high, step).show(this.values[key]);
    return slider.row;
  }

  /**
   * @param {Record<string, any>} owner
   * @param {string} key
   * @param {string} label
   * @param {string} [auto] what an empty box shows, if the value may be automatic
   * @param {string} prefix of the box's id
   */
  box(owner, key, label, auto, prefix = "bake") {
    const set = (/** @type {number} */ value) =>
      this.set(owner, key, Number.isNaN(value) ? raw.QG_AUTO : value);
    const { box, show } = numberBox(`${prefix}-${key}`, label, set, auto);
    show(auto && owner[key] === raw.QG_AUTO ? NaN : owner[key]);
    return make("label", `${label} `, box);
  }

  /**
   * The move with another type. The figures that the type does not take must be 0.
   * @param {Record<string, any> & Move} move
   * @param {Move["type"]} type
   */
  withType(move, type) {
    move.type = type;
    for (const [key, usual] of Object.entries(FIGURES))
      move[key] = figuresOf(move).includes(key) ? move[key] || usual : 0;
    return move;
  }

  movesChanged() {
    this.showMoves();
    this.changed();
  }

  showMoves() {
    const { moves } = this.values;
    element("bake-abilities").hidden = moves.length > 0;
    button("add-move").disabled = moves.length >= raw.QG_MAX_NAMED_MOVES;
    element("moves").replaceChildren(...moves.map((move, row) => this.moveRow(move, row)));
  }

  /**
   * @param {Move} move
   * @param {number} row
   */
  moveRow(move, row) {
    const prefix = `move-${row}`;
    const name = Object.assign(make("input"), { id: `${prefix}-name`, type: "text" });
    Object.assign(name, { value: move.name, ariaLabel: "Name" });
    name.onchange = () => this.set(move, "name", name.value);
    const type = make("select", ...moveTypes().map((each) => make("option", each)));
    Object.assign(type, { id: `${prefix}-type`, value: move.type, ariaLabel: "Type" });
    type.onchange = () => {
      this.withType(move, /** @type {Move["type"]} */ (type.value));
      this.movesChanged();
    };
    const remove = Object.assign(make("button", "Remove"), { id: `${prefix}-remove` });
    remove.onclick = () => {
      this.values.moves.splice(row, 1);
      this.movesChanged();
    };
    const figures = figuresOf(move).map((key) => this.box(move, key, key, undefined, prefix));
    const rows = [make("p", name, type, remove), make("p", ...figures)];
    for (const each of rows) each.className = "row";
    return make("fieldset", ...rows);
  }

  /**
   * The text of a file for `qinggong bake --settings`.
   * @param {[string, unknown][]} more lines, on the level and the other files
   */
  settingsText(more) {
    const { moves, ...values } = this.values;
    if (moves.length) for (const [key] of ABILITIES) delete values[key];
    const given = Object.entries(values).filter(([, v]) => v !== raw.QG_AUTO && v !== false);
    return keyValues(given.map(([key, value]) => [flagName(key), value])) + keyValues(more);
  }

  /** The text of a file for `qinggong bake --moves`. */
  movesText() {
    const section = (/** @type {Move} */ { name, type, ...numbers }) => {
      const isGiven = (/** @type {[string, number]} */ [key, value]) =>
        ["factor", "penalty"].includes(key)
          ? value !== raw.QG_AUTO
          : value !== 0 || figuresOf({ name, type }).includes(key);
      return `[${name}]\n${keyValues([["type", type], ...Object.entries(numbers).filter(isGiven)])}`;
    };
    return this.values.moves.map(section).join("\n");
  }
}
