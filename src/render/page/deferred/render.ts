// A frame's passes. For each slice of the shutter the rasterisers record what each sample sees, and one pass lights it.

import { Vector3, Vector4, type WebGLRenderTarget } from "three";
import { upTo } from "../../../core/math/scalar.ts";
import {
  type DrawRequest,
  FIRST_FAR_LEVEL,
  FULL_SAMPLE_MASK,
  INSTANCE,
  occlusionFilterPixels,
  type Rectangle,
  type RenderedPixels,
} from "../../request.ts";
import { CrowdPass, type FrameInputs } from "../crowd/crowd-pass.ts";
import { decodeDrawGroup, encodeDrawGroup } from "../crowd/draw-groups.ts";
import type { PersonCache } from "../crowd/person-cache.ts";
import type { Device } from "../device.ts";
import { SoftwareShadowMaps } from "../far/software-shadow-maps.ts";
import { areaOf } from "../readback.ts";
import type { SceneDrawer } from "../scene-drawer.ts";
import { withSampleMask } from "../shaders/skinning.ts";
import type { Uniforms } from "../shaders/uniform-block.ts";
import { shadowViewsOf } from "../shadow-views.ts";
import { boundsOf } from "../targets.ts";
import { toRay } from "../uniforms.ts";
import { ChannelReader } from "./channels.ts";
import { drawMidFrameGBuffer, drawSliceGBuffer, samplePosition } from "./g-buffer.ts";
import { lightingOptions, lightingUniforms, strataOf } from "./lights.ts";
import { MatteAccumulator } from "./mattes.ts";
import { drawOcclusionCells } from "./occlusion-cells.ts";
import { FAR_UNIFORMS, SAMPLED_UNIFORMS } from "./shaders/fragments.ts";
import { G_BUFFER_UNIFORMS, personGBufferShader } from "./shaders/g-buffer.ts";
import { type LightingOptions, lightingShader, SAMPLE_UNIFORMS } from "./shaders/lighting.ts";
import { DEFOCUS_FILTER, DEFOCUS_FILTER_UNIFORMS, displayShader, MATTES, SUM_UNIFORMS } from "./shaders/post.ts";
import { RANDOM_UNIFORMS } from "./shaders/random.ts";
import { drawShadows } from "./shadow-maps.ts";
import { drawSkyOcclusion } from "./sky-occlusion.ts";

/** Some tiles, and the options with which the lighting pass reads only what they can hold. */
interface Region {
  readonly within: readonly Rectangle[];
  readonly options: LightingOptions;
}

function regionsOf({ setup, tileClasses }: DrawRequest, options: LightingOptions): Region[] {
  const showsSet = setup.set.some(({ shown }) => shown !== "no");
  return Object.entries(tileClasses)
    .filter(([, within]) => within.length > 0)
    .map(([tileClass, within]) => {
      const isEmpty = tileClass === "empty";
      const isSampled = showsSet || tileClass === "near" || (!isEmpty && !options.far);
      return {
        within,
        options: { ...options, sampled: isSampled ? options.sampled : 0, far: options.far && !isEmpty },
      };
    });
}

const cornersOf = ([left, top, width, height]: Rectangle): Vector4 =>
  new Vector4(left, top, left + width, top + height);

/** The targets and state of one frame's passes. */
class DeferredFrame {
  private readonly options: LightingOptions;
  private readonly gBuffer: WebGLRenderTarget;
  /**
   * Its attachments sum colour; then shadow, occlusion and sharpness; and then albedo. Where one draw finishes a pixel, it
   * holds the display's bytes instead.
   */
  private readonly accumulation: WebGLRenderTarget;
  private readonly regions: readonly Region[];
  /** The pixels that are lit: those asked for, and an apron for the defocus filter to read. */
  private readonly lit: readonly Rectangle[];
  /** Each slice's crowd is kept from its first use, perhaps by an earlier slice's shadows, until it has been drawn. */
  private readonly crowds: (CrowdPass | undefined)[] = [];
  private skyOcclusionUniformsAt: ((sample: number) => Uniforms) | undefined;

  constructor(
    private readonly drawer: SceneDrawer,
    private readonly inputs: FrameInputs,
  ) {
    const { targets } = drawer;
    const { setup, rectangles } = inputs.request;
    const { width, height } = setup.midFrame.view;
    const { samplesAcross } = setup;
    this.options = lightingOptions(setup, inputs.screenBounds !== undefined);
    const attachments = this.options.lightingChannels ? 3 : this.options.defocus ? 2 : 1;
    this.gBuffer = targets.get("gBuffer", "wordsWithDepth", width * samplesAcross, height * samplesAcross);
    this.accumulation = targets.get(
      "accumulation",
      this.options.displays ? "bytes" : "floats",
      width,
      height,
      attachments,
    );
    const apron = setup.defocus?.mostPixels ?? 0;
    this.lit = apron > 0 ? [boundsOf(rectangles, 1, apron)] : rectangles;
    this.regions = this.options.soft
      ? [{ within: this.lit, options: this.options }]
      : regionsOf(inputs.request, this.options);
  }

  /** A target with one texel for each pixel of the picture. */
  private pictureTarget(name: string, format: "bytes" | "words" | "floats"): WebGLRenderTarget {
    const { width, height } = this.inputs.request.setup.midFrame.view;
    return this.drawer.targets.get(name, format, width, height);
  }

  private crowdOf(slice: number): CrowdPass {
    this.crowds[slice] ??= new CrowdPass(this.inputs, slice);
    return this.crowds[slice];
  }

  /** Sets what all slices share, and clears the sums. */
  begin(): void {
    const { drawer, gBuffer, accumulation } = this;
    const { device } = drawer;
    const { setup } = this.inputs.request;
    device.setUniforms(
      ...lightingUniforms(setup),
      G_BUFFER_UNIFORMS.of({ gBuffer: gBuffer.texture, samplesAcross: setup.samplesAcross }),
    );
    this.skyOcclusionUniformsAt = setup.skyOcclusion && drawSkyOcclusion(drawer, setup, setup.skyOcclusion);
    if (this.options.displays) return;
    device.setTarget(accumulation, boundsOf(this.lit, 1));
    device.clear(true, false);
  }

  /** The pixels that the lighting of those rectangles reads. */
  private withApron(rectangles: readonly Rectangle[]): Rectangle {
    const { setup } = this.inputs.request;
    return boundsOf(rectangles, 1, setup.occlusion.mostPixels + occlusionFilterPixels(setup));
  }

  /** Records the far people with our rasteriser. Returns the sun's maps, which it has begun with their shadows. */
  private drawFarPeople(crowd: CrowdPass): SoftwareShadowMaps {
    const { device, kernels, far } = this.drawer;
    const cascades = shadowViewsOf(crowd.setup).slice(0, crowd.setup.shadows.cascades.length);
    const maps = new SoftwareShadowMaps(kernels, crowd, cascades);
    const target = this.pictureTarget("farFragments", "words");
    const covered = far.draw(device, crowd, target, this.withApron(this.lit), maps);
    device.setUniforms(FAR_UNIFORMS.of({ farFragments: target.texture, farBounds: cornersOf(covered) }));
    return maps;
  }

  /** Draws a slice's shadow maps, and records what its samples see. */
  drawSlice(number: number): void {
    const { drawer, inputs, options } = this;
    const { setup } = inputs.request;
    const softwareShadows = options.far ? this.drawFarPeople(this.crowdOf(number)) : undefined;
    drawShadows(drawer, setup, options, number, (slice) => this.crowdOf(slice), softwareShadows);
    // The G-buffer is read even where nothing is in it, so some of it is always drawn.
    const sampled = this.regions.flatMap((region) => (region.options.sampled > 0 || !options.far ? region.within : []));
    const bounds: Rectangle = sampled.length > 0 ? this.withApron(sampled) : [0, 0, 1, 1];
    drawSliceGBuffer(drawer, inputs, this.crowdOf(number), number, this.gBuffer, bounds);
    drawer.device.setUniforms(SAMPLED_UNIFORMS.of({ sampledBounds: cornersOf(bounds) }));
    this.crowds[number] = undefined;
  }

  /** Lights the slice that has just been recorded. */
  lightSlice(number: number): void {
    if (this.options.soft) this.lightSamples(number);
    else this.lightPixels();
  }

  private lightPixels(): void {
    const { drawer, options } = this;
    if (options.contact) drawOcclusionCells(drawer, this.inputs.request, options, this.skyOcclusionUniformsAt);
    drawer.device.setUniforms(RANDOM_UNIFORMS.of({ strata: strataOf(0, 1) }));
    for (const region of this.regions)
      drawer.device.drawFullScreen(this.accumulation, region.within, lightingShader(region.options));
  }

  private lightSamples(number: number): void {
    const { device } = this.drawer;
    const { slices, samplesAcross } = this.inputs.request.setup;
    const slice = slices[number];
    const count = slices.length * samplesAcross ** 2;
    for (const sample of upTo(samplesAcross ** 2)) {
      const { view } = slice.samples[sample] ?? slice;
      const index = number * samplesAcross ** 2 + sample;
      if (this.skyOcclusionUniformsAt) device.setUniforms(this.skyOcclusionUniformsAt(index + Math.floor(index / 16)));
      device.setUniforms(
        RANDOM_UNIFORMS.of({ strata: strataOf(index, count) }),
        SAMPLE_UNIFORMS.of({
          sampleNumber: samplePosition(sample),
          sampleWeight: 1 / count,
          toSampleRay: toRay(view),
          sampleEye: new Vector3(...view.position),
        }),
      );
      device.drawFullScreen(this.accumulation, this.lit, lightingShader(this.options));
    }
  }

  /** Adds the IDs of the slice that is in the G-buffer to the mattes. */
  readMattes(mattes: MatteAccumulator): void {
    const { device } = this.drawer;
    const { rectangles } = this.inputs.request;
    const target = this.pictureTarget("mattes", "words");
    device.drawFullScreen(target, rectangles, MATTES);
    device.readPixels(target, rectangles, Uint32Array, (run, first) => mattes.add(run, first));
  }

  /** Returns the target that holds the finished linear colour. */
  resolveColour(): WebGLRenderTarget {
    if (!this.options.defocus) return this.accumulation;
    const filtered = this.pictureTarget("floatPicture", "floats");
    const [accumulation, shadeChannels] = this.accumulation.textures;
    this.drawer.device.setUniforms(SUM_UNIFORMS.of({ accumulation }), DEFOCUS_FILTER_UNIFORMS.of({ shadeChannels }));
    this.drawer.device.drawFullScreen(filtered, this.inputs.request.rectangles, DEFOCUS_FILTER);
    return filtered;
  }

  readDisplayBytes(colour: WebGLRenderTarget): Promise<Uint8Array> {
    const { device } = this.drawer;
    const { setup, rectangles } = this.inputs.request;
    if (this.options.displays) return device.readBytes(colour, rectangles, setup.output.transparent);
    const picture = this.pictureTarget("picture", "bytes");
    device.setUniforms(SUM_UNIFORMS.of({ accumulation: colour.texture }));
    device.drawFullScreen(picture, rectangles, displayShader(setup.output.transparent));
    return device.readBytes(picture, rectangles, setup.output.transparent);
  }

  /** Reads the sums, and then draws a last pass for the channels that must not be averaged, such as depth. */
  readChannels(colour: WebGLRenderTarget): ChannelReader["planes"] {
    const { drawer, inputs } = this;
    const reader = new ChannelReader(drawer.device, inputs.request);
    reader.readAccumulated(colour, this.accumulation);
    drawMidFrameGBuffer(drawer, inputs, this.crowdOf(inputs.request.setup.slices.length), this.gBuffer);
    reader.readGeometryChannels(this.pictureTarget("floatPicture", "floats"));
    return reader.planes;
  }
}

/** Starts compiling the shaders of near people and of the lighting pass, while the far people's meshes are built. */
export function precompileFrame(device: Device, request: DrawRequest, people: PersonCache): void {
  const [{ agents }] = request.passes;
  for (let at = 0; at < agents.length; at += INSTANCE.size) {
    const level = agents[at + INSTANCE.level];
    if (level >= FIRST_FAR_LEVEL) continue;
    for (const piece of people.meshOf(people.get(agents[at + INSTANCE.recipe]), level).pieces) {
      const { variant } = decodeDrawGroup(encodeDrawGroup(piece, level, 0, false));
      const shader = personGBufferShader({ ...variant, split: false, moving: false });
      device.precompile(agents[at + INSTANCE.sampleMask] === FULL_SAMPLE_MASK ? shader : withSampleMask(shader));
    }
  }
  for (const { options } of regionsOf(request, lightingOptions(request.setup, true)))
    device.precompile(lightingShader(options));
}

export async function renderFrame(drawer: SceneDrawer, inputs: FrameInputs): Promise<RenderedPixels> {
  const { setup, rectangles } = inputs.request;
  const frame = new DeferredFrame(drawer, inputs);
  const mattes = setup.display ? undefined : new MatteAccumulator(areaOf(rectangles));
  frame.begin();
  for (const slice of upTo(setup.slices.length)) {
    frame.drawSlice(slice);
    frame.lightSlice(slice);
    if (mattes) frame.readMattes(mattes);
  }
  const colour = frame.resolveColour();
  if (!mattes) return { bytes: await frame.readDisplayBytes(colour) };
  const planes = frame.readChannels(colour);
  return { planes, coverage: mattes.coverage([...inputs.parts.keys()], 1 / (4 * setup.slices.length)) };
}
