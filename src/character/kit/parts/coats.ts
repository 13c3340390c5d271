// Every coat is cut from the data's sweater, made roomier.
import { lerp, smoothstep, upTo } from "../../../core/math/scalar.ts";
import { boneAt } from "../modelling/mannequin.ts";
import { banded, type Pair, type Shape, xyz } from "../modelling/shape.ts";
import { onRing, tube } from "../modelling/solids.ts";
import {
  above,
  alongArm,
  buttonsOn,
  collarOn,
  inflated,
  ironed,
  neckline,
  patchOn,
  sewnOn,
  skirtFrom,
} from "../modelling/tailoring.ts";
import { nearestOn } from "../modelling/ties.ts";
import { type Design, type Designs, fabric, hard, soft } from "./design.ts";
import { topOf } from "./fitted.ts";
import { hoodOn, lengthened, SWEATER, sleeveless } from "./tops.ts";

const FALLING_COLLAR: readonly Pair[] = [
  [0.003, -0.008],
  [0, 0.018],
  [0.002, 0.036],
  [0.011, 0.038],
  [0.026, 0.016],
  [0.046, -0.016],
];
const STANDING_COLLAR: readonly Pair[] = [
  [0.008, -0.01],
  [0.012, 0.012],
  [0.012, 0.032],
  [0.005, 0.04],
  [-0.002, 0.03],
  [-0.003, -0.004],
];

const hips = (): number => boneAt("upperleg01.L").y;

/** Less is added at the cuffs and the neck, where it would gape. */
async function roomy(metres: number): Promise<Shape> {
  const neck = boneAt("neck01");
  return inflated(ironed(lengthened(await topOf(SWEATER)), 6), (at) => {
    const cuff = Math.abs(at.x) > 0.28 ? smoothstep(0.3, 0.48, alongArm(at).along) : 0;
    return metres * lerp(1, 0.35, Math.max(cuff, smoothstep(0.17, 0.07, at.distanceTo(neck))));
  });
}

function withSkirts(body: Shape, belowHips: number, flare: number): Shape {
  const upper = above(body, hips() + 0.13);
  return [
    ...upper,
    ...skirtFrom(upper, "skirt", { hem: hips() - belowHips, ease: 0.03, flare, folds: 0.012 * belowHips }),
  ];
}

function fastening(coat: Shape, panel: string, width: number, hem: number, aside = 0): Shape {
  const top = neckline(coat)(0).y - 0.004;
  return patchOn(
    coat,
    panel,
    (u, v) => [aside * smoothstep(0, 0.15, v) + (u - 0.5) * width, lerp(top, hem + 0.006, v)],
    0.003,
    Math.ceil((top - hem) / 0.03),
  );
}

const flaps = (coat: Shape, y: number, height: number, slope: number): Shape =>
  [-1, 1].flatMap((side) =>
    patchOn(coat, "extra", (u, v) => [side * lerp(0.075, 0.165, u), y + height * v - slope * u], 0.005, 2),
  );

const panelsOf = (texture: string) => ({
  main: fabric(texture),
  skirt: fabric("swatch/folds", { takesDecals: false }),
  extra: soft("folds", "own", { twoSided: true }),
  button: hard("plastic", "#26221f"),
  zip: hard("steel", "#4a4a4c"),
});

async function longCoat(belted: boolean): Promise<Design> {
  const below = belted ? 0.36 : 0.3;
  const coat = withSkirts(await roomy(0.011), below, belted ? 0.08 : 0.035);
  const buttons = upTo(4).flatMap((row) =>
    (belted ? [-0.045, 0.045] : [0]).map((x): Pair => [x, hips() + 0.39 - 0.105 * row]),
  );
  const waist = upTo(20).map((step) => {
    const [x, z] = onRing(step / 20);
    const { at, normal } = nearestOn(coat, xyz(0.17 * x, hips() + 0.13, 0.02 + 0.14 * z));
    return at.addScaledVector(normal, 0.003).setY(hips() + 0.13);
  });
  const belt = belted
    ? tube("extra", waist, {
        radii: () => [0.02, 0.004],
        facing: (at) => at.clone().setY(0),
        roundness: 0.4,
        steps: 32,
        closed: true,
      })
    : [];
  const trimmings = [
    ...fastening(coat, "extra", belted ? 0.012 : 0.04, hips() - below, belted ? -0.065 : 0),
    ...buttonsOn(coat, "button", buttons, 0.009, 0.004),
    ...flaps(coat, hips() + 0.02, 0.035, 0.012),
    ...belt,
  ];
  return {
    shape: [...coat, ...collarOn(coat, "extra", FALLING_COLLAR, 0.1), ...sewnOn(coat, trimmings)],
    panels: panelsOf(`cloth/${SWEATER}`),
  };
}

async function parka(): Promise<Design> {
  const coat = withSkirts(await roomy(0.016), 0.17, 0.02);
  const trimmings = [
    ...fastening(coat, "extra", 0.045, hips() - 0.17),
    ...flaps(coat, hips() - 0.07, 0.13, 0),
    ...flaps(coat, hips() + 0.062, 0.035, 0),
  ];
  return {
    shape: [...coat, ...hoodOn(coat, "extra"), ...sewnOn(coat, trimmings)],
    panels: panelsOf(`cloth/${SWEATER}`),
  };
}

async function quilted(sleeves: boolean): Promise<Design> {
  const padded = await roomy(sleeves ? 0.021 : 0.015);
  const coat = withSkirts(sleeves ? padded : sleeveless(padded, 0), 0.045, -0.1);
  return {
    shape: [
      ...coat,
      ...collarOn(coat, "extra", STANDING_COLLAR),
      ...sewnOn(coat, fastening(coat, "zip", 0.009, hips() - 0.045)),
    ],
    panels: {
      ...panelsOf(`quilt/${SWEATER}`),
      skirt: fabric("swatch/quilt"),
      extra: soft("nylon", "own", { twoSided: true }),
    },
  };
}

async function hiVis(): Promise<Design> {
  const vest = sleeveless(await roomy(0.007), 0.09);
  const hoops = [0.1, 0.21].reduce(
    (shape, y) =>
      banded(
        banded(shape, "band", (at) => at.y - hips() - y),
        "main",
        (at) => at.y - hips() - y - 0.045,
      ),
    vest,
  );
  const main = fabric(`cloth/${SWEATER}`, { patterned: false });
  return { shape: hoops, color: "#d3e02c", panels: { main, band: { ...main, dye: "#b9bcbe" } } };
}

export const COATS: Designs = {
  overcoat: () => longCoat(false),
  raincoat: () => longCoat(true),
  puffer: () => quilted(true),
  gilet: () => quilted(false),
  "hi-vis": hiVis,
  parka,
};
