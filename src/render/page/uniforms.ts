import { type IUniform, Matrix3, Matrix4, Vector3, Vector4 } from "three";
import { fromHex, luminance } from "../../core/colour.ts";
import { upTo, wrap } from "../../core/math/scalar.ts";
import type { Look } from "../../shot/schema/look.ts";
import { type Cascade, MOST_CASCADES, type Setting, type Shadows, type View } from "../request.ts";

export type Uniforms = Record<string, IUniform>;

/** At intensity 1, what a white surface returns when it faces the sun, and when it faces the sky. */
const SUN = 1.35;
const SKY = 0.42;

function lightsOf({ sun, sky, ground, haze, exposure }: Look, sunHeight: number): Record<string, unknown> {
  const [tint, groundAlbedo] = [new Vector3(...fromHex(sky.color)), new Vector3(...fromHex(ground.color))];
  const brightness = luminance(tint.toArray());
  const paled = (amount: number): Vector3 =>
    tint.clone().lerp(new Vector3().setScalar(brightness), amount).multiplyScalar(sky.intensity);
  const sunLight = new Vector3(...fromHex(sun.color)).multiplyScalar(SUN * sun.intensity);
  const skyLight = paled(0.62).multiplyScalar(SKY / 0.44);
  return {
    sunLight,
    skyLight,
    groundAlbedo,
    groundLight: skyLight
      .clone()
      .addScaledVector(sunLight, 0.6 * sunHeight)
      .multiply(groundAlbedo)
      .multiplyScalar(0.8),
    zenithLight: paled(-0.25).multiplyScalar(0.85),
    hazeLight: paled(0.7).multiplyScalar(1.65),
    haze,
    exposure: 2 ** exposure,
  };
}

/** The picture is drawn upside down, so that rows are read back top first. The far plane is at infinity. */
function cameraOf(
  { width, height, right, up, forward, focalPixels, nearMetres }: View,
  [jitterX, jitterY]: readonly number[],
): Record<string, unknown> {
  const [across, down, ahead] = [new Vector3(...right), new Vector3(...up).negate(), new Vector3(...forward)];
  const row = (axis: Vector3, jitter: number, size: number): [number, number, number, number] => [
    ...axis
      .clone()
      .multiplyScalar(focalPixels)
      .addScaledVector(ahead, -jitter)
      .multiplyScalar(2 / size)
      .toArray(),
    0,
  ];
  const corner = ahead
    .clone()
    .addScaledVector(across, (jitterX - width / 2) / focalPixels)
    .addScaledVector(down, (jitterY - height / 2) / focalPixels);
  return {
    forward: ahead,
    toClip: new Matrix4(
      ...row(across, jitterX, width),
      ...row(down, jitterY, height),
      ...forward,
      -2 * nearMetres,
      ...forward,
      0,
    ),
    toRay: new Matrix3().fromArray(
      [across.clone().divideScalar(focalPixels), down.clone().divideScalar(focalPixels), corner].flatMap((column) =>
        column.toArray(),
      ),
    ),
  };
}

function toSun({ axes: [across, up, towards], depths: [lowest, highest] }: Shadows): Matrix4 {
  const scale = 1 / (highest - lowest);
  return new Matrix4(
    ...across,
    0,
    ...up,
    0,
    -towards[0] * scale,
    -towards[1] * scale,
    -towards[2] * scale,
    highest * scale,
    0,
    0,
    0,
    1,
  );
}

/** From the camera's space to one cascade's clip space. */
export function toMap(shadows: Shadows, { left, bottom, metres }: Cascade): Matrix4 {
  return new Matrix4(
    2 / metres,
    0,
    0,
    (-2 * left) / metres - 1,
    0,
    2 / metres,
    0,
    (-2 * bottom) / metres - 1,
    0,
    0,
    2,
    -1,
    0,
    0,
    0,
    1,
  ).multiply(toSun(shadows));
}

/** Cascades lie two by two in one atlas. */
export const atlasCell = (cascade: number): [number, number] => [cascade % 2, Math.floor(cascade / 2)];

function shadowsOf(shadows: Shadows): Record<string, unknown> {
  const { cascades, texels, depths } = shadows;
  const filled = upTo(MOST_CASCADES).map((i) => Math.min(i, cascades.length - 1));
  return {
    toSun: toSun(shadows),
    sunDirection: new Vector3(...shadows.axes[2]),
    cascadeEnds: new Vector4(...filled.map((i) => cascades[i]?.farMetres ?? 0)),
    cascades: filled.map((i) => {
      if (i < 0) return new Vector4(0, 0, 0, 0);
      const [{ left, bottom, metres }, [column, row]] = [cascades[i], atlasCell(i)];
      return new Vector4(0.5 / metres, (column - left / metres) / 2, (row - bottom / metres) / 2, metres / texels);
    }),
    shadowTexel: 0.5 / texels,
    shadowDepthScale: 1 / (depths[1] - depths[0]),
  };
}

export function setUniforms(uniforms: Uniforms, values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    uniforms[name] ??= { value };
    uniforms[name].value = value;
  }
}

/** The values that every shader shares in one pass. */
export function passUniforms(
  { view, shadows, look, floor, samplesAcross }: Setting,
  jitter: readonly number[],
  pass: number,
  passes: number,
): Record<string, unknown> {
  const thresholds =
    samplesAcross === 1
      ? [0.5, 0.5, 0.5, 0.5]
      : [0, 2, 3, 1].map((rank) => (wrap(rank + pass, 4) + (pass + 0.5) / passes) / 4);
  return {
    ...lightsOf(look, shadows.axes[2][1]),
    ...cameraOf(view, jitter),
    ...shadowsOf(shadows),
    standpoint: new Vector3(view.position[0], view.position[2], view.position[1] - floor),
    coverageThresholds: new Vector4(...thresholds),
    passShare: 1 / passes,
  };
}
