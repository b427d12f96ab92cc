// Small helpers for the page's elements. Text always goes in as text, never as HTML.

/**
 * The element with an id, which must be of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no "${id}"`);
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);
/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {number} colour as 0xrrggbb */
export const cssColour = (colour) => "#" + colour.toString(16).padStart(6, "0");

/** @param {number} colour */
export function swatch(colour) {
  const mark = make("i");
  mark.className = "swatch";
  mark.style.background = cssColour(colour);
  return mark;
}

/** @param {number} length */
export const metres = (length) => `${length.toFixed(1)} m`;

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en");

/** @param {import("three").Vector3} point */
export function coordinates(point) {
  return point
    .toArray()
    .map((value) => Number(value.toFixed(2)))
    .join(" ");
}

/**
 * The fewest digits that give the same 32-bit float.
 * @param {number} value
 */
export function shortest(value) {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(value)) return rounded;
  }
  return Number(value.toPrecision(9));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (contents)]));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
