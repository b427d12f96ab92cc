// Controls that several parts of the page use: sliders, sets of buttons, and the box of details.
import { element, make, shortest } from "./dom.js";

/**
 * A box for a number. Only a number that parses is passed on; anything else is put back.
 * @param {string} id
 * @param {string} label
 * @param {(value: number) => void} changed given NaN for an empty box, if `placeholder` says what
 *   that means
 * @param {string} placeholder
 */
export function numberBox(id, label, changed, placeholder = "") {
  const box = Object.assign(make("input"), { id, type: "number", step: "any", placeholder });
  box.ariaLabel = label;
  let last = "";
  box.onchange = () => {
    if (box.value === "" && !placeholder) box.value = last;
    else changed(box.valueAsNumber);
  };
  const show = (/** @type {number} */ value) => {
    box.value = last = Number.isFinite(value) ? String(shortest(value)) : "";
  };
  return { box, show };
}

/** A slider, with a box in which its number can be typed. What the box reads is the exact value. */
export class Slider {
  /**
   * @param {string} id of the box; the slider's is that and "-slider"
   * @param {string} label
   * @param {string} unit
   * @param {(value: number, done: boolean) => void} changed `done` is false during a drag
   * @param {string} [placeholder]
   */
  constructor(id, label, unit, changed, placeholder) {
    const set = (/** @type {number} */ value, done = true) => {
      this.show(value);
      changed(value, done);
    };
    this.number = numberBox(id, label, set, placeholder);
    const slider = Object.assign(make("input"), { id: `${id}-slider`, type: "range" });
    slider.ariaLabel = `${label}, as a slider`;
    slider.oninput = () => set(slider.valueAsNumber, false);
    slider.onchange = () => set(slider.valueAsNumber);
    this.slider = slider;
    this.row = make("div", make("span", label), slider, this.number.box, unit);
    this.row.className = "slider";
  }

  /**
   * The ends move outward to whole steps, so that every position is a round number.
   * @param {number} low
   * @param {number} high
   * @param {number} step
   */
  setRange(low, high, step) {
    const [min, max] = [Math.floor(low / step + 1e-4), Math.ceil(high / step - 1e-4)];
    Object.assign(this.slider, { min: shortest(min * step), max: shortest(max * step), step });
    return this;
  }

  /** @param {number} value or NaN, which empties the box and puts the slider at its top */
  show(value) {
    this.number.show(value);
    this.slider.value = Number.isNaN(value) ? this.slider.max : String(value);
  }
}

/**
 * @param {string} id
 * @param {boolean} checked
 * @param {(checked: boolean) => void} changed
 */
export function checkbox(id, checked, changed) {
  const box = Object.assign(make("input"), { id, type: "checkbox", checked });
  box.onchange = () => changed(box.checked);
  return box;
}

/**
 * Makes an element's buttons that have a value into a set, of which one is pressed. Returns a
 * function that presses one.
 * @param {string} id
 * @param {(value: string) => void} chosen
 */
export function buttonSet(id, chosen) {
  const buttons = [...element(id).querySelectorAll("button")].filter(({ value }) => value);
  const press = (/** @type {string} */ value) => {
    for (const button of buttons) button.ariaPressed = String(button.value === value);
    chosen(value);
  };
  for (const button of buttons) button.onclick = () => press(button.value);
  return press;
}

/** @param {[string, string][]} rows each a heading and its text */
export function showDetails(rows) {
  element("details").hidden = rows.length === 0;
  element("details").replaceChildren(
    ...rows.flatMap(([heading, text]) => [make("dt", heading), make("dd", text)]),
  );
}

/**
 * @param {string} id
 * @param {string} text
 * @param {boolean} isWarning
 */
export function say(id, text, isWarning = false) {
  element(id).textContent = text;
  element(id).classList.toggle("warning", isWarning);
}
