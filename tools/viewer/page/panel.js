// The controls whose form depends on the mesh: sliders, the legend, and the box of details.
import { counted, element, input, make, metres, swatch } from "./dom.js";

const ABILITIES = ["jump", "drop", "leap", "climb"];

/**
 * A slider for each ability, from nothing to what was baked. Returns a way to read them.
 * @param {number[]} baked
 * @param {number[]} given a negative one is as baked
 * @param {() => void} changed
 */
export function abilitySliders(baked, given, changed) {
  const sliders = ABILITIES.map((name, i) => {
    const slider = Object.assign(make("input"), { id: name, type: "range", step: "any" });
    slider.max = String(baked[i]);
    slider.valueAsNumber = given[i] < 0 ? baked[i] : given[i];
    slider.disabled = baked[i] === 0;
    const value = make("output", metres(slider.valueAsNumber));
    slider.oninput = () => {
      value.textContent = metres(slider.valueAsNumber);
      changed();
    };
    const row = make("label", name[0].toUpperCase() + name.slice(1), slider, value);
    row.className = "slider";
    element("abilities").append(row);
    return slider;
  });
  return () => sliders.map(({ valueAsNumber }) => valueAsNumber);
}

/**
 * The height cut. At the top of its range, nothing is cut.
 * @param {number} low
 * @param {number} high
 * @param {number} given
 * @param {(height: number) => void} cut
 */
export function cutSlider(low, high, given, cut) {
  const slider = Object.assign(input("cut"), { min: Math.floor(low), max: Math.ceil(high) });
  slider.valueAsNumber = Math.min(given, Math.ceil(high));
  const apply = () => {
    const off = slider.valueAsNumber >= Math.ceil(high);
    element("cut-value").textContent = off ? "off" : metres(slider.valueAsNumber);
    cut(off ? 1e9 : slider.valueAsNumber);
  };
  slider.oninput = apply;
  apply();
}

/**
 * A switch for each kind of link that the world has.
 * @param {import("./links.js").Links} links
 * @param {() => void} changed
 */
export function showLegend(links, changed) {
  const rows = links.counts().flatMap((count, move) => {
    if (count === 0) return [];
    const { name, colour } = links.moves[move];
    const box = Object.assign(make("input"), { id: `show-${name}`, type: "checkbox" });
    box.checked = links.materials[move].arrow.visible;
    box.onchange = () => {
      links.show(move, box.checked);
      changed();
    };
    const row = make("label", box, swatch(colour), name);
    row.title = `${counted(count)} links`;
    return row;
  });
  element("legend").replaceChildren(...(rows.length ? rows : ["None"]));
}

/** @param {[string, string][]} rows each a heading and its text */
export function showDetails(rows) {
  element("details").hidden = rows.length === 0;
  element("details").replaceChildren(
    ...rows.flatMap(([heading, text]) => [make("dt", heading), make("dd", text)]),
  );
}
