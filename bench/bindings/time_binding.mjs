// The twin of time_binding.c, through the npm package.
import { readFileSync } from "node:fs";
import * as qinggong from "qinggong";

await qinggong.init();
const world = qinggong.load(readFileSync("reference.qgnav"));

// The processor time of one repeat, in microseconds.
function timed(repeats, work) {
  const start = process.cpuUsage();
  for (let i = 0; i < repeats; i++) work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / repeats;
}

function timeTick() {
  const crowd = world.crowd();
  for (let i = 0; i < 1000; i++) {
    const [x, z] = [1 + Math.floor(i / 40), 1 + 0.9375 * (i % 40)];
    crowd.setGoal(crowd.add([x, 0, z]), [x + 14, 0, z]);
  }
  const time = timed(100, () => {
    crowd.update(0.0625);
    return crowd.positions;
  });
  crowd.close();
  return time;
}

const timePath = () => timed(20000, () => world.findPath([35, 0, 5], [55, 1, 9]));
const least = (measure) => Math.min(...Array.from({ length: 5 }, measure));
console.log(`| JavaScript | ${least(timePath).toFixed(1)} | ${least(timeTick).toFixed(0)} |`);
