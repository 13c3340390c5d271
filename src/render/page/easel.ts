import {
  AddEquation,
  BufferAttribute,
  BufferGeometry,
  Camera,
  CustomBlending,
  DoubleSide,
  GLSL3,
  type IUniform,
  Mesh,
  NoBlending,
  OneFactor,
  RawShaderMaterial,
  WebGLRenderer,
  type WebGLRenderTarget,
} from "three";
import type { Rectangle } from "../request.ts";
import type { Shader } from "./shaders/common.ts";

const WHOLE_SCREEN = new BufferGeometry().setAttribute(
  "position",
  new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3),
);

export type Values = Readonly<Record<string, unknown>>;

export const areaOf = (rectangles: readonly Rectangle[]): number =>
  rectangles.reduce((sum, [, , width, height]) => sum + width * height, 0);

/** The most rows that are read back at once, which bounds the memory that a read takes. */
const STRIP_ROWS = 256;

/** Draws geometries with our own shaders, one call at a time, through three. */
export class Easel {
  private readonly uniforms: Record<string, IUniform> = {};
  private readonly materials = new Map<Shader, RawShaderMaterial>();
  private readonly renderer: WebGLRenderer;
  private readonly mesh = Object.assign(new Mesh(), { frustumCulled: false });
  private readonly camera = new Camera();

  constructor(readonly gl: WebGL2RenderingContext) {
    this.renderer = Object.assign(new WebGLRenderer({ canvas: gl.canvas, context: gl }), {
      autoClear: false,
      sortObjects: false,
    });
    this.renderer.debug.onShaderError = (_, program, vertex, fragment) => {
      throw new Error(
        `A shader did not compile: ${gl.getProgramInfoLog(program)} ${gl.getShaderInfoLog(vertex)} ${gl.getShaderInfoLog(fragment)}`,
      );
    };
    this.renderer.setClearColor(0, 0);
    gl.getExtension("EXT_float_blend");
  }

  /** Gives uniforms their values, in every shader. */
  set(values: Values): void {
    for (const [name, value] of Object.entries(values)) {
      this.uniforms[name] ??= { value };
      this.uniforms[name].value = value;
    }
  }

  private compile({ mode, ...shader }: Shader): RawShaderMaterial {
    const deep = mode === "solid" || mode === "depth";
    const blending =
      mode === "add"
        ? { blending: CustomBlending, blendEquation: AddEquation, blendSrc: OneFactor, blendDst: OneFactor }
        : { blending: NoBlending };
    return new RawShaderMaterial({
      ...shader,
      ...blending,
      glslVersion: GLSL3,
      uniforms: this.uniforms,
      side: DoubleSide,
      depthTest: deep,
      depthWrite: deep,
      colorWrite: mode !== "depth",
    });
  }

  /** Draws only inside `scissor`. The viewport stays the whole target's unless one is given, so pixels do not depend on the scissor. */
  aim(target: WebGLRenderTarget, scissor: Rectangle, viewport: Rectangle = [0, 0, target.width, target.height]): void {
    target.viewport.set(...viewport);
    target.scissor.set(...scissor);
    target.scissorTest = true;
    this.renderer.setRenderTarget(target);
  }

  clear(colour: boolean, depth: boolean): void {
    this.renderer.clear(colour, depth, false);
  }

  draw(geometry: BufferGeometry, shader: Shader): void {
    const material = this.materials.get(shader) ?? this.compile(shader);
    this.materials.set(shader, material);
    material.uniformsNeedUpdate = true;
    this.renderer.render(Object.assign(this.mesh, { geometry, material }), this.camera);
    this.gl.flush();
  }

  /** Runs a shader once on each pixel of the rectangles. */
  fill(target: WebGLRenderTarget, rectangles: readonly Rectangle[], shader: Shader): void {
    for (const rectangle of rectangles) {
      this.aim(target, rectangle);
      this.draw(WHOLE_SCREEN, shader);
    }
  }

  /** Reads the rectangles in turn, and gives `take` each run of RGBA values with the number of its first pixel. */
  read<Run extends Uint8Array | Uint32Array | Float32Array>(
    target: WebGLRenderTarget,
    rectangles: readonly Rectangle[],
    Type: new (length: number) => Run,
    take: (run: Run, first: number) => void,
    attachment = 0,
  ): void {
    const { gl } = this;
    const strip = new Type(4 * STRIP_ROWS * Math.max(...rectangles.map(([, , width]) => width)));
    const type =
      strip instanceof Uint8Array ? gl.UNSIGNED_BYTE : strip instanceof Uint32Array ? gl.UNSIGNED_INT : gl.FLOAT;
    let first = 0;
    this.renderer.setRenderTarget(target);
    gl.readBuffer(gl.COLOR_ATTACHMENT0 + attachment);
    for (const [left, top, width, height] of rectangles)
      for (let row = 0; row < height; row += STRIP_ROWS) {
        const rows = Math.min(STRIP_ROWS, height - row);
        gl.readPixels(left, top + row, width, rows, type === gl.UNSIGNED_INT ? gl.RGBA_INTEGER : gl.RGBA, type, strip);
        take(strip.subarray(0, 4 * width * rows) as Run, first);
        first += width * rows;
      }
    const error = gl.getError();
    if (gl.isContextLost()) throw new Error("The WebGL context was lost.");
    if (error !== gl.NO_ERROR) throw new Error(`WebGL did not finish the picture (error ${error}).`);
  }

  /** The rectangles' RGB or RGBA bytes. Without alpha, it throws if any pixel was not drawn. */
  readBytes(target: WebGLRenderTarget, rectangles: readonly Rectangle[], withAlpha: boolean): Uint8Array {
    const bytes = new Uint8Array(areaOf(rectangles) * (withAlpha ? 4 : 3));
    let alpha = 255;
    this.read(target, rectangles, Uint8Array, (rgba, first) => {
      if (withAlpha) return bytes.set(rgba, first * 4);
      for (let from = 0, at = first * 3; from < rgba.length; from += 4) {
        bytes[at++] = rgba[from];
        bytes[at++] = rgba[from + 1];
        bytes[at++] = rgba[from + 2];
        alpha &= rgba[from + 3];
      }
    });
    if (alpha !== 255) throw new Error("WebGL did not finish the picture.");
    return bytes;
  }
}
