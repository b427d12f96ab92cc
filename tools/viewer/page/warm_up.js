// A browser first compiles WebAssembly quickly, into slow code, and optimizes a function only once
// it has run for a while. A first bake would be over by then. So while the page is being looked at,
// the worker bakes a small level of its own a few times.
import { bake } from "qinggong";

const ROUNDS = 12;
const SIDE = 32; // metres
const BLOCKS = 30;
const BOX_FACES = ["2673", "0154", "0462", "1375", "0231", "4576"]; // by corner, with x in bit 0

/** Hills with blocks on and over them, at all angles, so that every stage has work to do. */
function practiceLevel() {
  /** @type {number[][]} */
  const vertices = [];
  /** @type {number[]} */
  const triangles = [];
  const addQuad = (/** @type {number[]} */ [a, b, c, d]) => triangles.push(a, b, c, a, c, d);
  for (let x = 0; x <= SIDE; x++)
    for (let z = 0; z <= SIDE; z++) {
      const last = vertices.push([x, 1.5 * Math.sin(x / 3) * Math.sin(z / 2), z]) - 1;
      if (x > 0 && z > 0) addQuad([last - SIDE - 2, last - SIDE - 1, last, last - 1]);
    }
  for (let i = 0; i < BLOCKS; i++) {
    const [x, z, cos, sin] = [(i * 7) % SIDE, (i * 13) % SIDE, Math.cos(i), Math.sin(i)];
    const heights = i % 3 ? [-2, 1 + (i % 7)] : [4, 4.3];
    for (const face of BOX_FACES) addQuad([...face].map((at) => vertices.length + Number(at)));
    for (let corner = 0; corner < 8; corner++) {
      const [u, v] = [(corner & 1) * (0.3 + (i % 5)), (corner >> 2) * 4];
      vertices.push([x + u * cos - v * sin, heights[(corner >> 1) & 1], z + u * sin + v * cos]);
    }
  }
  return { vertices, triangles };
}

/** @param {() => boolean} isNeeded whether a real job has come, which ends the warming up */
export async function warmUp(isNeeded) {
  const { vertices, triangles } = practiceLevel();
  for (let round = 0; round < ROUNDS && !isNeeded(); round++) {
    const world = bake(vertices, triangles, { onHint() {} });
    world.save();
    world.close();
    await new Promise((resolve) => setTimeout(resolve));
  }
}
