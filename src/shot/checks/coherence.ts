// Checks that the schema cannot make, because they relate one value of a shot to another.
import type { ErrorAt } from "../load.ts";
import type { Shot } from "../shot.ts";
import { checkCamera } from "./camera.ts";
import { checkCrowd } from "./crowd.ts";
import { checkEdits } from "./edits.ts";

export function checkCoherence(shot: Shot, errorAt: ErrorAt): void {
  checkCamera(shot, errorAt);
  for (const name of Object.keys(shot.crowds)) checkCrowd(shot, name, errorAt);
  checkEdits(shot, errorAt);
}
