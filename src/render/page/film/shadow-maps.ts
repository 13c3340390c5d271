import type { WebGLRenderTarget } from "three";
import { lampSliceOf, type Setting } from "../../request.ts";
import type { CrowdPass } from "../crowd/crowd-pass.ts";
import { mapsOf, type Workshop } from "../workshop.ts";
import type { ShadowOptions } from "./shaders/shadows.ts";

/**
 * Draws the maps that serve the whole frame, from the crowd of the lamps' slice. Returns a function that draws those
 * of one slice. The set's are drawn again only when the camera or the set has moved.
 */
export function beginShadows(
  workshop: Workshop,
  setting: Setting,
  { setCasts, othersCast }: ShadowOptions,
  crowdOf: (slice: number) => CrowdPass,
): (slice: number, crowd: CrowdPass) => void {
  const { easel, targets } = workshop;
  const { shadows, origin, slices, set } = setting;
  const { sun, lamps } = mapsOf(setting);
  const atlas = (name: string): WebGLRenderTarget => {
    const target = targets.get(name, "depths", ...shadows.atlas);
    easel.set({ [name]: target.depthTexture });
    return target;
  };
  const crowds = [atlas("crowdMaps"), ...(othersCast ? [atlas("otherMaps")] : [])];
  const castCrowds = (maps: typeof sun, crowd: CrowdPass): void => {
    for (const [heldOut, target] of crowds.entries())
      workshop.drawMaps(target, maps, true, (map) => workshop.castCrowd(crowd, map, heldOut === 1));
  };
  if (lamps.length > 0) castCrowds(lamps, crowdOf(lampSliceOf(setting)));
  return (slice, crowd) => {
    castCrowds(sun, crowd);
    if (!setCasts) return;
    const [target, instant] = [atlas("setMaps"), slices[slice]];
    targets.refresh("setMaps", [shadows, origin, set, instant.movers], () =>
      workshop.drawMaps(target, [...sun, ...lamps], true, () => workshop.castSet(origin, instant)),
    );
  };
}
