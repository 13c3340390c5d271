import { locatePelvis } from "../../../animate/pose/bounds.ts";
import { projectSphere } from "../../plan/view.ts";
import {
  type DrawRequest,
  FAR_BOUNDS_SCALE,
  FAR_FROM_METRES,
  FIRST_FAR_LEVEL,
  type FrameSetup,
  IMPOSTOR_LEVEL,
  INSTANCE,
} from "../../request.ts";
import type { PersonCache } from "../crowd/person-cache.ts";

const pelvis = new Float64Array(3);
const pixels = new Float64Array(5);

/**
 * Our rasteriser records one instant, and has no room for an ID, a holdout or an overridden finish. WebGL draws the far
 * people of any frame that needs those, and they are lit alike. It draws transparent frames too, so that a compositor gets
 * the same edges from PNG as from EXR.
 */
export function canRasteriseFar({ slices, display, proxy, output, materials }: FrameSetup): boolean {
  const hasOwnFinishes = materials.every(({ roughness, metal }) => roughness === undefined && metal === undefined);
  return (
    slices.length === 1 && display !== undefined && !proxy && !output.crowds && !output.transparent && hasOwnFinishes
  );
}

/** For each row of the first pass, the left, top, right and bottom pixel that it can cover; or -1 if it is not far. */
export function farScreenBounds({ passes: [{ agents }], states, setup }: DrawRequest, people: PersonCache): Int32Array {
  const screenBounds = new Int32Array((4 * agents.length) / INSTANCE.size).fill(-1);
  const { view } = setup.midFrame;
  for (let at = 0, to = 0; at < agents.length; at += INSTANCE.size, to += 4) {
    const level = agents[at + INSTANCE.level];
    if (level < FIRST_FAR_LEVEL || level >= IMPOSTOR_LEVEL) continue;
    locatePelvis(pelvis, states, agents[at + INSTANCE.state]);
    const radius = FAR_BOUNDS_SCALE * people.get(agents[at + INSTANCE.recipe]).radius;
    if (!projectSphere(pixels, view, pelvis[0], pelvis[1], pelvis[2], radius)) continue;
    if (pixels[4] > Math.max(FAR_FROM_METRES, view.nearMetres))
      for (let k = 0; k < 4; k++) screenBounds[to + k] = pixels[k];
  }
  return screenBounds;
}
