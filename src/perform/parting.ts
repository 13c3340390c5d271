// Parts trunks that overlap, by turning and leaning them over feet that stay where they are.
//
// A trunk is taken as two discs, as deep as it is, that lie side by side. Each round pushes overlapping discs apart,
// which both moves and turns their trunks. All move at once, so the order of the agents does not matter.
import { clamp, DEGREE } from "../core/math/scalar.ts";
import type { Bodies } from "./bodies.ts";

/** For each agent: metres that its shoulders move along X and Z, and radians that they turn. */
export const PARTING = { x: 0, z: 1, twist: 2, size: 3 } as const;

const ROUNDS = 8;
const FURTHEST_METRES = 0.09;
const WIDEST_TWIST = 45 * DEGREE;
/** Metres that are left between trunks, for sleeves and swaying. */
const SLACK = 0.02;
/** The share of an overlap that each makes up in a round by moving, and the radians for each metre of it by turning. */
const GAIN = { move: 0.3, turn: 3 };

/** Whether two are near enough to overlap, once others have pushed them about. */
export function mayOverlap(bodies: Bodies, a: number, b: number, metres: number): boolean {
  return metres < 0.7 && metres < (bodies.girthOf(a).width + bodies.girthOf(b).width) / 2 + FURTHEST_METRES;
}

/** Adds to `push` what one neighbour does to an agent. `lines` holds each one's way from its middle to its left disc. */
function addPush(
  push: Float64Array,
  bodies: Bodies,
  partings: Float64Array,
  lines: Float64Array,
  a: number,
  b: number,
) {
  const { x, z } = bodies;
  const touching = (bodies.girthOf(a).depth + bodies.girthOf(b).depth) / 2 + SLACK;
  const apartX = x[a] + partings[a * PARTING.size] - x[b] - partings[b * PARTING.size];
  const apartZ = z[a] + partings[a * PARTING.size + PARTING.z] - z[b] - partings[b * PARTING.size + PARTING.z];
  const lever = Math.sqrt(lines[2 * a] ** 2 + lines[2 * a + 1] ** 2) + 1e-9;
  let deepest = 0;
  let total = 1e-12;
  let pushX = 0;
  let pushZ = 0;
  let turn = 0;
  for (let own = -1; own <= 1; own += 2)
    for (let other = -1; other <= 1; other += 2) {
      const dx = apartX + own * lines[2 * a] - other * lines[2 * b];
      const dz = apartZ + own * lines[2 * a + 1] - other * lines[2 * b + 1];
      const distance = Math.sqrt(dx * dx + dz * dz) + 1e-9;
      const overlap = touching - distance;
      if (overlap <= 0) continue;
      deepest = Math.max(deepest, overlap);
      total += overlap;
      pushX += (overlap * dx) / distance;
      pushZ += (overlap * dz) / distance;
      turn += (overlap * own * (lines[2 * a + 1] * dx - lines[2 * a] * dz)) / (distance * lever);
    }
  push[PARTING.x] += (GAIN.move * deepest * pushX) / total;
  push[PARTING.z] += (GAIN.move * deepest * pushZ) / total;
  push[PARTING.twist] += (GAIN.turn * deepest * turn) / total;
}

/** Works out the partings of the agents that `neighbours` lists. Anyone else keeps the one that they have. */
export function partTrunks(
  partings: Float64Array,
  bodies: Bodies,
  neighbours: ReadonlyMap<number, readonly number[]>,
  lines: Float64Array,
): void {
  const layOut = (agent: number): void => {
    const { width, depth } = bodies.girthOf(agent);
    const heading = bodies.heading[agent] + partings[agent * PARTING.size + PARTING.twist];
    lines[2 * agent] = ((width - depth) / 2) * Math.cos(heading);
    lines[2 * agent + 1] = ((depth - width) / 2) * Math.sin(heading);
  };
  const agents = [...neighbours.keys()];
  const lists = [...neighbours.values()];
  const pushes = new Float64Array(agents.length * PARTING.size);
  const push = new Float64Array(PARTING.size);
  for (const list of lists) list.forEach(layOut);
  agents.forEach(layOut);
  for (let round = 0; round < ROUNDS; round++) {
    for (let index = 0; index < agents.length; index++) {
      push.fill(0);
      for (const other of lists[index]) addPush(push, bodies, partings, lines, agents[index], other);
      for (let k = 0; k < PARTING.size; k++) pushes[index * PARTING.size + k] = push[k];
    }
    for (let index = 0; index < agents.length; index++) {
      const at = agents[index] * PARTING.size;
      const from = index * PARTING.size;
      if (pushes[from] === 0 && pushes[from + PARTING.z] === 0) continue;
      const x = partings[at] + pushes[from];
      const z = partings[at + PARTING.z] + pushes[from + PARTING.z];
      const share = Math.min(1, FURTHEST_METRES / Math.sqrt(x * x + z * z));
      partings[at] = share * x;
      partings[at + PARTING.z] = share * z;
      const twist = partings[at + PARTING.twist] + pushes[from + PARTING.twist];
      partings[at + PARTING.twist] = clamp(twist, -WIDEST_TWIST, WIDEST_TWIST);
      layOut(agents[index]);
    }
  }
}
