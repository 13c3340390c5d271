import type { ErrorAt } from "../load.ts";
import type { Shot } from "../shot.ts";

export function checkCamera(shot: Shot, errorAt: ErrorAt): void {
  const { position, target } = shot.camera;
  if (position.every((value, axis) => Math.abs(value - target[axis]) < 1e-6))
    throw errorAt(["camera"], "The camera stands at its own target.", "Move one of them.");
}
