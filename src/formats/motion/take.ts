import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";

/** Joints as a file has them, parents first, with local transforms for the rest pose. Any scale is folded into them. */
export interface SourceSkeleton {
  readonly names: readonly string[];
  /** -1 for a root. */
  readonly parents: readonly number[];
  readonly translations: Float32Array;
  readonly rotations: Float32Array;
  /** Joints by VRM humanoid name, where the file states them. */
  readonly roles?: Readonly<Record<string, number>>;
}

/** What an animation does to a face, under the file's own names, by seconds from the take's start. */
export interface FaceCurves {
  readonly weights: ReadonlyMap<string, (seconds: number) => number>;
  /** The eyes' turn within the head, in radians to the left and up. */
  readonly gaze?: (seconds: number) => readonly [yaw: number, pitch: number];
}

/** One animation from a file, evenly sampled: local transforms for every joint of every frame, in the file's units. */
export interface Take {
  readonly name: string;
  /** Every take in the file, where the format can hold several. */
  readonly takes?: readonly string[];
  readonly skeleton: SourceSkeleton;
  readonly frameCount: number;
  readonly fps: number;
  readonly translations: Float32Array;
  readonly rotations: Float32Array;
  /** Whether the format has a true rest pose, standing in the same space as the motion. BVH has only zero rotations. */
  readonly restIsPlaced: boolean;
  readonly face?: FaceCurves;
}

export function checkFinite(file: string, owner: string, ...lists: (Float32Array | readonly number[])[]): void {
  if (!lists.every((numbers) => numbers.every(Number.isFinite)))
    throw new InputError({ file }, `Some values of ${owner} are not numbers.`, "Mend them and export it again.");
}

const FASTEST_RATE = 2000;
const BYTES_A_TRANSFORM = 28;

/** Refuses a take before any room is made for it. */
export function checkTakeSize(file: string, joints: number, frames: number, fps: number): void {
  const refuse = (problem: string, remedy: string): never => {
    throw new InputError({ file }, problem, remedy);
  };
  if (joints > LIMITS.joints)
    refuse(`The skeleton has more than the limit of ${LIMITS.joints} joints.`, "Export one character alone.");
  if (!(fps >= 1 && fps <= FASTEST_RATE))
    refuse(
      `Its rate is ${+fps.toPrecision(3)} frames a second, and only 1 to ${FASTEST_RATE} is read.`,
      "Correct its frame time, which is the seconds from one frame to the next.",
    );
  if (!((frames - 1) / fps <= LIMITS.clipSeconds))
    refuse(
      `It is longer than the limit of ${LIMITS.clipSeconds} s.`,
      "Export the part that is needed, or correct its frame rate.",
    );
  if (joints * frames * BYTES_A_TRANSFORM > LIMITS.unpackedBytes)
    refuse(
      `${frames} frames of ${joints} joints would unpack to more than the limit of ${LIMITS.unpackedBytes / 2 ** 20} MB.`,
      "Export the part that is needed, without the face and fingers.",
    );
}
