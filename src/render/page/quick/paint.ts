// The quick painter lights each surface as it is drawn, into bytes. It serves draft and preview by sun and sky.
import { Vector4 } from "three";
import { upTo } from "../../../core/math/scalar.ts";
import { EVERY_SAMPLE, MOST_CASCADES, type Painted, type Shadows } from "../../request.ts";
import { type Company, CrowdPass } from "../crowd/crowd-pass.ts";
import type { Values } from "../easel.ts";
import { setVariantOf } from "../shaders/set.ts";
import { boundsOf } from "../targets.ts";
import { coverageValues, viewValues } from "../uniforms.ts";
import { mapsOf, type Workshop } from "../workshop.ts";
import { resolveShader } from "./resolve.ts";
import { personShader, setShader } from "./surfaces.ts";

function cascadeValues({ cascades, texels }: Shadows): Values {
  const filled = upTo(MOST_CASCADES.quick).map((i) => cascades[Math.min(i, cascades.length - 1)]);
  return {
    cascadeEnds: new Vector4(...filled.map((cascade) => cascade?.farMetres ?? 0)),
    cascades: filled.map((cascade) => {
      if (!cascade) return new Vector4(0, 0, 0, 0);
      const { left, bottom, metres, cell } = cascade;
      return new Vector4(
        0.5 / metres,
        (cell[0] / texels - left / metres) / 2,
        (cell[1] / texels - bottom / metres) / 2,
        metres / texels,
      );
    }),
    shadowTexel: 0.5 / texels,
  };
}

export function paintQuickly(workshop: Workshop, company: Company): Painted {
  const { easel, targets, set } = workshop;
  const { setting, rectangles } = company.request;
  const { still, origin, shadows, samplesAcross } = setting;
  const { width, height } = still.view;
  const atlas = targets.get("shadows", "comparedDepths", ...shadows.atlas);
  const samples = targets.get("samples", "deepBytes", width * samplesAcross, height * samplesAcross);
  const picture = targets.get("picture", "bytes", width, height);
  const [crowd, sun] = [new CrowdPass(company, 0), mapsOf(setting)];
  easel.set({
    ...cascadeValues(shadows),
    ...coverageValues(samplesAcross, 0, 1),
    shadowMap: atlas.depthTexture,
    samples: samples.texture,
  });

  // With no cascades the map is still read, so it must exist and be clear. So must the cell beside the last.
  easel.aim(atlas, sun.length > 0 ? [0, 0, atlas.width, Math.ceil(sun.length / 2) * shadows.texels] : [0, 0, 2, 2]);
  easel.clear(false, true);
  workshop.drawMaps(atlas, sun, false, (map) => {
    workshop.castCrowd(crowd, map);
    workshop.castSet(origin, still);
  });

  easel.set(viewValues(still.view));
  easel.aim(samples, boundsOf(rectangles, samplesAcross));
  easel.clear(true, true);
  workshop.drawCrowd(company, crowd, still.view, EVERY_SAMPLE, {}, personShader);
  for (const prop of set.placed)
    if (prop.shown === "lit") workshop.drawProp(prop, origin, still, setShader(setVariantOf(prop.material)));
  easel.fill(picture, rectangles, resolveShader(samplesAcross));
  return { bytes: easel.readBytes(picture, rectangles, false) };
}
