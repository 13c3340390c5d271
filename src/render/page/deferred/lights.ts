import { Matrix3, Matrix4, Vector2, Vector3, Vector4 } from "three";
import { power } from "../../../core/math/power.ts";
import { upTo } from "../../../core/math/scalar.ts";
import { type FrameSetup, MAX_CASCADES } from "../../request.ts";
import type { Uniforms } from "../shaders/uniform-block.ts";
import { CONTACT_UNIFORMS, ENVIRONMENT_UNIFORMS } from "./shaders/ambient.ts";
import type { LightingOptions } from "./shaders/lighting.ts";
import { CATCHER_UNIFORMS, lampUniformsOf } from "./shaders/lighting.ts";
import { DEFOCUS_UNIFORMS, DISPLAY_UNIFORMS } from "./shaders/post.ts";
import { SHADOW_UNIFORMS } from "./shaders/shadows.ts";

/** The options that serve any of the frame's tiles. `far` says whether our own rasteriser is in use. */
export function lightingOptions(
  { lighting, shadows, set, output, slices, occlusion, skyOcclusion, defocus, display, samplesAcross }: FrameSetup,
  far: boolean,
): LightingOptions {
  const mapped = shadows.cascades.length + shadows.lampMaps.length > 0;
  return {
    sampled: samplesAcross,
    far,
    soft: slices.length > 1,
    displays: slices.length === 1 && display !== undefined,
    contactInColour: samplesAcross > 1,
    setCasts: mapped && set.some(({ casts }) => casts),
    othersCast: mapped && output.crowds !== undefined,
    sun: shadows.cascades.length > 0 ? "shadowed" : Math.max(...lighting.sunLight) > 0 ? "plain" : "none",
    lamps: lighting.lamps.map(({ spot }, i) => ({
      spot: spot !== undefined,
      shadowed: shadows.lampMaps.some(({ lamp }) => lamp === i),
    })),
    environmentMap: lighting.environment !== undefined,
    contact: occlusion.metres > 0,
    skyOcclusion: skyOcclusion !== undefined,
    hazy: lighting.lamps.length > 0 && lighting.haze > 0,
    transparent: output.transparent,
    defocus: defocus !== undefined,
    lightingChannels: output.channels.some(
      (channel) => channel === "albedo" || channel === "shadow" || channel === "occlusion",
    ),
  };
}

function lampUniforms({ lighting: { lamps }, shadows: { lampMaps }, origin }: FrameSetup): Uniforms {
  const firsts = lamps.map((_, i) => lampMaps.findIndex(({ lamp }) => lamp === i));
  return lampUniformsOf(lamps.length).of({
    lampPositions: lamps.map(
      ({ position, radiusMetres }) => new Vector4(...position.map((value, k) => value - origin[k]), radiusMetres),
    ),
    lampLights: lamps.map(({ light }, i) => new Vector4(...light, firsts[i])),
    lampAxes: lamps.map(
      ({ spot }, i) => new Vector4(...(spot?.axis ?? [0, 0, 0]), lampMaps[firsts[i]]?.focalTexels ?? 1),
    ),
    lampCones: lamps.map(({ spot }) => new Vector2(...(spot?.cosines ?? []))),
  });
}

/** The lighting shader's uniforms that last for a whole frame. */
export function lightingUniforms(setup: FrameSetup): Uniforms[] {
  const { lighting, shadows, occlusion, midFrame, defocus, display } = setup;
  const { cascades, lampMaps, texels, softMetres } = shadows;
  const { environment } = lighting;
  const [left, , size] = lampMaps[0]?.cell ?? [0, 0, 1];
  return [
    lampUniforms(setup),
    DISPLAY_UNIFORMS.of({ exposure: power(2, display?.exposure ?? 0), toned: Number(display?.tone === "film") }),
    DEFOCUS_UNIFORMS.of({ defocus: new Vector3(defocus?.farPixels, defocus?.focusMetres, defocus?.mostPixels) }),
    CATCHER_UNIFORMS.of({ catchStrength: setup.catch }),
    CONTACT_UNIFORMS.of({
      focalPixels: new Vector2(...midFrame.view.focalPixels),
      contactReach: new Vector2(occlusion.metres, occlusion.mostPixels),
    }),
    SHADOW_UNIFORMS.of({
      midFrameForward: new Vector3(...midFrame.view.forward),
      sunSoftness: new Vector3(texels, Math.tan(lighting.sunRadians), softMetres),
      sunMaps: upTo(MAX_CASCADES).map((i) => {
        const { farMetres = 0, left = 0, bottom = 0, metres = 1 } = cascades[i] ?? {};
        return new Vector4(farMetres, left, bottom, metres / texels);
      }),
      lampCells: new Vector3(left, size, lampMaps.filter(({ cell }) => cell[1] === 0).length),
    }),
    ENVIRONMENT_UNIFORMS.of({
      toEnvironment: new Matrix3().setFromMatrix4(new Matrix4().makeRotationY(-(environment?.radians ?? 0))),
      environmentIntensity: environment?.intensity ?? 0,
      harmonics: environment?.harmonics.map((colour) => new Vector3(...colour)) ?? [],
    }),
  ];
}

/** Four numbers from 0 to 1 for sample `number` of `count`. Each is evenly spread, and in a different order. */
export function strataOf(number: number, count: number): Vector4 {
  const lattice = (step: number): number => ((number * step) % count) / count;
  return new Vector4(lattice(1), (number * 0.6180339887) % 1, lattice(7), lattice(19));
}
