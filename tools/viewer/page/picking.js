// What a click means: which point of the floor, and which link.
import * as THREE from "three";

const LINK_REACH = 8; // pixels from a track within which a click picks it
const DEPTH_SLACK = 0.6; // metres that a track may lie behind what is seen, and still count as seen
const STEEP = 0.3; // a face whose normal rises less than this is a wall
const MOST_PROBES = 24; // down a wall, one for each height of the body

/** @typedef {import("./viewport.js").Click} Click */
/** @typedef {import("./navigation.js").Crossing} Crossing */

/**
 * The floor that a click on the level or on the mesh stands for. For a wall that is the floor at
 * its foot, on the side that is seen. It is never floor that the height cut hides.
 * @param {import("./navigation.js").Navigation} navigation
 * @param {THREE.Intersection} hit
 * @param {THREE.Ray} ray
 * @param {number} cut
 */
export function floorUnder(navigation, { point, face }, ray, cut) {
  const { radius, height, step, cellSize } = navigation.settings;
  const normal = face?.normal.clone() ?? new THREE.Vector3(0, 1, 0);
  if (normal.dot(ray.direction) > 0) normal.negate();
  const isWall = normal.y < STEEP;
  const probe = point.clone().addScaledVector(normal, isWall ? radius + cellSize : 0);
  const highest = isWall ? Math.min(cut, point.y + step) : cut;
  for (let count = 0; count < MOST_PROBES; count++, probe.y -= height) {
    const spot = navigation.nearest(probe);
    if (spot ? spot.point.y <= highest : !isWall) return spot;
  }
  return null;
}

/**
 * The track that passes nearest to a click on the screen, if any is near enough.
 * @param {import("./viewport.js").Viewport} viewport
 * @param {Click} click
 * @param {Crossing[]} crossings
 * @param {number} depth metres to what the click met; tracks behind that are hidden
 */
export function trackUnder(viewport, { x, y, ray }, crossings, depth) {
  const [pointer, onTrack] = [new THREE.Vector3(x, y, 0), new THREE.Vector3()];
  /** @type {Crossing | undefined} */
  let nearest;
  let least = LINK_REACH;
  for (const crossing of crossings) {
    const { track } = crossing;
    const drawn = track.map((point) => viewport.onScreen(point));
    for (let i = 1; i < track.length; i++) {
      const [a, b] = [drawn[i - 1], drawn[i]];
      if (!a.seen && !b.seen) continue;
      const line = new THREE.Line3(new THREE.Vector3(a.x, a.y), new THREE.Vector3(b.x, b.y));
      const pixels = line.closestPointToPoint(pointer, true, onTrack).distanceTo(pointer);
      if (!(pixels < least)) continue;
      ray.distanceSqToSegment(track[i - 1], track[i], undefined, onTrack);
      const slack = DEPTH_SLACK + 2 * pixels * viewport.pixel();
      if (onTrack.y > viewport.cut.constant || onTrack.distanceTo(ray.origin) > depth + slack)
        continue;
      [nearest, least] = [crossing, pixels];
    }
  }
  return nearest;
}
