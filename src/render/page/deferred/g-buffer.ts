import { Vector2, type WebGLRenderTarget } from "three";
import { EVERY_SAMPLE, type Instant, type Rectangle } from "../../request.ts";
import type { CrowdPass, FrameInputs } from "../crowd/crowd-pass.ts";
import type { SceneDrawer } from "../scene-drawer.ts";
import { modelMatrixOf, type PlacedPrimitive } from "../set-primitives.ts";
import { setVariantOf } from "../shaders/set.ts";
import { VERTEX_WORDS } from "../skinning/skinner.ts";
import { boundsOf } from "../targets.ts";
import { alphaTestUniforms, toClip, viewUniforms } from "../uniforms.ts";
import {
  INTERLEAVE,
  INTERLEAVE_UNIFORMS,
  impostorGBufferShader,
  LATER_MODEL_UNIFORMS,
  LATER_UNIFORMS,
  personGBufferShader,
  setGBufferShader,
} from "./shaders/g-buffer.ts";

export const samplePosition = (sample: number): Vector2 => new Vector2(sample % 2, sample >> 1);

interface GBufferDraw {
  readonly instant: Instant;
  readonly samplesAcross: number;
  /** In pixels. */
  readonly bounds: Rectangle;
  /** These select the crowd's rows and the set's primitives. */
  readonly sample: number;
  readonly primitives: readonly PlacedPrimitive[];
  /** When this is given, motion vectors are recorded. */
  readonly later?: Instant;
}

/** Clears the current target, and draws the crowd and the set into it. */
function drawGBuffer(drawer: SceneDrawer, inputs: FrameInputs, crowd: CrowdPass, given: GBufferDraw): void {
  const { instant, sample, primitives, later, samplesAcross, bounds } = given;
  const { device } = drawer;
  const { origin } = inputs.request.setup;
  const mode = { split: sample !== EVERY_SAMPLE, moving: later !== undefined };
  device.clear(true, true);
  device.setUniforms(
    ...viewUniforms(instant.view),
    LATER_UNIFORMS.of({ toLaterClip: toClip((later ?? instant).view) }),
  );
  if (crowd.samples.includes(sample))
    drawer.drawCrowd(crowd, { view: instant.view, samplesAcross, bounds }, sample, {
      vertexWords: mode.moving ? VERTEX_WORDS.moving : VERTEX_WORDS.withMatteId,
      impostorShader: impostorGBufferShader(mode),
      meshShaderOf: (variant) => personGBufferShader({ ...variant, ...mode }),
    });
  for (const primitive of primitives) {
    device.setUniforms(LATER_MODEL_UNIFORMS.of({ laterModel: modelMatrixOf(primitive, origin, later) }));
    drawer.drawPrimitive(
      primitive,
      origin,
      instant,
      setGBufferShader({ ...setVariantOf(primitive.material), ...mode, shown: primitive.shown }),
    );
  }
}

const visiblePrimitives = ({ set }: SceneDrawer): PlacedPrimitive[] => set.placed.filter(({ shown }) => shown !== "no");

/**
 * Fills the G-buffer for those pixels. Anything that blurs strongly is drawn once for each of a pixel's samples, at one
 * sample to a pixel, and then interleaved. The slice's own view is left in the uniforms.
 */
export function drawSliceGBuffer(
  drawer: SceneDrawer,
  inputs: FrameInputs,
  crowd: CrowdPass,
  number: number,
  gBuffer: WebGLRenderTarget,
  pixels: Rectangle,
): void {
  const { device, targets } = drawer;
  const { slices, samplesAcross, cameraBlurs } = inputs.request.setup;
  const slice = slices[number];
  const area = boundsOf([pixels], samplesAcross);
  const blurs = ({ mover }: PlacedPrimitive): boolean =>
    slice.samples.length > 0 && (cameraBlurs || mover !== undefined);
  device.setUniforms(alphaTestUniforms(samplesAcross, number, slices.length));
  device.setTarget(gBuffer, area);
  drawGBuffer(drawer, inputs, crowd, {
    instant: slice,
    samplesAcross,
    bounds: pixels,
    sample: EVERY_SAMPLE,
    primitives: visiblePrimitives(drawer).filter((primitive) => !blurs(primitive)),
  });

  const primitives = visiblePrimitives(drawer).filter(blurs);
  for (const [sample, { view, movers }] of slice.samples.entries()) {
    if (primitives.length === 0 && !crowd.samples.includes(sample)) continue;
    const split = targets.get("split", "wordsWithDepth", view.width, view.height);
    const [across, down] = samplePosition(sample).subScalar(0.5).divideScalar(2);
    const centre = [view.centre[0] - across, view.centre[1] - down] as const;
    device.setUniforms(alphaTestUniforms(samplesAcross, number, slices.length, sample));
    device.setTarget(split, pixels);
    drawGBuffer(drawer, inputs, crowd, {
      instant: { view: { ...view, centre }, movers },
      samplesAcross: 1,
      bounds: pixels,
      sample,
      primitives,
    });
    device.setUniforms(
      INTERLEAVE_UNIFORMS.of({
        splitGBuffer: split.texture,
        sampleNumber: samplePosition(sample),
        nearMetres: slice.view.nearMetres,
      }),
    );
    device.drawFullScreen(gBuffer, [area], INTERLEAVE);
  }
  device.setUniforms(...viewUniforms(slice.view));
}

/** Draws one sample through the middle of each pixel, at the frame's time, into the corner of the target. */
export function drawMidFrameGBuffer(
  drawer: SceneDrawer,
  inputs: FrameInputs,
  crowd: CrowdPass,
  gBuffer: WebGLRenderTarget,
): void {
  const { rectangles, setup } = inputs.request;
  const { midFrame, later } = setup;
  drawer.device.setUniforms(alphaTestUniforms(1, 0, 1));
  drawer.device.setTarget(gBuffer, boundsOf(rectangles, 1), [0, 0, midFrame.view.width, midFrame.view.height]);
  drawGBuffer(drawer, inputs, crowd, {
    instant: midFrame,
    samplesAcross: 1,
    bounds: boundsOf(rectangles, 1),
    sample: EVERY_SAMPLE,
    primitives: visiblePrimitives(drawer),
    later,
  });
}
