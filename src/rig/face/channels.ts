// The controls of a face. Tracks, speech and gaze set them, an agent's state holds them, and meshes follow them.
// Left and right are the character's own.
import { clamp } from "../../core/math/scalar.ts";

/** Each of these has a morph target, and runs from 0 at rest to 1 at the most that a face does. */
export const FACE_SHAPES = [
  "browInnerUpLeft",
  "browInnerUpRight",
  "browOuterUpLeft",
  "browOuterUpRight",
  "browDownLeft",
  "browDownRight",
  "blinkLeft",
  "blinkRight",
  "eyeWideLeft",
  "eyeWideRight",
  "squintLeft",
  "squintRight",
  "sneerLeft",
  "sneerRight",
  "smileLeft",
  "smileRight",
  "frownLeft",
  "frownRight",
  "upperLipUp",
  "lowerLipDown",
  "stretch",
  "chinUp",
  "jaw",
  "open",
  "pucker",
  "wide",
  "closed",
  "affricate",
] as const;

/** The eyes' turn within the head follows the shapes, in radians: to the left, and up. The lids follow by themselves. */
export const FACE_CHANNELS: readonly FaceChannel[] = [...FACE_SHAPES, "eyeYaw", "eyePitch"];

export type FaceShape = (typeof FACE_SHAPES)[number];
export type FaceChannel = FaceShape | "eyeYaw" | "eyePitch";

/** Where each channel lies in a face, which is `FACE_SIZE` floats. */
export const FACE = Object.fromEntries(FACE_CHANNELS.map((name, index) => [name, index])) as Readonly<
  Record<FaceChannel, number>
>;
export const FACE_SIZE: number = FACE_CHANNELS.length;

/** The shapes of speech. They move the lips and leave the jaw to its own channel. */
export const LIP_SHAPES = ["open", "pucker", "wide", "closed", "affricate"] as const;

/** How far the eyes turn in their sockets, in radians. */
export const EYE_REACH = { yaw: 0.6, up: 0.35, down: 0.5 } as const;

/** Meshes of this detail level and coarser have no face to move. */
export const FIRST_FACELESS_LEVEL = 4;

/** Some channels, each with its weight. */
export type FaceMix = Readonly<Partial<Record<FaceChannel, number>>>;

/** Brings each channel of the face at `at` within its range, as a sum of mixes may not be. */
export function clampFace(face: Float32Array, at = 0): void {
  const limit = (channel: number, low: number, high: number): void => {
    face[at + channel] = clamp(face[at + channel], low, high);
  };
  for (let shape = 0; shape < FACE_SHAPES.length; shape++) limit(shape, 0, 1);
  limit(FACE.eyeYaw, -EYE_REACH.yaw, EYE_REACH.yaw);
  limit(FACE.eyePitch, -EYE_REACH.down, EYE_REACH.up);
}
