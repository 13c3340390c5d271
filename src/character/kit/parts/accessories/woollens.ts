import { lerp, smoothstep, upTo } from "../../../../core/math/scalar.ts";
import { boneAt, formOf } from "../../modelling/mannequin.ts";
import { centreOf, inPanel, type Pair, type Shape, split, xyz } from "../../modelling/shape.ts";
import { onRing, tube } from "../../modelling/solids.ts";
import { alongArm, inflated, seenOn } from "../../modelling/tailoring.ts";
import { tiedTo } from "../../modelling/ties.ts";
import { type Design, type Designs, fabric, soft } from "../design.ts";

import { trunk } from "./trunk.ts";

/** A turn of thick cloth round the neck. */
function coil(up: number, out: number, [tall, thick]: Pair): Shape {
  const neck = boneAt("neck01").add(xyz(0, up, 0.018));
  const ring = upTo(12).map((step) => {
    const [x, z] = onRing(step / 12);
    return xyz((0.06 + out) * x, -0.024 * z + 0.005 * Math.sin(3 * x + up * 90), (0.062 + out) * z).add(neck);
  });
  return tube("main", ring, {
    radii: (v) => [tall, thick * (1 + 0.15 * Math.sin(6 * Math.PI * v))],
    facing: (at) => at.clone().sub(neck).setY(0.025),
    steps: 24,
    closed: true,
  });
}

function scarf(ends: boolean): Design {
  const neck = boneAt("neck01").y;
  const end = (x: number, length: number): Shape =>
    tube(
      "main",
      upTo(6).map((k) =>
        seenOn(trunk(), x * lerp(0.8, 1.15, k / 5), neck - 0.035 - (length * k) / 5).add(xyz(0, 0, 0.012)),
      ),
      {
        radii: (v) => [lerp(0.025, 0.043, smoothstep(0, 0.4, v)), lerp(0.011, 0.005, smoothstep(0, 0.5, v))],
        facing: () => xyz(0, 0, 1),
        roundness: 0.6,
        steps: 14,
      },
    );
  const shape = ends
    ? [...coil(0, 0.013, [0.032, 0.017]), ...end(0.045, 0.36), ...end(-0.047, 0.27)]
    : [...coil(-0.012, 0.024, [0.028, 0.02]), ...coil(0.018, 0.012, [0.026, 0.017])];
  return {
    shape: tiedTo(shape, trunk()),
    onBareSkin: true,
    panels: { main: soft("knit", "own", { patterned: true }) },
  };
}

export const SCARVES: Designs = { scarf: () => scarf(true), snood: () => scarf(false) };

export const GLOVES: Designs = {
  gloves: () => {
    const wrist = alongArm(boneAt("wrist.L")).along;
    const hands = formOf("body").filter((face) => Math.abs(centreOf(face).x) > 0.33);
    const shape = inflated(inPanel(split(hands, (at) => alongArm(at).along - wrist + 0.03)[0], "main"), () => 0.002);
    return {
      shape,
      color: "#26221f",
      panels: { main: fabric("swatch/plain", { patterned: false, takesDecals: false, twoSided: false }) },
    };
  },
};
