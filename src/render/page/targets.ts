import {
  DepthTexture,
  HalfFloatType,
  LessEqualCompare,
  LinearFilter,
  NearestFilter,
  RedFormat,
  WebGLRenderTarget,
} from "three";
import type { Setting } from "../request.ts";

export interface Targets {
  readonly key: string;
  readonly shadows: WebGLRenderTarget;
  readonly samples: WebGLRenderTarget;
  /** Linear light, summed over passes. It takes no memory until it is drawn to. */
  readonly sum: WebGLRenderTarget;
  readonly picture: WebGLRenderTarget;
}

/** The targets for that setting: the old ones if they fit. */
export function targetsFor(
  { view: { width, height }, shadows: { texels }, samplesAcross }: Setting,
  old: Targets | undefined,
): Targets {
  const key = [width, height, texels, samplesAcross].join();
  if (old?.key === key) return old;
  for (const target of old ? [old.shadows, old.samples, old.sum, old.picture] : []) target.dispose();
  const unfiltered = { minFilter: NearestFilter, magFilter: NearestFilter };
  const depthTexture = Object.assign(new DepthTexture(2 * texels, 2 * texels), {
    compareFunction: LessEqualCompare,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
  });
  return {
    key,
    shadows: new WebGLRenderTarget(2 * texels, 2 * texels, { ...unfiltered, format: RedFormat, depthTexture }),
    samples: new WebGLRenderTarget(width * samplesAcross, height * samplesAcross, unfiltered),
    sum: new WebGLRenderTarget(width, height, { ...unfiltered, type: HalfFloatType, depthBuffer: false }),
    picture: new WebGLRenderTarget(width, height, { ...unfiltered, depthBuffer: false }),
  };
}
