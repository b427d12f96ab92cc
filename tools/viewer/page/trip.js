// A trip from a start to a goal: asks the runtime for its paths and for what can be reached, shows
// the answers, and sends the figure along it again and again.
import { counted, element, input, make, metres, swatch } from "./dom.js";
import { Figure } from "./figure.js";
import { Route } from "./route.js";
import { WALK } from "./runtime.js";

const SPEED = 3.4; // the figure's heights in a second
const TICK = 1 / 30; // seconds; the longest step that the follower is asked for
const REST = 1.5; // seconds at the end before it starts again
const MAX_LABELS = 60;

/** @typedef {import("./runtime.js").Path} Path */

/**
 * A path as a person would tell it: each run of walks is one stretch.
 * @param {Path} path
 */
function stretchesOf({ legs }) {
  /** @type {{ move: number, length: number, middle: THREE.Vector3 }[]} */
  const stretches = [];
  for (const { move, track } of legs) {
    const length = track[0].distanceTo(track[track.length - 1]);
    const last = stretches[stretches.length - 1];
    const middle = track[(track.length - 1) >> 1].clone().lerp(track[track.length >> 1], 0.5);
    if (move === WALK && last?.move === WALK) last.length += length;
    else if (move !== WALK || length > 0.05) stretches.push({ move, length, middle });
  }
  return stretches;
}

/** @param {Path} path */
function lengthText({ complete, length }) {
  return complete ? metres(length) : `no way (${metres(length)})`;
}

export class Trip {
  /**
   * @param {import("./runtime.js").Runtime} runtime
   * @param {import("./viewport.js").Viewport} viewport
   * @param {import("./contents.js").Move[]} moves
   */
  constructor(runtime, viewport, moves) {
    this.runtime = runtime;
    this.viewport = viewport;
    this.moves = moves;
    this.route = new Route(moves);
    this.figure = new Figure(runtime.height);
    /** @type {THREE.Vector3[]} */
    this.ends = [];
    /** @type {Path | undefined} */
    this.path = undefined;
    /** @type {Float64Array | null} */
    this.reach = null;
    this.rested = 0;
    viewport.scene.add(this.route.group, this.figure.group);
    viewport.animations.push((seconds) => this.animate(seconds));
  }

  /** Plans afresh, after the ends, the abilities or the links changed. */
  plan() {
    const [start, goal] = this.ends;
    const walk = goal && this.runtime.path(start, goal, true);
    this.path = goal && this.runtime.path(start, goal, false);
    this.reach = start ? this.runtime.reach(start) : null;
    this.route.show({ ends: this.ends, path: this.path, walk });
    this.figure.group.visible = Boolean(goal);
    element("lengths").hidden = !goal;
    if (this.path) {
      element("length-moves").textContent = lengthText(this.path);
      element("length-walk").textContent = lengthText(walk);
      this.restart();
    }
    this.nameMoves(this.path ? stretchesOf(this.path) : []);
    this.countTints();
  }

  restart() {
    this.runtime.send(this.ends[0], this.ends[1]);
    this.rested = 0;
  }

  /** @param {ReturnType<typeof stretchesOf>} stretches */
  nameMoves(stretches) {
    element("legs").replaceChildren(
      ...stretches.map(({ move, length }) => {
        const { name, colour } = this.moves[move];
        return make("li", swatch(colour), `${name} ${metres(length)}`);
      }),
    );
    this.viewport.setLabels(
      stretches
        .filter(({ move }) => move !== WALK)
        .slice(0, MAX_LABELS)
        .map(({ move, middle: at }) => ({ ...this.moves[move], text: this.moves[move].name, at })),
    );
  }

  countTints() {
    element("tints").hidden = !this.reach;
    /** @param {number} kind */
    const count = (kind) => counted(this.reach?.filter((reach) => reach === kind).length ?? 0);
    element("unreached").textContent = `Polygons out of reach: ${count(0)}`;
    element("traps").textContent = `Polygons with no way back: ${count(1)}`;
  }

  points() {
    return [...this.ends, ...(this.path?.legs.flatMap(({ track }) => track) ?? [])];
  }

  /** @param {number} seconds */
  animate(seconds) {
    this.route.fit(this.viewport.pixel());
    if (!this.path) return false;
    const ticks = Math.max(1, Math.ceil(seconds / TICK));
    for (let tick = 0; tick < ticks; tick++) {
      const pose = this.runtime.step(SPEED * this.runtime.height, seconds / ticks);
      this.figure.pose(pose, seconds / ticks, this.viewport.pixel());
      element("doing").textContent = pose.moving ? this.moves[pose.move].name : "stands";
      if (!pose.moving) this.rested += seconds / ticks;
    }
    if (input("follow").checked)
      this.viewport.panToward(this.figure.group.position, Math.min(1, 4 * seconds));
    if (this.rested > REST) this.restart();
    return true;
  }
}
