// Depth maps of the static set from many directions of the sky. They depend on the set alone, so they serve a whole
// shot.

import { Box3, type DepthTexture, Matrix4, Sphere, Vector2, Vector3 } from "three";
import { Y } from "../../../core/math/frames.ts";
import { upTo } from "../../../core/math/scalar.ts";
import type { Bounds } from "../../../scene/scenery/types.ts";
import type { FrameSetup, Rectangle } from "../../request.ts";
import type { SceneDrawer } from "../scene-drawer.ts";
import type { Uniforms } from "../shaders/uniform-block.ts";
import { matrixOf } from "../uniforms.ts";
import { SKY_OCCLUSION_TAPS, SKY_OCCLUSION_UNIFORMS } from "./shaders/ambient.ts";

const ACROSS = 8;
const TEXELS = 512;
export const SKY_OCCLUSION_GROUPS: number = ACROSS ** 2 / SKY_OCCLUSION_TAPS;

/** Each group's directions lie at four heights in four quarters, and all together cover the sky evenly. */
function directionOf(map: number): Vector3 {
  const group = Math.floor(map / SKY_OCCLUSION_TAPS);
  const tap = map % SKY_OCCLUSION_TAPS;
  const height =
    (((tap + group) % SKY_OCCLUSION_TAPS) + (((5 * group) % SKY_OCCLUSION_GROUPS) + 0.5) / SKY_OCCLUSION_GROUPS) /
    SKY_OCCLUSION_TAPS;
  return new Vector3().setFromSphericalCoords(
    1,
    Math.acos(height),
    (2 * Math.PI * (tap + (group + 0.5) / SKY_OCCLUSION_GROUPS)) / SKY_OCCLUSION_TAPS,
  );
}

/** Draws the maps unless they are cached. Returns a function that gives the uniforms for each of a pixel's samples. */
export function drawSkyOcclusion(
  drawer: SceneDrawer,
  { set, origin }: FrameSetup,
  bounds: Bounds,
): (sample: number) => Uniforms {
  const { center, radius } = new Box3().setFromArray(bounds).expandByScalar(0.5).getBoundingSphere(new Sphere());
  const maps = upTo(ACROSS ** 2).map((map) => {
    const direction = directionOf(map);
    const across = Y.clone().cross(direction).normalize();
    const axes = [across, direction.clone().cross(across), direction.clone().negate()];
    return {
      direction,
      cell: [(map % ACROSS) * TEXELS, Math.floor(map / ACROSS) * TEXELS, TEXELS, TEXELS] as Rectangle,
      toMap: matrixOf([0, 0, 0], ...axes.map((axis) => [axis.divideScalar(1.02 * radius)] as const), [
        new Vector3(),
        1,
      ]),
    };
  });
  const atlas = drawer.targets.get("skyOcclusion", "shadowDepths", ACROSS * TEXELS, ACROSS * TEXELS);
  drawer.targets.refresh("skyOcclusion", [set.map(({ hash, casts }) => [hash, casts]), bounds], () =>
    drawer.drawShadowViews(atlas, maps, true, () => drawer.drawSetCasters(center.toArray())),
  );
  const fromCamera = new Matrix4().makeTranslation(new Vector3(...origin).sub(center));
  return (sample) => {
    const own = maps.slice((sample % SKY_OCCLUSION_GROUPS) * SKY_OCCLUSION_TAPS).slice(0, SKY_OCCLUSION_TAPS);
    return SKY_OCCLUSION_UNIFORMS.of({
      skyOcclusionMaps: atlas.depthTexture as DepthTexture,
      skyOcclusionScale: new Vector2((2.04 * radius) / TEXELS, 0.5 / ACROSS),
      toSkyOcclusionMap: own.map(({ toMap }) => toMap.clone().multiply(fromCamera)),
      skyOcclusionCells: own.map(({ cell }) =>
        new Vector2(cell[0], cell[1]).addScalar(TEXELS / 2).divideScalar(atlas.width),
      ),
      skyOcclusionDirections: own.map(({ direction }) => direction),
    });
  };
}
