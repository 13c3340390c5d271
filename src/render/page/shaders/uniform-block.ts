// Uniforms are declared once, beside the shader that reads them. That gives both their GLSL and the type of their values,
// so a misspelt or missing name, or a value of the wrong type, fails the build.
import type { Matrix3, Matrix4, Texture, Vector2, Vector3, Vector4 } from "three";

interface ValueOfType {
  int: number;
  float: number;
  ivec2: Vector2;
  vec2: Vector2;
  vec3: Vector3;
  vec4: Vector4;
  mat3: Matrix3;
  mat4: Matrix4;
  sampler2D: Texture;
  usampler2D: Texture;
  sampler2DArray: Texture;
  sampler2DShadow: Texture;
}

type GlslType = keyof ValueOfType;

/** Each uniform's type, or for an array its type and length. */
type Layout = Readonly<Record<string, GlslType | readonly [GlslType, number]>>;

type ValuesOf<Own extends Layout> = {
  readonly [Name in keyof Own]: Own[Name] extends readonly [infer Each extends GlslType, number]
    ? readonly ValueOfType[Each][]
    : ValueOfType[Own[Name] & GlslType];
};

/** Values that a block has checked, for `Device.setUniforms`. */
export interface Uniforms {
  readonly checked: Readonly<Record<string, unknown>>;
}

/** Uniforms that are set together. */
export interface UniformBlock<Own extends Layout> {
  readonly glsl: string;
  of(values: ValuesOf<Own>): Uniforms;
}

export function declareUniforms<const Own extends Layout>(layout: Own): UniformBlock<Own> {
  const lines = Object.entries(layout).map(([name, type]) =>
    typeof type === "string" ? `uniform highp ${type} ${name};` : `uniform highp ${type[0]} ${name}[${type[1]}];`,
  );
  return { glsl: `\n${lines.join("\n")}\n`, of: (checked) => ({ checked }) };
}
