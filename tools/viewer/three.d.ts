// The page loads three.js and its orbit controls as plain scripts, which share the global THREE.
import "three";
import * as orbit from "three/examples/jsm/controls/OrbitControls";

declare module "three" {
  export const OrbitControls: typeof orbit.OrbitControls;
}
