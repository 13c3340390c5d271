// Checks that the schema cannot make, because they relate one value of a shot to another.

import type { Shot } from "../shot.ts";
import { checkCamera } from "./camera.ts";
import type { Checker } from "./checker.ts";
import { checkSignal } from "./conditions.ts";
import { checkCrowd } from "./crowd.ts";
import { checkEdits } from "./edits.ts";
import { checkPath } from "./paths.ts";
import { checkReferences } from "./references.ts";
import { checkStations } from "./states.ts";

export function checkCoherence(shot: Shot, checker: Checker): void {
  checkCamera(shot, checker);
  for (const [name, spec] of Object.entries(shot.paths)) checkPath(name, spec, checker.rulesAt(["paths", name]));
  for (const [name, signal] of Object.entries(shot.signals))
    checkSignal(signal, checker.rulesAt(["signals", name]), shot.origin);
  for (const [name, stations] of Object.entries(shot.stations)) checkStations(shot, name, stations, checker);
  for (const name of Object.keys(shot.crowds)) checkCrowd(shot, name, checker);
  checkEdits(shot, checker);
  checkReferences(shot, checker);
}
