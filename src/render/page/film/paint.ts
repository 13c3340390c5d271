// The film painter draws what each sample sees, slice by slice, then lights it and sums the light in floats.
import { Vector2, Vector3, type WebGLRenderTarget } from "three";
import { upTo } from "../../../core/math/scalar.ts";
import { EVERY_SAMPLE, type Instant, type Painted, type Slice } from "../../request.ts";
import { type Company, CrowdPass } from "../crowd/crowd-pass.ts";
import { areaOf } from "../easel.ts";
import { modelOf } from "../set-props.ts";
import { setVariantOf } from "../shaders/set.ts";
import { boundsOf } from "../targets.ts";
import { coverageValues, toClip, toRay, viewValues } from "../uniforms.ts";
import type { Workshop } from "../workshop.ts";
import { lightingOptions, lightingValues, strataOf } from "./lights.ts";
import { Mattes } from "./mattes.ts";
import { Planes } from "./planes.ts";
import { developShader, MATTES, SMOOTH } from "./shaders/finishing.ts";
import { lightingShader } from "./shaders/lighting.ts";
import { personSamples, setSamples } from "./shaders/samples.ts";
import { drawShadows } from "./shadow-maps.ts";
import { drawShelter } from "./shelter.ts";

const cornerOf = (sample: number): Vector2 => new Vector2(sample % 2, sample >> 1);

/** Draws into whatever is aimed at. With `later`, motion is recorded. It leaves the slice's own view set. */
function drawSamples(workshop: Workshop, company: Company, crowd: CrowdPass, slice: Slice, later?: Instant): void {
  const { easel, set } = workshop;
  const { origin, cameraBlurs } = company.request.setting;
  easel.clear(true, true);
  for (const sample of [...slice.samples.keys(), EVERY_SAMPLE]) {
    const instant = slice.samples[sample] ?? slice;
    const manner = { split: sample !== EVERY_SAMPLE, moving: later !== undefined };
    easel.set({ ...viewValues(instant.view), ownSample: cornerOf(sample), toLaterClip: toClip((later ?? slice).view) });
    if (crowd.samples.includes(sample))
      workshop.drawCrowd(company, crowd, instant.view, sample, { marks: true, later: manner.moving }, (tier) =>
        personSamples({ ...tier, ...manner }),
      );
    for (const prop of set.placed) {
      const blurs = slice.samples.length > 0 && (cameraBlurs || prop.mover !== undefined);
      if (prop.shown === "no" || blurs !== manner.split) continue;
      easel.set({ laterModel: modelOf(prop, origin, later) });
      workshop.drawProp(
        prop,
        origin,
        instant,
        setSamples({ ...setVariantOf(prop.material), ...manner, shown: prop.shown }),
      );
    }
  }
}

export function paintFilm(workshop: Workshop, company: Company): Painted {
  const { easel, targets } = workshop;
  const { setting, rectangles } = company.request;
  const { slices, still, samplesAcross, occlusion, output } = setting;
  const [{ width, height }, options] = [still.view, lightingOptions(setting)];
  const samples = targets.get("samples", "deepWords", width * samplesAcross, height * samplesAcross);
  const sum = targets.get("sum", "floats", width, height, options.extras ? 3 : options.defocus ? 2 : 1);
  const ofPixels = (name: string, kind: "bytes" | "words" | "floats"): WebGLRenderTarget =>
    targets.get(name, kind, width, height);
  const mattes = setting.display ? undefined : new Mattes(areaOf(rectangles));
  easel.set({ ...lightingValues(setting), samples: samples.texture, sum: sum.texture, shades: sum.textures[1] });
  const shelterOf = setting.shelter && drawShelter(workshop, setting, setting.shelter);
  const posed: (CrowdPass | undefined)[] = [];
  const crowdOf = (slice: number): CrowdPass => {
    posed[slice] ??= new CrowdPass(company, slice);
    return posed[slice];
  };

  const apron = setting.defocus?.mostPixels ?? 0;
  const lit = apron > 0 ? [boundsOf(rectangles, 1, apron)] : rectangles;
  easel.aim(sum, boundsOf(lit, 1));
  easel.clear(true, false);
  for (const [number, slice] of slices.entries()) {
    drawShadows(workshop, setting, options, number, crowdOf);
    easel.set(coverageValues(samplesAcross, number, slices.length));
    easel.aim(samples, boundsOf(lit, samplesAcross, occlusion.mostPixels));
    drawSamples(workshop, company, crowdOf(number), slice);
    posed[number] = undefined;
    for (const sample of upTo(samplesAcross ** 2)) {
      const [{ view }, index] = [slice.samples[sample] ?? slice, number * samplesAcross ** 2 + sample];
      easel.set({
        ...shelterOf?.(index + Math.floor(index / 16)),
        sampleNumber: cornerOf(sample),
        sampleOffset: cornerOf(sample).subScalar((samplesAcross - 1) / 2),
        strata: strataOf(index, slices.length * samplesAcross ** 2),
        toOwnRay: toRay(view),
        ownEye: new Vector3(...view.position),
      });
      easel.fill(sum, lit, lightingShader(options));
    }
    if (!mattes) continue;
    easel.fill(ofPixels("mattes", "words"), rectangles, MATTES);
    easel.read(ofPixels("mattes", "words"), rectangles, Uint32Array, (run, first) => mattes.add(run, first));
  }
  const colour = options.defocus ? ofPixels("measures", "floats") : sum;
  if (options.defocus) easel.fill(colour, rectangles, SMOOTH);
  if (!mattes) {
    easel.set({ sum: colour.texture });
    easel.fill(ofPixels("picture", "bytes"), rectangles, developShader(output.transparent));
    return { bytes: easel.readBytes(ofPixels("picture", "bytes"), rectangles, output.transparent) };
  }

  const planes = new Planes(easel, company.request);
  planes.readSums(colour, sum);
  easel.set(coverageValues(1, 0, 1));
  easel.aim(samples, boundsOf(rectangles, 1), [0, 0, width, height]);
  drawSamples(workshop, company, crowdOf(slices.length), { ...still, samples: [] }, setting.later);
  planes.readMeasures(ofPixels("measures", "floats"));
  return { planes: planes.planes, coverage: mattes.coverage([...company.parts.keys()], 1 / (4 * slices.length)) };
}
