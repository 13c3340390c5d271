import {
  AddEquation,
  BufferAttribute,
  BufferGeometry,
  Camera,
  CustomBlending,
  DoubleSide,
  GLSL3,
  Mesh,
  NoBlending,
  OneFactor,
  RawShaderMaterial,
  WebGLRenderer,
  type WebGLRenderTarget,
} from "three";
import type { Rectangle } from "../request.ts";
import type { Shader } from "./shaders/surfaces.ts";
import type { Uniforms } from "./uniforms.ts";

export const WHOLE_SCREEN: BufferGeometry = new BufferGeometry().setAttribute(
  "position",
  new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3),
);

/** Draws geometries with our own shaders, one call at a time, through three. */
export class Easel {
  readonly uniforms: Uniforms = {};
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
  }

  material(shader: Shader, mode: "solid" | "depth" | "screen" | "add"): RawShaderMaterial {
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

  draw(geometry: BufferGeometry, material: RawShaderMaterial): void {
    material.uniformsNeedUpdate = true;
    this.renderer.render(Object.assign(this.mesh, { geometry, material }), this.camera);
    this.gl.flush();
  }

  /** The rectangles' RGB bytes, one after another. Throws if any pixel was not drawn. */
  read(target: WebGLRenderTarget, rectangles: readonly Rectangle[]): Uint8Array<ArrayBuffer> {
    const bytes = new Uint8Array(rectangles.reduce((sum, [, , width, height]) => sum + width * height * 3, 0));
    let at = 0;
    let alpha = 255;
    for (const [left, top, width, height] of rectangles) {
      const rgba = new Uint8Array(width * height * 4);
      this.renderer.readRenderTargetPixels(target, left, top, width, height, rgba);
      for (let from = 0; from < rgba.length; from += 4) {
        bytes[at++] = rgba[from];
        bytes[at++] = rgba[from + 1];
        bytes[at++] = rgba[from + 2];
        alpha &= rgba[from + 3];
      }
    }
    const error = this.gl.getError();
    if (this.gl.isContextLost()) throw new Error("The WebGL context was lost.");
    if (error !== this.gl.NO_ERROR || alpha !== 255)
      throw new Error(`WebGL did not finish the picture (error ${error}).`);
    return bytes;
  }
}
