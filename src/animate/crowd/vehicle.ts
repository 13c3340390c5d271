// Poses a vehicle. It plays no clips: its body rests on the ground, and its wheels roll and steer by its travel.
import { multiply, rotate, setTurn } from "../../core/math/quat.ts";
import { clamp, wrap } from "../../core/math/scalar.ts";
import type { Anatomy, Chassis } from "../../rig/anatomy.ts";
import { CURVE } from "../curves.ts";
import { STATE } from "../state.ts";
import { NO_FOOTWORK } from "../timeline/footwork.ts";
import type { AnimationInstance } from "../timeline/instance.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { ROLLING } from "../tracks/rolling.ts";
import type { CurveSampler } from "../tracks/track.ts";
import type { AgentBatch } from "./source.ts";

const NO_CLIPS: Timeline = {
  segments: [],
  overlays: [],
  moves: false,
  carries: false,
  changesStride: false,
  footwork: NO_FOOTWORK,
  march: undefined,
  retimes: undefined,
  noise: 0,
  unevenness: 0,
};

const FULL_LOCK = 0.7;
/** The steepest road, as a rise for each metre. Ground that is further off than this allows is a wall or a drop. */
const STEEPEST = 0.4;
/** The body rests on the ground at this share of its length ahead and behind, and of its width to each side. */
const FOOTING = { along: 0.3, across: 0.4 };

export interface VehicleInstance extends AnimationInstance {
  /** The `ROLLING` track, which only a vehicle that moves has. */
  readonly rolling?: CurveSampler;
}

/** What a vehicle has in place of a person's clips and glances. */
export function drivingOf(batch: AgentBatch): Omit<VehicleInstance, "body" | "agent" | "ground"> {
  return { timeline: NO_CLIPS, curves: batch.curves, glances: undefined, rolling: batch.curvesOf(ROLLING) };
}

const turn = new Float64Array(4);
const middle = new Float64Array(3);

/** Tilts and lifts the body so that it rests on the ground. `y` is the height of its place. */
function restOnGround(state: Float32Array, at: number, animated: VehicleInstance, seconds: number): void {
  const { ground, curves, agent, body } = animated;
  const { length, width } = body.anatomy.chassis as Chassis;
  const x = curves.valueAt(agent, CURVE.x, seconds);
  const y = curves.valueAt(agent, CURVE.y, seconds);
  const z = curves.valueAt(agent, CURVE.z, seconds);
  const sine = Math.sin(state[at + STATE.heading]);
  const cosine = Math.cos(state[at + STATE.heading]);
  const riseAt = (ahead: number, left: number): number => {
    if (ground.level) return 0;
    const rise = ground.heightAt(x + ahead * sine + left * cosine, z + ahead * cosine - left * sine, y) - y;
    return Math.abs(rise) < STEEPEST * Math.hypot(ahead, left) ? rise : 0;
  };
  const ahead = FOOTING.along * length;
  const left = FOOTING.across * width;
  const frontLeft = riseAt(ahead, left);
  const frontRight = riseAt(ahead, -left);
  const backLeft = riseAt(-ahead, left);
  const backRight = riseAt(-ahead, -left);
  const root = at + STATE.feet;
  setTurn(state, root, 0, Math.atan2(backLeft + backRight - frontLeft - frontRight, 4 * ahead));
  setTurn(turn, 0, 2, Math.atan2(frontLeft + backLeft - frontRight - backRight, 4 * left));
  multiply(state, root, state, root, turn, 0);
  middle[1] = body.anatomy.height / 2;
  rotate(state, at + STATE.pelvis, state, root, middle, 0);
  state[at + STATE.pelvis + 1] += (frontLeft + frontRight + backLeft + backRight) / 4;
}

/** The front wheels point along their own circles about the rear axle's centre of turning (Ackermann steering). */
function steeringOf({ bindPositions }: Anatomy, joint: number, curvature: number): number {
  const x = bindPositions[3 * joint];
  const z = bindPositions[3 * joint + 2];
  const wheelbase = z - bindPositions[bindPositions.length - 1];
  // A wheel in the middle may be a whole axle, which would swing out of the body.
  if (z <= 0 || Math.abs(x) < 0.1) return 0;
  return clamp(Math.atan2(wheelbase * curvature, 1 - x * curvature), -FULL_LOCK, FULL_LOCK);
}

/** Writes a vehicle's whole state, which gives each joint's rotation as a filter's result does. */
export function resolveVehicleState(
  state: Float32Array,
  at: number,
  animated: VehicleInstance,
  seconds: number,
  centre: ArrayLike<number>,
): void {
  const { curves, agent, rolling } = animated;
  const { anatomy } = animated.body;
  const { wheelRadii } = anatomy.chassis as Chassis;
  state.fill(0, at, at + STATE.feet);
  for (let axis = 0; axis < 3; axis++)
    state[at + STATE.place + axis] = curves.valueAt(agent, axis, seconds) - centre[axis];
  state[at + STATE.heading] = curves.valueAt(agent, CURVE.heading, seconds);
  // The floor is put far below, so that posing never lifts the body out of it.
  state[at + STATE.floor] = -100;
  state[at + STATE.jointCount] = 1 + wheelRadii.length;
  state[at + STATE.filteredFloats] = 4 * (1 + wheelRadii.length);
  restOnGround(state, at, animated, seconds);
  const metres = rolling?.valueAt(agent, 0, seconds) ?? 0;
  const curvature = rolling?.valueAt(agent, 1, seconds) ?? 0;
  for (const [wheel, radius] of wheelRadii.entries()) {
    const rotation = at + STATE.feet + 4 * (1 + wheel);
    setTurn(state, rotation, 1, steeringOf(anatomy, 1 + wheel, curvature));
    setTurn(turn, 0, 0, wrap(metres / radius + wheel, 2 * Math.PI));
    multiply(state, rotation, state, rotation, turn, 0);
  }
}
