// All of a frame's shadow maps share one atlas: the sun's in two columns, and the lamps' beside them.

import { Vector3 } from "three";
import { X, Y, Z } from "../../../core/math/frames.ts";
import { power } from "../../../core/math/power.ts";
import { clamp } from "../../../core/math/scalar.ts";
import type { Lamp, Lighting } from "../../../scene/look/lighting.ts";
import { LAMP_SOFT_TEXELS, type LampMap, type Shadows } from "../../request.ts";
import { planCascades, type ShadowFitInput } from "./cascades.ts";

const LARGEST_MAP = 2048;

function axesAbout(ahead: Vector3): LampMap["axes"] {
  const across = (Math.abs(ahead.y) > 0.99 ? Z : Y).clone().cross(ahead).normalize();
  return [across.toArray(), ahead.clone().cross(across).toArray(), ahead.toArray()];
}

/** Each map's axes, and the tangent of half of its angle. A cube's faces are +X, -X, +Y, -Y, +Z and -Z. */
function facesOf({ spot, shadows }: Lamp): (readonly [LampMap["axes"], number])[] {
  if (!shadows) return [];
  if (spot) return [[axesAbout(new Vector3(...spot.axis)), Math.tan(Math.acos(spot.cosines[0]))]];
  return [X, Y, Z].flatMap((axis) =>
    [axis.clone(), axis.clone().negate()].map((ahead) => [axesAbout(ahead), 1] as const),
  );
}

/** `scale` is a map's size as a share of the picture's width, and 0 gives no maps. */
export function planShadows(lighting: Lighting, scale: number, input: Omit<ShadowFitInput, "texels">): Shadows {
  const texels = clamp(power(2, Math.ceil(Math.log2(input.views[0].width * scale))), 512, LARGEST_MAP);
  const sun = planCascades(lighting, { ...input, texels: scale && texels });
  const faces =
    scale === 0 ? [] : lighting.lamps.flatMap((each, lamp) => facesOf(each).map((face) => ({ lamp, face })));
  const across = Math.max(2, Math.ceil(Math.sqrt(faces.length)));
  const size = Math.floor((2 * texels) / across);
  const left = sun.cascades.length > 0 ? 2 * texels : 0;
  const lampMaps = faces.map(
    ({ lamp, face: [axes, tangent] }, i): LampMap => ({
      lamp,
      position: new Vector3(...lighting.lamps[lamp].position).sub(new Vector3(...input.origin)).toArray(),
      axes,
      slices: input.slices,
      focalTexels: (size / 2 - LAMP_SOFT_TEXELS - 4) / tangent,
      cell: [left + (i % across) * size, Math.floor(i / across) * size, size, size],
    }),
  );
  const cells = [...sun.cascades, ...lampMaps].map(({ cell }) => cell);
  const width = Math.max(2, ...cells.map((cell) => cell[0] + cell[2]));
  const height = Math.max(2, ...cells.map((cell) => cell[1] + cell[3]));
  return { ...sun, texels, lampMaps, atlas: [width, height] };
}
