import type { DepthTexture, WebGLRenderTarget } from "three";
import type { FrameSetup } from "../../request.ts";
import type { CrowdPass } from "../crowd/crowd-pass.ts";
import type { SoftwareShadowMaps } from "../far/software-shadow-maps.ts";
import type { SceneDrawer } from "../scene-drawer.ts";
import { shadowViewsOf } from "../shadow-views.ts";
import type { ShadowOptions } from "./shaders/shadows.ts";
import { CROWD_MAP_UNIFORMS, OTHER_MAP_UNIFORMS, SET_MAP_UNIFORMS } from "./shaders/shadows.ts";

/**
 * Draws the crowd's maps that are first read in that slice. The set's are redrawn only if it or the camera has moved.
 * With `software`, our rasteriser draws the meshes' shadows from the sun, and WebGL only the rest.
 */
export function drawShadows(
  drawer: SceneDrawer,
  setup: FrameSetup,
  { setCasts, othersCast }: ShadowOptions,
  slice: number,
  crowdOf: (slice: number) => CrowdPass,
  software?: SoftwareShadowMaps,
): void {
  const { device, targets } = drawer;
  const { shadows, origin, slices, set } = setup;
  const maps = shadowViewsOf(setup);
  const atlas = (name: string): WebGLRenderTarget => targets.get(name, "depths", ...shadows.atlas);
  const due = maps.filter((map) => slice % map.slices === 0);
  for (const heldOut of othersCast ? [false, true] : [false]) {
    const crowdMaps = atlas(heldOut ? "otherMaps" : "crowdMaps");
    const depths = crowdMaps.depthTexture as DepthTexture;
    device.setUniforms(
      heldOut ? OTHER_MAP_UNIFORMS.of({ otherMaps: depths }) : CROWD_MAP_UNIFORMS.of({ crowdMaps: depths }),
    );
    drawer.drawShadowViews(crowdMaps, due, true, () => undefined);
    software?.finish(device, crowdMaps);
    drawer.drawShadowViews(crowdMaps, due, false, (map) => {
      const crowd = crowdOf(slice + (map.slices >> 1));
      if (!software || map.number >= shadows.cascades.length) drawer.drawMeshCasters(crowd, map, heldOut);
      drawer.drawImpostorCasters(crowd, map, heldOut);
    });
  }
  if (!setCasts) return;
  const target = atlas("setMaps");
  device.setUniforms(SET_MAP_UNIFORMS.of({ setMaps: target.depthTexture as DepthTexture }));
  const instant = slices[slice];
  targets.refresh("setMaps", [shadows, origin, set, instant.movers], () =>
    drawer.drawShadowViews(target, maps, true, () => drawer.drawSetCasters(origin, instant)),
  );
}
