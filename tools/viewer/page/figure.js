// The figure that travels the path. The runtime's follower says where its feet are and what it is
// doing; this only poses the limbs. It is one unit tall, and faces +z.
import * as THREE from "three";
import { raw } from "qinggong";

const STRIDE = 1.3; // heights travelled in one cycle of the limbs

/**
 * @param {number} color
 * @param {THREE.BufferGeometry} geometry
 */
function solid(color, geometry) {
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
}

/**
 * A limb that hangs from its joint.
 * @param {number} color
 * @param {number} x
 * @param {number} y
 * @param {number} length
 */
function limb(color, x, y, length) {
  const shape = new THREE.CylinderGeometry(0.05, 0.036, length, 8);
  const hung = solid(color, shape.translate(0, -length / 2, 0));
  hung.position.set(x, y, 0);
  return hung;
}

/**
 * Radians that the body leans, and that the left and right arms and legs swing, all forward.
 * @param {import("./navigation.js").Pose} pose
 * @param {number} swing -1 to 1, as the limbs cycle
 */
function anglesOf({ moving, move, climbing, progress }, swing) {
  if (!moving) return [0, 0, 0, 0, 0];
  if (move === raw.QG_MOVE_WALK) return [0.2, -swing, swing, 0.9 * swing, -0.9 * swing];
  if (climbing)
    return [0.1, 2.5 + 0.45 * swing, 2.5 - 0.45 * swing, 0.7 - 0.5 * swing, 0.7 + 0.5 * swing];
  const flight = Math.sin(Math.PI * progress);
  return [0.3 * flight, 2.4 * flight, -1.2 * flight, -0.9 * flight, 1.4 * flight];
}

export class Figure {
  /** @param {number} colour of its coat */
  constructor(colour) {
    this.height = 1; // metres
    this.group = new THREE.Group();
    this.group.visible = false;
    this.body = new THREE.Group();
    this.limbs = [
      ...[1, -1].map((side) => limb(colour, 0.15 * side, 0.78, 0.36)),
      ...[1, -1].map((side) => limb(0x22262e, 0.065 * side, 0.48, 0.48)),
    ];
    this.body.add(
      solid(colour, new THREE.CylinderGeometry(0.13, 0.11, 0.38, 10).translate(0, 0.62, 0)),
      solid(0xf0c8a0, new THREE.SphereGeometry(0.075, 10, 8).translate(0, 0.88, 0)),
      solid(0xc8a040, new THREE.ConeGeometry(0.19, 0.08, 14).translate(0, 0.96, 0)),
      ...this.limbs,
    );
    this.group.add(this.body);
    this.travelled = 0;
  }

  /**
   * @param {import("./navigation.js").Pose} pose
   * @param {number} seconds since the last pose
   * @param {number} pixel in metres; from far away the figure is drawn larger than life
   */
  pose(pose, seconds, pixel) {
    const { feet, velocity, move, climbing } = pose;
    this.travelled += Math.min(velocity.length(), 10) * seconds;
    const swing = Math.sin((2 * Math.PI * this.travelled) / (STRIDE * this.height));
    const [lean, ...swings] = anglesOf(pose, swing);
    this.body.rotation.x = lean;
    this.limbs.forEach((part, i) => (part.rotation.x = -swings[i]));
    if (Math.hypot(velocity.x, velocity.z) > (climbing ? 0.8 * velocity.length() : 0.1))
      this.group.rotation.y =
        Math.atan2(velocity.x, velocity.z) + (move === raw.QG_MOVE_CLIMB_DOWN ? Math.PI : 0);
    this.group.position.copy(feet);
    this.group.scale.setScalar(Math.max(this.height, 26 * pixel));
  }
}
