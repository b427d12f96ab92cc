// The character whose paths are shown: its abilities, the kinds of link that it may use, and the
// rest of the filter that the page was exported with. All of it is shown as the command's flags.
// A guard is the same character, less the kinds of link that are unticked for it.
import { memory, raw } from "qinggong";
import { button, counted, element, make, shortest, swatch } from "./dom.js";
import { Slider, checkbox } from "./panel.js";

/** @typedef {import("qinggong").FilterOptions} FilterOptions */

export const ABILITIES = /** @type {const} */ ([
  ["jumpHeight", "Jump"],
  ["dropHeight", "Drop"],
  ["leapDistance", "Leap"],
  ["climbHeight", "Climb"],
]);

/** The flags that are not simply their option's name. @type {Record<string, string>} */
const FLAGS = {
  factors: "factor",
  penalties: "penalty",
  drains: "drain",
  staminaRecovery: "recovery",
  areaCosts: "area-cost",
  forbidAreas: "forbid-area",
  requiredFlags: "require-flags",
  forbiddenFlags: "forbid-flags",
};

/** The options for a qg_filter's arrays. @type {Record<string, string>} */
const ARRAYS = {
  move_factor: "factors",
  move_penalty: "penalties",
  move_drain: "drains",
  area_cost: "areaCosts",
};

/** @param {string} name such as jumpHeight */
export const flagName = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/**
 * The options that turn a default filter, or a shortest one, into the given one.
 * @param {Record<string, number[]>} fields as ../page.c wrote them
 * @param {readonly string[]} names of the moves
 * @param {boolean} isShortest
 * @returns {FilterOptions}
 */
function differences({ forbidden_moves, forbidden_areas, ...fields }, names, isShortest) {
  const options = /** @type {Record<string, any>} */ ({ shortest: isShortest });
  options.forbid = forbidden_moves.map((move) => names[move]).filter(Boolean);
  options.forbidAreas = forbidden_areas;
  memory.scoped(() => {
    const usual = /** @type {any} */ (memory.create(raw.qg_filter));
    if (isShortest) raw.qg_filter_set_shortest(usual);
    for (const [field, values] of Object.entries(fields)) {
      const changed = [...values.entries()]
        .filter(([i, value]) => value !== (field in ARRAYS ? usual[field][i] : usual[field]))
        .map(([i, value]) => [field.startsWith("move") ? names[i] : `${i}`, shortest(value)])
        .filter(([key]) => key);
      if (field in ARRAYS) options[ARRAYS[field]] = Object.fromEntries(changed);
      else if (changed.length)
        options[field.replace(/_(.)/g, (_, letter) => letter.toUpperCase())] = changed[0][1];
    }
  });
  return options;
}

/** @param {FilterOptions} filter */
function flagsOf({ shortest: isShortest, options = 0, ...rest }) {
  const flags = Object.entries(rest).flatMap(([name, value]) => {
    const isTable = typeof value === "object" && !Array.isArray(value);
    const text = String(isTable ? Object.entries(value).map((pair) => pair.join(":")) : value);
    return value === undefined || !text ? [] : [`--${FLAGS[name] ?? flagName(name)} ${text}`];
  });
  if (isShortest) flags.push("--shortest");
  if (options & raw.QG_PARABOLAS_ONLY) flags.push("--parabolas-only");
  return flags.join(" ");
}

export class Character {
  /**
   * @param {() => void} changed called when paths may be different
   * @param {() => void} redraw
   */
  constructor(changed, redraw) {
    this.changed = changed;
    this.redraw = redraw;
    /** @type {FilterOptions} */
    this.options = {};
    /** The kinds of link that are not drawn. @type {Set<string>} */
    this.hidden = new Set();
    /** The kinds of link that the guard lacks. @type {string[]} */
    this.guardLacks = [];
    /** @type {import("./links.js").Links | undefined} */
    this.links = undefined;
    button("reset-character").onclick = () => {
      this.options = {};
      this.guardLacks = [];
      this.refresh();
      changed();
    };
  }

  /**
   * @param {import("./contents.js").Contents} contents
   * @param {readonly string[]} names of the mesh's moves
   */
  startFrom({ filter, view, guardForbids }, names) {
    const [plain, short] = [false, true].map((each) => differences(filter, names, each));
    this.options = flagsOf(short).length < flagsOf(plain).length ? short : plain;
    const namesIn = (/** @type {number} */ bits) => names.filter((_, move) => (bits >>> move) & 1);
    this.hidden = new Set(namesIn(view.hiddenMoves));
    this.guardLacks = namesIn(guardForbids);
  }

  /**
   * Fits the controls to a mesh's links, and forgets what was said of moves that it lacks.
   * @param {import("./links.js").Links | undefined} links
   */
  refresh(links = this.links) {
    this.links = links;
    if (!links) return;
    const { settings, world } = links.navigation;
    const options = /** @type {Record<string, any>} */ (this.options);
    options.forbid = this.options.forbid?.filter((name) => world.moveNames.includes(name));
    this.guardLacks = this.guardLacks.filter((name) => world.moveNames.includes(name));
    for (const table of ["factors", "penalties", "drains"])
      for (const name in options[table])
        if (!world.moveNames.includes(name)) delete options[table][name];
    // A table of named moves replaces the four abilities.
    const abilities = settings.moves.length ? [] : ABILITIES;
    element("abilities").replaceChildren(
      ...abilities.map(([key, label]) => this.abilityRow(key, label, shortest(settings[key]))),
    );
    element("legend").replaceChildren(
      ...links.counts().flatMap((count, move) => this.legendRow(links, move, count)),
    );
    this.showFlags();
  }

  /**
   * @param {typeof ABILITIES[number][0]} key
   * @param {string} label
   * @param {number} baked
   */
  abilityRow(key, label, baked) {
    const slider = new Slider(label.toLowerCase(), label, "m", (given) => {
      const value = Math.max(0, Math.min(given, baked));
      slider.show(value);
      this.options[key] = value < baked ? value : undefined;
      this.showFlags();
      this.changed();
    });
    slider.setRange(0, baked, 0.1).show(Math.min(this.options[key] ?? baked, baked));
    return slider.row;
  }

  /**
   * @param {import("./links.js").Links} links
   * @param {number} move
   * @param {number} count
   */
  legendRow(links, move, count) {
    const { name, colour } = links.moves[move];
    const isForbidden = (/** @type {string} */ kind) => !!this.options.forbid?.includes(kind);
    // To forbid climbing up is to forbid climbing over, too.
    const follows = move === raw.QG_MOVE_CLIMB_OVER && isForbidden("climb_up");
    const used = !isForbidden(name) && !follows;
    links.show(move, used && !this.hidden.has(name));
    if (count === 0 && !links.navigation.settings.moves.some((row) => row.name === name)) return [];
    const use = checkbox(`use-${name}`, used, (checked) => {
      const others = this.options.forbid?.filter((other) => other !== name) ?? [];
      this.options.forbid = checked ? others : [...others, name];
      this.refresh();
      element(use.id).focus();
      this.changed();
    });
    const draw = checkbox(`show-${name}`, used && !this.hidden.has(name), (checked) => {
      this.hidden[checked ? "delete" : "add"](name);
      links.show(move, checked);
      this.redraw();
    });
    const lacks = (/** @type {string} */ kind) => this.guardLacks.includes(kind);
    const isFixed = !used || (move === raw.QG_MOVE_CLIMB_OVER && lacks("climb_up"));
    const guard = checkbox(`guard-${name}`, !isFixed && !lacks(name), (checked) => {
      const others = this.guardLacks.filter((other) => other !== name);
      this.guardLacks = checked ? others : [...others, name];
      this.refresh();
      element(guard.id).focus();
      this.changed();
    });
    guard.disabled = isFixed;
    guard.ariaLabel = `A guard may use ${name}`;
    use.disabled = follows;
    draw.disabled = !used;
    draw.ariaLabel = `Draw ${name}`;
    const kind = make("label", use, swatch(colour), name);
    kind.className = "line";
    const boxes = [make("label", draw, "draw"), make("label", guard, "guard")];
    return [make("div", kind, make("output", counted(count)), ...boxes)];
  }

  showFlags() {
    const flags = flagsOf(this.options);
    element("flags").textContent = flags || "(none)";
    button("reset-character").disabled = !flags && !this.guardLacks.length;
  }
}
