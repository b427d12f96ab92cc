// Chooses what the first view shows: the body of a level, without pieces that lie far from it.
import * as THREE from "three";

const CORE = 0.2; // the share of the polygons that the first box leaves out at each extreme
const LEAST_GAP = 30; // metres; what is nearer than this to the body is part of it
const GAP_SHARE = 0.25; // and so is what is nearer than this share of the first box's diagonal

/**
 * Starts from the box that holds the middle of the polygons along each axis, and grows it by every
 * polygon that is near it, until none is. Returns the corners of those.
 * @param {THREE.Vector3[][]} outlines
 */
export function withoutStrays(outlines) {
  const body = new THREE.Box3();
  const skipped = Math.floor(CORE * outlines.length);
  for (let axis = 0; axis < 3; axis++) {
    const values = Float64Array.from(outlines, ([corner]) => corner.getComponent(axis)).sort();
    body.min.setComponent(axis, values[skipped]);
    body.max.setComponent(axis, values[values.length - 1 - skipped]);
  }
  const gap = Math.max(LEAST_GAP, GAP_SHARE * body.min.distanceTo(body.max));
  const isNear = (/** @type {THREE.Vector3} */ corner) => body.distanceToPoint(corner) <= gap;
  for (let outside = outlines, before = Infinity; outside.length < before;) {
    before = outside.length;
    outside = outside.filter((corners) => {
      if (!corners.some(isNear)) return true;
      for (const corner of corners) body.expandByPoint(corner);
      return false;
    });
  }
  return outlines.flat().filter((corner) => body.containsPoint(corner));
}
