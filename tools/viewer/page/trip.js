// A trip from a start to a goal: asks for its paths and for what can be reached, shows the answers,
// and sends the figure along it again and again. A guard, who lacks some moves, may go beside it.
import { raw } from "qinggong";
import { counted, element, input, make, metres, swatch } from "./dom.js";
import { Figure } from "./figure.js";
import { say } from "./panel.js";
import { GUARD, Route } from "./route.js";

const SPEED = 3.4; // the figure's heights in a second
const TICK = 1 / 30; // seconds; the longest step that the follower is asked for
const REST = 1.5; // seconds at the end before it starts again
const MAX_LABELS = 60;
const NO_WAY = 0xc41e28;
const HERO = 0xd42a2a;

/** @typedef {import("./navigation.js").Path} Path */
/** @typedef {import("./navigation.js").Crossing} Crossing */
/** @typedef {import("three").Vector3} Vector3 */

/**
 * A path as a person would tell it: each run of walks is one stretch, measured in plan view.
 * @param {Path} path
 */
function stretchesOf({ legs }) {
  /** @type {{ move: number, walked: number, crossing?: Crossing }[]} */
  const stretches = [];
  for (const { move, track, crossing } of legs) {
    const last = stretches.at(-1);
    const walked = Math.hypot(track[1].x - track[0].x, track[1].z - track[0].z);
    if (move === raw.QG_MOVE_WALK && last?.move === move) last.walked += walked;
    else stretches.push({ move, walked, crossing });
  }
  return stretches.filter(({ crossing, walked }) => crossing || walked > 0.05);
}

/**
 * A link is measured as abilities are: in plan view, and in height.
 * @param {Crossing} crossing
 */
function measure({ track }) {
  const { x, y, z } = track[track.length - 1].clone().sub(track[0]);
  const rise = Math.abs(y) < 0.05 ? "" : `, ${metres(Math.abs(y))} ${y < 0 ? "down" : "up"}`;
  return `${metres(Math.hypot(x, z))} across${rise}`;
}

/**
 * @param {Path} path
 * @param {Vector3} goal
 */
function outcome({ complete, length, end }, goal) {
  if (complete) return metres(length);
  return end ? `no way, stops ${metres(end.distanceTo(goal))} short` : "no way";
}

export class Trip {
  /**
   * @param {import("./viewport.js").Viewport} viewport
   * @param {(crossing: Crossing) => void} chosen called when a move in the list is clicked
   */
  constructor(viewport, chosen) {
    this.viewport = viewport;
    this.chosen = chosen;
    /** @type {import("./navigation.js").Navigation | undefined} */
    this.navigation = undefined;
    this.route = new Route();
    this.figure = new Figure(HERO);
    this.guard = new Figure(GUARD);
    /** The moves that the guard lacks. With none, there is no guard. @type {string[]} */
    this.guardLacks = [];
    /** @type {Vector3[]} */
    this.ends = [];
    /** @type {Path | undefined} */
    this.path = undefined;
    /** @type {Uint8Array | null} */
    this.reach = null;
    this.rested = 0;
    viewport.scene.add(this.route.group, this.figure.group, this.guard.group);
  }

  /**
   * Plans afresh, after the ends, the character or the world changed.
   * @param {Trip["navigation"]} navigation
   * @param {Vector3[]} ends
   * @param {string[]} guardLacks
   */
  plan(navigation, ends, guardLacks) {
    this.guardLacks = guardLacks;
    this.navigation = navigation;
    this.ends = ends;
    const [start, goal] = ends;
    const links = navigation?.world.moveNames.filter((name) => name && name !== "walk") ?? [];
    const [walk, path, guard] = [links, [], guardLacks.length ? guardLacks : undefined].map(
      (lacks) => goal && lacks && navigation?.path(start, goal, lacks),
    );
    this.path = path;
    this.reach = (start && navigation?.reach(start)) ?? null;
    this.route.show({ ends, path, walk, guard, moves: navigation?.moves });
    this.figure.group.visible = Boolean(path?.complete);
    this.guard.group.visible = Boolean(path?.complete && guard);
    this.figure.height = this.guard.height = navigation?.settings.height ?? 1;
    element("guard-row").hidden = !guard;
    element("lengths").hidden = !path;
    if (path && walk) {
      say("length-moves", outcome(path, goal), !path.complete);
      if (guard) say("length-guard", outcome(guard, goal));
      say("length-walk", walk.complete ? metres(walk.length) : "no way");
      say("doing", "stands");
      this.restart();
    }
    this.nameMoves();
    this.countTints();
  }

  restart() {
    const [start, goal] = this.ends;
    this.navigation?.hero.send(start, goal, []);
    if (this.guard.group.visible) this.navigation?.guard.send(start, goal, this.guardLacks);
    this.rested = 0;
  }

  /** The links of the path, if it arrives. */
  crossings() {
    return this.path?.complete ? this.path.legs.flatMap(({ crossing }) => crossing ?? []) : [];
  }

  nameMoves() {
    const { path, ends } = this;
    const moves = this.navigation?.moves ?? [];
    element("legs").replaceChildren(
      ...(path?.complete ? stretchesOf(path) : []).map(({ move, walked, crossing }) => {
        const { name, colour } = moves[move];
        if (!crossing) return make("li", swatch(colour), `${name} ${metres(walked)}`);
        const button = make("button", swatch(colour), `${name} ${measure(crossing)}`);
        button.onclick = () => this.chosen(crossing);
        return make("li", button);
      }),
    );
    const labels = this.crossings().map(({ move, track }) => {
      const at = track[(track.length - 1) >> 1].clone().lerp(track[track.length >> 1], 0.5);
      return { text: moves[move].name, colour: moves[move].colour, at };
    });
    if (path && !path.complete) labels.push({ text: "no way here", colour: NO_WAY, at: ends[1] });
    this.viewport.setLabels(labels.slice(0, MAX_LABELS));
  }

  countTints() {
    element("tints").hidden = !this.reach;
    /** @param {number} kind */
    const count = (kind) => counted(this.reach?.filter((reach) => reach === kind).length ?? 0);
    say("unreached", `Polygons out of reach: ${count(0)}`);
    say("traps", `Polygons with no way back: ${count(1)}`);
  }

  points() {
    return [...this.ends, ...(this.path?.legs.flatMap(({ track }) => track) ?? [])];
  }

  /** @param {number} seconds */
  animate(seconds) {
    const { navigation, figure, guard, viewport } = this;
    this.route.fit(viewport.pixel());
    if (!navigation || !this.path?.complete) return false;
    const ticks = Math.max(1, Math.ceil(seconds / TICK));
    for (let tick = 0; tick < ticks; tick++) {
      const pose = navigation.hero.step(SPEED * figure.height, seconds / ticks);
      figure.pose(pose, seconds / ticks, viewport.pixel());
      say("doing", pose.moving ? navigation.moves[pose.move].name : "stands");
      const chase =
        guard.group.visible && navigation.guard.step(SPEED * guard.height, seconds / ticks);
      if (chase) guard.pose(chase, seconds / ticks, viewport.pixel());
      if (!pose.moving && !(chase && chase.moving)) this.rested += seconds / ticks;
    }
    if (input("follow").checked)
      viewport.panToward(figure.group.position, Math.min(1, 4 * seconds));
    if (this.rested > REST) this.restart();
    return true;
  }
}
