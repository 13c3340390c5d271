import type { Person } from "../../character/person.ts";
import { type Address, childAddress } from "../../core/random.ts";
import { FIRST_FACELESS_LEVEL } from "../../rig/face/channels.ts";
import { jointsPosedAt } from "../../rig/rig.ts";
import type { CharacterSpec } from "../../shot/schema/characters.ts";
import { addReaches, type Holder } from "../contact/hands.ts";
import { addPosture, type Postures } from "../contact/posture.ts";
import type { Face } from "../face/face.ts";
import { addFiltered, type FilterNode } from "../filters/graph.ts";
import { fitToSeat, type Sitting, type TimedSeats } from "../filters/seat.ts";
import { STATE } from "../state.ts";
import { addOverrides } from "../timeline/overrides.ts";
import type { Program } from "../timeline/program.ts";
import { resolveState, resolveWithoutFeet } from "../timeline/resolve.ts";
import { resolveVehicleState } from "./vehicle.ts";

/** An agent whose references to a character and to clips have been looked up, so that it can be posed. */
export interface AnimatedAgent extends Holder {
  readonly id: string;
  readonly person: Person;
  readonly character: Pick<CharacterSpec, "retarget">;
  readonly sitting?: Sitting;
  readonly seats?: TimedSeats;
  readonly program: Program;
  readonly postures?: Postures;
  filters?: FilterNode;
  /** It is made when it is first large enough to be seen. It is null for a robot or a user's model, whose face is fixed. */
  face?: Face | null;
  /** Makes that face. */
  readonly faces: { faceOf(animated: AnimatedAgent): Face | null };
}

/** The address below which all of an agent's random choices of motion are drawn. */
export const motionAddress = (seed: number, id: string): Address => childAddress(childAddress(seed, "motion"), id);

/** Writes all of a state but its face and its reaches, and returns the face that it has left room for. */
export function evaluateBody(
  state: Float32Array,
  at: number,
  animated: AnimatedAgent,
  seconds: number,
  centre: ArrayLike<number>,
  level: number,
  hasFace: boolean,
): Face | null {
  const { anatomy } = animated.body;
  if (anatomy.chassis) {
    resolveVehicleState(state, at, animated, seconds, centre);
    return null;
  }
  const { overrides } = animated.program;
  animated.seats?.seek(seconds);
  resolveState(state, at, animated, seconds, centre);
  animated.seats?.fit(state, at, seconds);
  state[at + STATE.jointCount] = jointsPosedAt(anatomy.rig, level);
  if (animated.sitting) fitToSeat(state, at, animated.sitting, anatomy);
  if (animated.postures) addPosture(state, at, animated, animated.postures, seconds);
  if (animated.filters) addFiltered(state, at, animated.filters, seconds);
  const face = hasFace ? animated.faces.faceOf(animated) : null;
  if (face) state[at + STATE.faced] = 1;
  if (overrides.length > 0) addOverrides(state, at, anatomy.rig, overrides, seconds, level);
  return face;
}

/** Writes an agent's whole state: clips, filters, contacts, that share of its face, and the joints and overrides of that detail level. */
export function evaluateState(
  state: Float32Array,
  at: number,
  animated: AnimatedAgent,
  seconds: number,
  centre: ArrayLike<number>,
  level: number,
  faceGain = 1,
): void {
  const face = evaluateBody(state, at, animated, seconds, centre, level, level < FIRST_FACELESS_LEVEL && faceGain > 0);
  if (animated.contacts) addReaches(state, at, animated, animated.contacts, seconds, level);
  // The face comes last, since the eyes need the head where everything else has put it.
  face?.write(state, at, seconds, faceGain);
}

/** Writes only an agent's place, pelvis and clips, which is all that `poseRoughly` reads. */
export function evaluateRoughState(
  state: Float32Array,
  at: number,
  animated: AnimatedAgent,
  seconds: number,
  centre: ArrayLike<number>,
): void {
  const { jointsByLevel } = animated.body.anatomy.rig;
  animated.seats?.seek(seconds);
  resolveWithoutFeet(state, at, animated, seconds, centre);
  animated.seats?.fit(state, at, seconds);
  state[at + STATE.jointCount] = jointsByLevel[jointsByLevel.length - 1];
  if (animated.sitting) fitToSeat(state, at, animated.sitting, animated.body.anatomy);
}
