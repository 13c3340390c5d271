// Edits of where an agent is. Each wraps its track, so that it holds for whatever a new simulation gives.

import { CURVE, SAMPLES_A_SECOND, sliceTrajectory, type Trajectory } from "../../animate/curves.ts";
import { isOnSeatAt } from "../../animate/timeline/program.ts";
import { type Keys, smoothAt } from "../../core/math/keys.ts";
import { DEGREE, smoothstep, unwrapAngle } from "../../core/math/scalar.ts";
import { once } from "../../core/memo.ts";
import { secondsAt } from "../../core/time.ts";
import { floorUnder, type Ground } from "../../scene/ground.ts";
import { type GroundPoint, headingTo, stepFrom, toGroundPoint } from "../../scene/places.ts";
import type { Edit } from "../../shot/schema/edits.ts";
import type { DirectedAgent } from "../agent.ts";
import type { SceneContext } from "../scene.ts";
import { setEffort } from "./pace.ts";

/** Samples on either side over which a change of course is spread, so that nobody spins. */
const TURNING_SAMPLES = 10;
/** The samples beyond those asked for that reshaping a path reads. */
export const RESHAPING_MARGIN: number = TURNING_SAMPLES + 1;
/** Below this many metres a second, people shuffle over rather than turn to where they go. */
const SHUFFLING = 0.15;

/** Puts a moved track on the floor that is `rise` above where it was. Someone seated takes their floor with them. */
function snapToGround(
  { curves: [xs, ys, zs] }: Trajectory,
  { program }: DirectedAgent,
  floor: Ground,
  rise: number,
  first: number,
): void {
  for (let i = 0, was = Number.NaN; i < xs.length; i++) {
    const still = xs[i] === xs[i - 1] && zs[i] === zs[i - 1] && ys[i] === was;
    was = ys[i];
    ys[i] = isOnSeatAt(program, (first + i) / SAMPLES_A_SECOND)
      ? was + rise
      : still
        ? ys[i - 1]
        : floorUnder(floor, { x: xs[i], y: was + rise, z: zs[i] });
  }
}

/** Turns the agent and its whole track about a centre, and then moves them. */
export function applyTransform(
  agent: DirectedAgent,
  { turn, face, about, offset }: Edit,
  scene: SceneContext,
): DirectedAgent {
  if ((turn ?? face ?? offset) === undefined) return agent;
  const { start } = agent;
  const centre = about ? toGroundPoint(about) : start;
  const by = toGroundPoint(offset ?? [0, 0]);
  let angle = (turn ?? 0) * DEGREE;
  if (typeof face === "number") angle = face * DEGREE - start.heading;
  else if (face) angle = headingTo({ x: start.x + by.x, z: start.z + by.z }, toGroundPoint(face)) - start.heading;
  const pivot = { x: centre.x + by.x, z: centre.z + by.z };
  const move = (x: number, z: number): GroundPoint =>
    angle === 0 ? { x: x + by.x, z: z + by.z } : stepFrom(pivot, angle, z - centre.z, x - centre.x);
  const y = by.y ? (start.y ?? floorUnder(scene.ground, start)) + by.y : start.y;
  return {
    ...agent,
    start: { ...move(start.x, start.z), y, heading: start.heading + angle },
    trajectory(first, last) {
      const trajectory = agent.trajectory(first, last);
      const [xs, , zs, headings] = trajectory.curves;
      for (let i = 0; i < xs.length; i++) {
        ({ x: xs[i], z: zs[i] } = move(xs[i], zs[i]));
        headings[i] += angle;
      }
      snapToGround(trajectory, agent, scene.ground, by.y ?? 0, first);
      return trajectory;
    },
  };
}

/** The track with each sample pushed aside, and with the heading and pace that its new course needs. */
function displaceTrack(
  agent: DirectedAgent,
  scene: SceneContext,
  [first, last]: readonly number[],
  push: (x: number, z: number, seconds: number) => readonly number[],
): Trajectory {
  const trajectory = agent.trajectory(first - RESHAPING_MARGIN, last + RESHAPING_MARGIN);
  const [xs, , zs, headings] = trajectory.curves;
  const pushes = Array.from(xs, (x, i) => push(x, zs[i], (first - RESHAPING_MARGIN + i) / SAMPLES_A_SECOND));
  const turns = new Float64Array(xs.length);
  for (let i = 1; i < xs.length - 1; i++) {
    const vx = ((xs[i + 1] - xs[i - 1]) * SAMPLES_A_SECOND) / 2;
    const vz = ((zs[i + 1] - zs[i - 1]) * SAMPLES_A_SECOND) / 2;
    const dx = ((pushes[i + 1][0] - pushes[i - 1][0]) * SAMPLES_A_SECOND) / 2;
    const dz = ((pushes[i + 1][1] - pushes[i - 1][1]) * SAMPLES_A_SECOND) / 2;
    if (dx === 0 && dz === 0) continue;
    // The small angle that is added decides which way someone turns in order to walk straight back.
    const aheadX = SHUFFLING * Math.sin(headings[i] + 0.01);
    const aheadZ = SHUFFLING * Math.cos(headings[i] + 0.01);
    const veer = Math.atan2(vx + dx + aheadX, vz + dz + aheadZ) - Math.atan2(vx + aheadX, vz + aheadZ);
    turns[i] = unwrapAngle(veer, 0);
    setEffort(trajectory, i, trajectory.curves[CURVE.effort][i] + Math.hypot(vx + dx, vz + dz) - Math.hypot(vx, vz));
  }
  for (let i = RESHAPING_MARGIN; i < xs.length - RESHAPING_MARGIN; i++) {
    for (let k = -TURNING_SAMPLES; k <= TURNING_SAMPLES; k++)
      headings[i] += (turns[i + k] * (TURNING_SAMPLES + 1 - Math.abs(k))) / (TURNING_SAMPLES + 1) ** 2;
    xs[i] += pushes[i][0];
    zs[i] += pushes[i][1];
  }
  const wanted = sliceTrajectory(trajectory, RESHAPING_MARGIN, xs.length - RESHAPING_MARGIN - 1);
  snapToGround(wanted, agent, scene.ground, 0, first);
  return wanted;
}

export function applyBend(agent: DirectedAgent, { bend }: Edit, scene: SceneContext): DirectedAgent {
  if (!bend) return agent;
  const at = toGroundPoint(bend.at);
  const by = toGroundPoint(bend.by);
  const { start } = agent;
  const push = (x: number, z: number): number[] =>
    [by.x, by.z].map((metres) => metres * smoothstep(bend.radius, 0, Math.hypot(x - at.x, z - at.z)));
  const [dx, dz] = push(start.x, start.z);
  return {
    ...agent,
    start: { ...start, x: start.x + dx, z: start.z + dz },
    trajectory: (first, last) => displaceTrack(agent, scene, [first, last], push),
  };
}

/** The sample at which each of a path edit's keys is met. */
export const keySamples = ({ path = [] }: Edit, { clock }: Pick<SceneContext, "clock">): number[] =>
  path.map(({ frame }) => secondsAt(clock, frame) * SAMPLES_A_SECOND);

/** Leads an agent through a path edit's keys. It sets off in time for the first, and keeps the last one's offset. */
export function applyPathKeys(agent: DirectedAgent, edit: Edit, scene: SceneContext): DirectedAgent {
  const { path } = edit;
  if (!path || agent.program.seat) return agent;
  const samples = keySamples(edit, scene);
  const keysOf = once((): Keys[] => {
    const offsets = path.map(({ offset, at }, key) => {
      const { x, z } = toGroundPoint(offset ?? at ?? []);
      if (offset) return [x, z];
      const before = Math.floor(samples[key]);
      const [xs, , zs] = agent.trajectory(before, before + 1).curves;
      return [xs, zs].map(([from, to], axis) => [x, z][axis] - from - (to - from) * (samples[key] - before));
    });
    const spawnSeconds = samples[0] / SAMPLES_A_SECOND;
    const metres = Math.hypot(...offsets[0]);
    // Where a brisk walk gets it there in time, it still stands as placed at the origin.
    const setOff = Math.max(
      spawnSeconds - Math.max(1.5, 1.5 * metres),
      spawnSeconds > Math.max(1, 0.7 * metres) ? 0 : -Infinity,
    );
    return [0, 1].map(
      (axis): Keys => [
        [setOff, 0],
        ...offsets.map((offset, key) => [samples[key] / SAMPLES_A_SECOND, offset[axis]] as const),
      ],
    );
  });
  return {
    ...agent,
    program: { ...agent.program, pace: agent.program.pace ?? "walk" },
    trajectory(first, last) {
      const keys = keysOf();
      return displaceTrack(agent, scene, [first, last], (_x, _z, seconds) =>
        keys.map((axis) => smoothAt(axis, seconds)),
      );
    },
  };
}
