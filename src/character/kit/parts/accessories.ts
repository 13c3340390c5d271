// What is worn on the face, round the neck, on the hands and over the shoulder.
import { DoubleSide, Ray, type Vector3 } from "three";
import { lerp, smoothstep, upTo } from "../../../core/math/scalar.ts";
import { once } from "../../../core/memo.ts";
import { JOINT } from "../../../rig/humanoid.ts";
import { boneAt, formOf, shareOf, skinTree } from "../modelling/mannequin.ts";
import {
  centreOf,
  inPanel,
  moved,
  onBothSides,
  type Pair,
  type Shape,
  split,
  withPoints,
  xyz,
} from "../modelling/shape.ts";
import { onSocket, socketOf } from "../modelling/sockets.ts";
import { block, onRing, sheet, tube, wire } from "../modelling/solids.ts";
import { ARM_JOINTS, alongArm, inflated, seenOn } from "../modelling/tailoring.ts";
import { nearestOn, rigid, skinAt, tiedTo } from "../modelling/ties.ts";
import { type Design, type Designs, fabric, hard, soft } from "./design.ts";
import { onSkull, skullCentre } from "./hats.ts";

/** The smooth shape that garments are fitted to, without its arms. */
const trunk = once(() =>
  formOf("tights").filter(({ corners }) => corners.every((point) => shareOf(point, ARM_JOINTS) < 0.6)),
);
const [FORWARDS, UP] = [xyz(0, 0, 1), xyz(0, 1, 0)];

function spectacles(roundness: number, [wide, tall]: Pair, rim: number, dark: boolean): Shape {
  const eye = boneAt("eye.L");
  const onLens = (u: number, share = 1): Vector3 => {
    const [x, y] = onRing(u, roundness);
    const across = eye.x + 0.003 + x * wide * share * (1 - 0.07 * Math.max(0, -y));
    return xyz(across, eye.y - 0.003 + y * tall * share, eye.z + 0.029 - 3.6 * across * across);
  };
  const hinge = onLens(0.19).add(xyz(0.006, 0, -0.004));
  const side = (z: number, y: number, gap: number): Vector3 => {
    const ray = new Ray(xyz(0, eye.y + 0.014, eye.z + z), xyz(1, 0, 0));
    return xyz((skinTree().raycastFirst(ray, DoubleSide)?.distance ?? 0.07) + gap, eye.y + y, eye.z + z);
  };
  const shape = onBothSides([
    ...wire(
      "frame",
      upTo(14).map((step) => onLens(step / 14)),
      rim,
      FORWARDS,
      true,
    ),
    ...wire("frame", [onLens(0.8), xyz(0, eye.y + 0.006, eye.z + 0.03)], rim, FORWARDS),
    ...wire(
      "frame",
      [onLens(0.19), hinge, side(-0.035, 0.006, 0.005), side(-0.075, 0.007, 0.002), side(-0.1, -0.008, 0)],
      rim,
      UP,
    ),
    ...(dark
      ? sheet("lens", [16, 4], (u, v) =>
          onLens(u, Math.sin(Math.PI * v)).add(xyz(0, 0, 0.0012 * Math.cos(Math.PI * v))),
        )
      : []),
  ]);
  return rigid(shape, socketOf("eyes").tie, JOINT.head);
}

const glasses = (shape: Shape, swatch: string, lastLevel: number): Design => ({
  shape,
  lastLevel,
  closeUpShare: 0.17,
  color: "#22201f",
  panels: { frame: hard(swatch), lens: hard("glass", "#141414") },
});

export const GLASSES: Designs = {
  "round-glasses": () => glasses(spectacles(1, [0.022, 0.02], 0.0013, false), "steel", 4),
  "square-glasses": () => glasses(spectacles(0.5, [0.024, 0.016], 0.0021, false), "plastic", 4),
  sunglasses: () => glasses(spectacles(0.6, [0.026, 0.02], 0.002, true), "plastic", 5),
};

const earrings = (shape: Shape): Design => ({
  shape: [...onSocket(shape, "leftEar"), ...onSocket(shape, "rightEar", true)],
  whole: true,
  lastLevel: 2,
  color: "#c9a856",
  panels: { main: hard("steel") },
});

function headphones(): Design {
  const ear = onSkull(xyz(1, 0, 0), 0.026).add(xyz(0, -0.04, -0.003));
  const arch = upTo(7).map((step) =>
    onSkull(xyz(Math.cos((Math.PI * (step + 1)) / 8), Math.sin((Math.PI * (step + 1)) / 8), -0.05), 0.022),
  );
  const band = tube(
    "main",
    [
      ear.clone().add(xyz(0.008, 0.02, 0)),
      ...arch,
      ear
        .clone()
        .multiply(xyz(-1, 1, 1))
        .add(xyz(-0.008, 0.02, 0)),
    ],
    { radii: () => [0.013, 0.004], facing: (at) => at.clone().sub(skullCentre()), roundness: 0.5, steps: 20 },
  );
  const shape = [...band, ...onBothSides(block("main", ear, xyz(0.019, 0.042, 0.034), 0.7, 12))];
  return { shape: rigid(shape, socketOf("head").tie, JOINT.head), color: "#26272a", panels: { main: hard("plastic") } };
}

export const EARWEAR: Designs = {
  studs: () => earrings(block("main", xyz(0.002, 0, 0), xyz(0.0035, 0.0035, 0.0035), 1, 8)),
  hoops: () =>
    earrings(
      wire(
        "main",
        upTo(8).map((step) => xyz(0.002, 0.013 * (onRing(step / 8)[1] - 1), 0.013 * onRing(step / 8)[0])),
        0.0012,
        xyz(1, 0, 0),
        true,
      ),
    ),
  headphones,
};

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
        facing: () => FORWARDS,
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

/** A strap that lies on the trunk, near those places. */
function strap(near: readonly Vector3[], width: number): Shape {
  const through = near
    .map((place) => nearestOn(trunk(), place))
    .map(({ at, normal }) => at.addScaledVector(normal, 0.008));
  const shape = tube("strap", through, {
    radii: () => [width / 2, 0.003],
    facing: (at) => nearestOn(trunk(), at).normal,
    sides: 4,
    steps: 4 * near.length,
  });
  return moved(shape, (at) => {
    const { at: foot, normal } = nearestOn(trunk(), at);
    return at.addScaledVector(normal, Math.max(0, 0.004 - at.clone().sub(foot).dot(normal)));
  });
}

/** A bag keeps its shape, so all of it moves with the one place where it rests. */
function resting(shape: Shape, on: Vector3): Shape {
  const [{ tie }] = nearestOn(trunk(), on).corners[0];
  const skin = skinAt(trunk(), on).filter(([joint]) => joint <= JOINT.upperChest);
  return withPoints(shape, ({ at }) => ({ at, tie, skin: skin.length > 0 ? skin : [[JOINT.hips, 1]] }));
}

const BAG_PANELS = {
  main: soft("canvas"),
  strap: soft("canvas"),
  leather: hard("leather"),
  buckle: hard("steel", "#a89a78"),
};

function backpack(): Design {
  const { y } = boneAt("upperarm01.L");
  const back = seenOn(trunk(), 0.05, y - 0.13, -1);
  const straps = onBothSides(
    strap(
      [
        xyz(0.05, y - 0.01, -0.12),
        xyz(0.095, y + 0.09, -0.04),
        xyz(0.105, y + 0.08, 0.06),
        xyz(0.11, y - 0.03, 0.14),
        xyz(0.135, y - 0.13, 0.11),
        xyz(0.17, y - 0.22, 0.02),
        xyz(0.11, y - 0.3, -0.08),
      ],
      0.04,
    ),
  );
  const pack = [
    ...block("main", xyz(0, y - 0.16, back.z - 0.055), xyz(0.135, 0.195, 0.07), 0.5),
    ...block("main", xyz(0, y - 0.235, back.z - 0.125), xyz(0.1, 0.09, 0.028), 0.4, 12),
  ];
  const tapered = moved(pack, (at) => at.setX(at.x * lerp(1, 0.78, smoothstep(y - 0.2, y + 0.04, at.y))));
  return {
    shape: [...tiedTo(straps, trunk()), ...resting(tapered, back)],
    onBareSkin: true,
    color: "#2a2c31",
    panels: BAG_PANELS,
  };
}

function satchel(): Design {
  const [{ y }, hip] = [boneAt("upperarm01.L"), boneAt("upperleg01.L").y];
  const rest = nearestOn(trunk(), xyz(-0.15, hip + 0.05, -0.14)).at;
  const sash = strap(
    [
      xyz(-0.17, hip + 0.09, -0.04),
      xyz(-0.17, hip + 0.13, 0.03),
      xyz(-0.12, hip + 0.19, 0.11),
      xyz(-0.02, y - 0.15, 0.16),
      xyz(0.07, y - 0.01, 0.13),
      xyz(0.1, y + 0.08, 0.05),
      xyz(0.095, y + 0.09, -0.04),
      xyz(0.05, y - 0.04, -0.13),
      xyz(0.01, y - 0.2, -0.12),
      xyz(-0.025, hip + 0.09, -0.12),
    ],
    0.028,
  );
  const pouch = [
    ...block("leather", xyz(0, 0, 0), xyz(0.11, 0.085, 0.028), 0.3),
    ...block("leather", xyz(0, 0.035, 0.006), xyz(0.113, 0.056, 0.029), 0.25, 12),
    ...block("buckle", xyz(0, -0.015, 0.037), xyz(0.012, 0.014, 0.003), 0.4, 8),
  ];
  const hung = moved(pouch, (at) =>
    at
      .add(xyz(0, -0.02, 0.024))
      .applyAxisAngle(UP, -2.55)
      .add(rest),
  );
  return {
    shape: [...tiedTo(inPanel(sash, "leather"), trunk()), ...resting(hung, rest)],
    onBareSkin: true,
    color: "#5a3a24",
    panels: BAG_PANELS,
  };
}

export const BAGS: Designs = { backpack, satchel };
