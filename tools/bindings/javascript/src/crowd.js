// A crowd: agents that walk to their goals and avoid each other.
import { allocate, create, free, heap, scoped } from "./memory.js";
import { Handle, Owner, QinggongError, call, callForNumber, fill, index } from "./native.js";
import * as raw from "./raw.js";
import { Filter, trackOf } from "./values.js";

/** @typedef {import("./native.js").PointLike} PointLike */
/**
 * As in qg_crowd_settings.
 * @typedef {{ plansPerTick?: number, manualMoves?: number, gravity?: number, climbSpeed?: number,
 *   patience?: number }} CrowdSettings
 */
/**
 * As in qg_agent_settings.
 * @typedef {{ radius?: number, height?: number, speed?: number, acceleration?: number,
 *   priority?: number, filter?: Filter }} AgentSettings
 */

/** The library keeps only a pointer to an agent's filter. This holds one copy of each that is in
 *  use, so that agents with one filter and one goal can share a search. */
class SharedFilters {
  /** @type {Map<Filter, { address: number, users: number }>} */
  #copies = new Map();

  /** @param {Filter | undefined} filter */
  take(filter) {
    if (!filter) return 0;
    const copy = this.#copies.get(filter) ?? {
      address: Filter.pointerTo(filter, allocate),
      users: 0,
    };
    this.#copies.set(filter, copy);
    copy.users++;
    return copy.address;
  }

  /** @param {Filter | undefined} filter */
  release(filter) {
    const copy = filter && this.#copies.get(filter);
    if (!copy || --copy.users > 0) return;
    free(copy.address);
    this.#copies.delete(filter);
  }

  /** Returns a crowd's destructor. It is made here so that it holds no reference to the Crowd,
   *  which could otherwise never be collected. */
  destructor() {
    return (/** @type {number} */ crowd) => {
      raw.qg_crowd_destroy(crowd);
      for (const { address } of this.#copies.values()) free(address);
    };
  }
}

/** World.crowd() makes one. An agent is its index in `statuses` and the other lists. */
export class Crowd extends Owner {
  #frame;
  #moveNames;
  #filters;
  /** @type {(Filter | undefined)[]} */
  #filterOfAgent = [];

  /**
   * @param {Handle} world
   * @param {import("./native.js").Frame} frame
   * @param {readonly string[]} moveNames
   * @param {CrowdSettings} settings
   */
  constructor(world, frame, moveNames, settings) {
    const filters = new SharedFilters();
    /** @type {(out: number, error: raw.qg_error) => number} */
    const make = (out, error) =>
      raw.qg_crowd_create(world.address, fill(create(raw.qg_crowd_settings), settings), out, error);
    super("crowd", [new Handle(make, filters.destructor(), world)]);
    this.#frame = frame;
    this.#moveNames = moveNames;
    this.#filters = filters;
  }

  /** The qg_crowd, for the raw layer. It lasts until the crowd is closed or collected. */
  get pointer() {
    return this.open()[0].address;
  }

  /**
   * Adds an idle agent.
   * @param {PointLike} position
   * @param {AgentSettings} settings
   */
  add(position, { filter, ...numbers } = {}) {
    const crowd = this.pointer;
    const shared = this.#filters.take(filter);
    try {
      const agent = callForNumber((out, error) => {
        const settings = fill(create(raw.qg_agent_settings), numbers);
        settings.filter = shared;
        return raw.qg_crowd_add(crowd, this.#frame.toMesh(position), settings, out, error);
      });
      this.#filterOfAgent[agent] = filter;
      return agent;
    } catch (error) {
      this.#filters.release(filter);
      throw error;
    }
  }

  /** @param {number} agent */
  remove(agent) {
    if (!raw.qg_crowd_remove(this.pointer, index(agent, "agent")))
      throw new QinggongError(`agent ${agent} is not in the crowd`);
    this.#filters.release(this.#filterOfAgent[agent]);
  }

  /**
   * @param {(crowd: number, agent: number, ...rest: any[]) => number} order
   * @param {number} agent
   * @param {PointLike[]} points
   */
  #tell(order, agent, ...points) {
    call((error) => {
      const vectors = points.map((point) => this.#frame.toMesh(point));
      return order(this.pointer, index(agent, "agent"), ...vectors, error);
    });
  }

  /**
   * @param {number} agent
   * @param {PointLike} goal
   */
  setGoal(agent, goal) {
    this.#tell(raw.qg_crowd_set_goal, agent, goal);
  }

  /**
   * @param {number} agent
   * @param {PointLike} velocity
   */
  setVelocity(agent, velocity) {
    this.#tell(raw.qg_crowd_set_velocity, agent, velocity);
  }

  /**
   * Says where the game has moved an agent, such as a player. The others avoid it.
   * @param {number} agent
   * @param {PointLike} position
   * @param {PointLike} velocity
   */
  move(agent, position, velocity = [0, 0, 0]) {
    this.#tell(raw.qg_crowd_move, agent, position, velocity);
  }

  /**
   * @param {number} agent
   * @param {PointLike} position
   */
  place(agent, position) {
    this.#tell(raw.qg_crowd_place, agent, position);
  }

  /** @param {number} agent */
  stop(agent) {
    this.#tell(raw.qg_crowd_stop, agent);
  }

  /** @param {number} seconds */
  update(seconds) {
    call((error) => raw.qg_crowd_update(this.pointer, seconds, error));
  }

  /**
   * The address and the length of one of the crowd's arrays.
   * @param {"positions" | "velocities" | "events" | "statuses" | "moves"} field
   * @returns {[number, number]}
   */
  #array(field) {
    return scoped(() => {
      const agents = create(raw.qg_crowd_agents);
      call((error) => raw.qg_crowd_get_agents(this.pointer, agents, error));
      return [agents[field], agents.count];
    });
  }

  /**
   * @param {"events" | "statuses" | "moves"} field
   * @returns {Uint32Array}
   */
  #numbers(field) {
    const [address, count] = this.#array(field);
    return new Uint32Array(heap().buffer, address, count).slice();
  }

  /** x, y and z of every agent's feet, as a copy that is made in one piece. */
  get positions() {
    return this.#frame.pointsFromMesh(...this.#array("positions"));
  }

  get velocities() {
    return this.#frame.pointsFromMesh(...this.#array("velocities"));
  }

  /** The raw.QG_EVENT_* bits of the last update. */
  get events() {
    return this.#numbers("events");
  }

  /** "walking", "waiting", "arrived" and so on. */
  get statuses() {
    /** @type {string[]} */
    const names = [];
    return Array.from(
      this.#numbers("statuses"),
      (status) => (names[status] ??= raw.qg_agent_status_name(status) ?? ""),
    );
  }

  get moves() {
    return Array.from(this.#numbers("moves"), (move) => this.#moveNames[move]);
  }

  /**
   * The track of the link that an agent is on, or of the next on its way.
   * @param {number} agent
   */
  track(agent) {
    return trackOf(this.#frame, (crossing) =>
      raw.qg_crowd_crossing(this.pointer, index(agent, "agent"), crossing),
    );
  }
}
