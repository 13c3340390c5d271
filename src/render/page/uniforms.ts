// The uniforms that the passes share.

import { Matrix3, Matrix4, Vector2, Vector3, Vector4 } from "three";
import { upTo, wrap } from "../../core/math/scalar.ts";
import { type Cascade, type FrameSetup, LAMP_NEAR_METRES, type LampMap, type Shadows, type View } from "../request.ts";
import { GROUND_UNIFORMS } from "./shaders/background.ts";
import { ALPHA_TEST_UNIFORMS, CLIP_UNIFORMS, FRAME_UNIFORMS, VIEW_UNIFORMS } from "./shaders/common.ts";
import type { Uniforms } from "./shaders/uniform-block.ts";

const vector = (triple: readonly number[]): Vector3 => new Vector3().fromArray(triple);

/** Builds a matrix whose rows each measure along an axis from the point `from`, and then add a constant. */
export function matrixOf(from: readonly number[], ...rows: (readonly [axis: Vector3, plus?: number])[]): Matrix4 {
  return new Matrix4()
    .fromArray(rows.flatMap(([axis, plus = 0]) => [...axis, plus - axis.dot(vector(from))]))
    .transpose();
}

/** The picture is drawn upside down, so that rows are read back top first. The far plane is at infinity. */
export function toClip({
  width,
  height,
  position,
  right,
  up,
  forward,
  focalPixels,
  centre,
  nearMetres,
}: View): Matrix4 {
  const ahead = vector(forward);
  const row = (axis: Vector3, k: number, size: number): [Vector3] => [
    axis
      .multiplyScalar(focalPixels[k])
      .addScaledVector(ahead, centre[k] - size / 2)
      .multiplyScalar(2 / size),
  ];
  return matrixOf(
    position,
    row(vector(right), 0, width),
    row(vector(up).negate(), 1, height),
    [ahead, -2 * nearMetres],
    [ahead],
  );
}

/** Takes a pixel's coordinates to its ray, scaled so that the ray's depth is 1. */
export function toRay({ right, up, forward, focalPixels, centre }: View): Matrix3 {
  const across = vector(right).divideScalar(focalPixels[0]);
  const down = vector(up).divideScalar(-focalPixels[1]);
  const corner = vector(forward).addScaledVector(across, -centre[0]).addScaledVector(down, -centre[1]);
  return new Matrix3().fromArray([...across, ...down, ...corner]);
}

export const viewUniforms = (view: View): Uniforms[] => [
  CLIP_UNIFORMS.of({ toClip: toClip(view) }),
  VIEW_UNIFORMS.of({ toRay: toRay(view), eye: vector(view.position), forward: vector(view.forward) }),
];

function toSun({ axes: [across, up, towards], depths: [lowest, highest] }: Shadows): Matrix4 {
  const scale = 1 / (highest - lowest);
  return matrixOf(
    [0, 0, 0],
    [vector(across)],
    [vector(up)],
    [vector(towards).multiplyScalar(-scale), highest * scale],
    [new Vector3(), 1],
  );
}

/** From the camera's space to one cascade's clip space. */
export function toCascade(shadows: Shadows, { left, bottom, metres }: Cascade): Matrix4 {
  return new Matrix4()
    .makeScale(2 / metres, 2 / metres, 2)
    .setPosition((-2 * left) / metres - 1, (-2 * bottom) / metres - 1, -1)
    .multiply(toSun(shadows));
}

export function toLampMap({ position, axes, focalTexels, cell }: LampMap): Matrix4 {
  const scale = (2 * focalTexels) / cell[2];
  const across = vector(axes[0]).multiplyScalar(scale);
  const up = vector(axes[1]).multiplyScalar(scale);
  return matrixOf(position, [across], [up], [vector(axes[2]), -2 * LAMP_NEAR_METRES], [vector(axes[2])]);
}

/** The uniforms that last for a whole frame. */
export function frameUniforms({ lighting, shadows, origin, floor, midFrame }: FrameSetup): Uniforms[] {
  return [
    FRAME_UNIFORMS.of({
      toSun: toSun(shadows),
      pictureSize: new Vector2(midFrame.view.width, midFrame.view.height),
      sunDirection: vector(lighting.sunDirection),
      sunLight: vector(lighting.sunLight),
      skyLight: vector(lighting.skyLight),
      groundLight: vector(lighting.groundLight),
      zenithLight: vector(lighting.zenithLight),
      hazeLight: vector(lighting.hazeLight),
      haze: lighting.haze,
      shadowDepthScale: 1 / (shadows.depths[1] - shadows.depths[0]),
    }),
    GROUND_UNIFORMS.of({
      groundAlbedo: vector(lighting.groundAlbedo),
      paved: Number(lighting.paved),
      groundOffset: new Vector3(origin[0], origin[2], origin[1] - floor),
    }),
  ];
}

/**
 * The alpha test's threshold for each of a pixel's samples. They all differ over a frame's passes, so that together
 * they measure coverage. With `only`, all four are that sample's.
 */
export function alphaThresholds(samplesAcross: number, pass: number, passes: number, only?: number): number[] {
  const ranks = [0, 2, 3, 1].map((rank) => (wrap(rank + pass, 4) + (wrap(3 * pass, passes) + 0.5) / passes) / 4);
  return samplesAcross === 1 ? upTo(4).fill(0.5) : ranks.map((rank) => ranks[only ?? -1] ?? rank);
}

export function alphaTestUniforms(...given: Parameters<typeof alphaThresholds>): Uniforms {
  return ALPHA_TEST_UNIFORMS.of({ sampleThresholds: new Vector4(...alphaThresholds(...given)) });
}
