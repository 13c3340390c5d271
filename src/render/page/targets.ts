import {
  DepthTexture,
  FloatType,
  LessEqualCompare,
  LinearFilter,
  NearestFilter,
  RedFormat,
  type RenderTargetOptions,
  RGBAIntegerFormat,
  UnsignedIntType,
  WebGLRenderTarget,
} from "three";
import type { Rectangle } from "../request.ts";

const WORDS = { format: RGBAIntegerFormat, type: UnsignedIntType, internalFormat: "RGBA32UI" } as const;
const COMPARED = { compareFunction: LessEqualCompare, minFilter: LinearFilter, magFilter: LinearFilter };

const FORMATS = {
  bytes: () => ({ depthBuffer: false }),
  words: () => ({ ...WORDS, depthBuffer: false }),
  wordsWithDepth: () => WORDS,
  floats: () => ({ type: FloatType, depthBuffer: false }),
  depths: (width, height) => ({ format: RedFormat, depthTexture: new DepthTexture(width, height, FloatType) }),
  shadowDepths: (width, height) => ({
    format: RedFormat,
    depthTexture: Object.assign(new DepthTexture(width, height, FloatType), COMPARED),
  }),
} satisfies Record<string, (width: number, height: number) => RenderTargetOptions>;

interface Entry {
  readonly key: string;
  readonly target: WebGLRenderTarget;
  used: boolean;
  /** Describes the contents of a target that is cached between frames. */
  content?: string;
}

/** Render targets by name. One that a request does not ask for is freed. */
export class RenderTargets {
  private readonly entries = new Map<string, Entry>();

  get(name: string, format: keyof typeof FORMATS, width: number, height: number, count = 1): WebGLRenderTarget {
    const key = [format, width, height, count].join();
    let entry = this.entries.get(name);
    if (entry?.key !== key) {
      entry?.target.dispose();
      const options = { minFilter: NearestFilter, magFilter: NearestFilter, count, ...FORMATS[format](width, height) };
      entry = { key, target: new WebGLRenderTarget(width, height, options), used: true };
      this.entries.set(name, entry);
    }
    entry.used = true;
    return entry.target;
  }

  /** Calls `draw` unless the target of that name already holds what `inputs` would give. */
  refresh(name: string, inputs: unknown, draw: () => void): void {
    const entry = this.entries.get(name) as Entry;
    const content = JSON.stringify(inputs);
    if (entry.content !== content) draw();
    entry.content = content;
  }

  /** Frees the targets that the last request did not use. With `keepOnlyCached`, it frees all that cache nothing. */
  freeUnused(keepOnlyCached: boolean): void {
    for (const [name, entry] of this.entries) {
      if (!entry.used || (keepOnlyCached && entry.content === undefined)) {
        entry.target.dispose();
        this.entries.delete(name);
      }
      entry.used = false;
    }
  }
}

/** The bounding rectangle of those given, padded by `apron` pixels and then multiplied by `scale`. */
export function boundsOf(rectangles: readonly Rectangle[], scale: number, apron = 0): Rectangle {
  const left = Math.max(0, Math.min(...rectangles.map(([x]) => x)) - apron);
  const top = Math.max(0, Math.min(...rectangles.map(([, y]) => y)) - apron);
  const right = Math.max(...rectangles.map(([x, , width]) => x + width)) + apron;
  const bottom = Math.max(...rectangles.map(([, y, , height]) => y + height)) + apron;
  return [left * scale, top * scale, (right - left) * scale, (bottom - top) * scale];
}
