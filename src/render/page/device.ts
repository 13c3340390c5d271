import {
  AddEquation,
  BackSide,
  Box2,
  BufferAttribute,
  BufferGeometry,
  Camera,
  CustomBlending,
  DataTexture,
  DoubleSide,
  FrontSide,
  GLSL3,
  type IUniform,
  Mesh,
  NoBlending,
  OneFactor,
  RawShaderMaterial,
  type Texture,
  Vector2,
  WebGLRenderer,
  type WebGLRenderTarget,
} from "three";
import { memo } from "../../core/memo.ts";
import type { Rectangle } from "../request.ts";
import { glErrorOf, Readback, stripAlpha } from "./readback.ts";
import type { Shader } from "./shaders/common.ts";
import type { Uniforms } from "./shaders/uniform-block.ts";

const FULL_SCREEN_TRIANGLE = new BufferGeometry().setAttribute(
  "position",
  new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3),
);

/** The most rows that are read back at once, which bounds the memory that a read takes. */
const STRIP_ROWS = 256;

/** A thin layer over three.js that draws geometries with our own shaders, one call at a time. */
export class Device {
  private readonly uniforms: Record<string, IUniform> = {};
  private readonly materialOf = memo((shader: Shader) => this.compile(shader));
  private readonly precompiled = new Set<Shader>();
  private readonly renderer: WebGLRenderer;
  private readonly readback: Readback;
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
    this.readback = new Readback(gl);
    this.renderer.setClearColor(0, 0);
    gl.getExtension("EXT_float_blend");
  }

  /** The values last until they are set again, for every shader that declares their block. */
  setUniforms(...blocks: readonly Uniforms[]): void {
    for (const [name, value] of blocks.flatMap(({ checked }) => Object.entries(checked))) {
      this.uniforms[name] ??= { value };
      this.uniforms[name].value = value;
    }
  }

  private compile({ mode, side, ...shader }: Shader): RawShaderMaterial {
    const usesDepth = mode === "solid" || mode === "depth";
    const blending =
      mode === "add"
        ? { blending: CustomBlending, blendEquation: AddEquation, blendSrc: OneFactor, blendDst: OneFactor }
        : { blending: NoBlending };
    return new RawShaderMaterial({
      ...shader,
      ...blending,
      glslVersion: GLSL3,
      uniforms: this.uniforms,
      side: side === "front" ? FrontSide : side === "back" ? BackSide : DoubleSide,
      depthTest: usesDepth,
      depthWrite: usesDepth,
      colorWrite: mode !== "depth",
    });
  }

  /** Draws only inside `scissor`. The viewport stays the whole target's unless one is given, so pixels do not depend on the scissor. */
  setTarget(
    target: WebGLRenderTarget,
    scissor: Rectangle,
    viewport: Rectangle = [0, 0, target.width, target.height],
  ): void {
    this.readback.finishPending();
    target.viewport.set(...viewport);
    target.scissor.set(...scissor);
    target.scissorTest = true;
    this.renderer.setRenderTarget(target);
  }

  clear(colour: boolean, depth: boolean): void {
    this.renderer.clear(colour, depth, false);
  }

  /** Has WebGL compile a shader that will be needed, and does not wait for it. */
  precompile(shader: Shader): void {
    if (this.precompiled.has(shader)) return;
    this.precompiled.add(shader);
    this.renderer.compile(
      Object.assign(this.mesh, { geometry: FULL_SCREEN_TRIANGLE, material: this.materialOf(shader) }),
      this.camera,
    );
    this.gl.flush();
  }

  draw(geometry: BufferGeometry, shader: Shader): void {
    const material = this.materialOf(shader);
    material.uniformsNeedUpdate = true;
    this.renderer.render(Object.assign(this.mesh, { geometry, material }), this.camera);
    this.gl.flush();
  }

  /** Runs a shader once on each pixel of the rectangles. */
  drawFullScreen(target: WebGLRenderTarget, rectangles: readonly Rectangle[], shader: Shader): void {
    for (const rectangle of rectangles) {
      this.setTarget(target, rectangle);
      this.draw(FULL_SCREEN_TRIANGLE, shader);
    }
  }

  /** Reads the rectangles in turn, and gives `consume` each run of RGBA values with the number of its first pixel. */
  readPixels<Run extends Uint8Array | Uint32Array | Float32Array>(
    target: WebGLRenderTarget,
    rectangles: readonly Rectangle[],
    Type: new (length: number) => Run,
    consume: (run: Run, first: number) => void,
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
        consume(strip.subarray(0, 4 * width * rows) as Run, first);
        first += width * rows;
      }
    const fault = glErrorOf(gl);
    if (fault) throw fault;
  }

  /** Writes values, whose rows are `rowTexels` apart, into a rectangle of one of a target's textures. */
  upload(
    target: WebGLRenderTarget,
    texture: Texture,
    [left, top, width, height]: Rectangle,
    values: Uint32Array | Float32Array,
    rowTexels: number,
  ): void {
    this.readback.finishPending();
    this.renderer.initRenderTarget(target);
    if (width * height === 0) return;
    const region = new Box2(new Vector2(), new Vector2(width, height));
    this.renderer.copyTextureToTexture(
      new DataTexture(values, rowTexels, height),
      texture,
      region,
      new Vector2(left, top),
    );
  }

  /**
   * The rectangles' RGB or RGBA bytes as they are now. The target may be drawn in again before they arrive. Without
   * alpha, it fails if any pixel was not drawn.
   */
  async readBytes(
    target: WebGLRenderTarget,
    rectangles: readonly Rectangle[],
    withAlpha: boolean,
  ): Promise<Uint8Array> {
    this.renderer.setRenderTarget(target);
    this.gl.readBuffer(this.gl.COLOR_ATTACHMENT0);
    const rgba = await this.readback.read(rectangles);
    return withAlpha ? rgba : stripAlpha(rgba);
  }
}
