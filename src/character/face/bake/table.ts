import { Vector3 } from "three";
import { upTo } from "../../../core/math/scalar.ts";
import { FACE_SHAPES } from "../../../rig/face/channels.ts";
import { BASE_POINTS, BODY_POINTS } from "../../data/base-mesh.ts";
import { mannequin } from "../../kit/modelling/mannequin.ts";
import { type FaceTable, MARKS, type MaskName, measuresOf, type Region } from "../face-types.ts";
import { placeAt, type Triple } from "./sculpting.ts";
import { moveOf } from "./shapes.ts";

/** A place on the left of the face, and the move there that brings out all of a region's wrinkles. */
type Probe = readonly [at: Triple, move: Triple];

const DRIVERS: Readonly<Record<MaskName, { probes: readonly Probe[]; young: number; lasting: number }>> = {
  forehead: {
    probes: [
      [
        [24, 22, 23],
        [0, 6, 0],
      ],
    ],
    young: 0.65,
    lasting: 0.45,
  },
  brows: {
    probes: [
      [
        [15, 16, 25],
        [-3.6, 0, 0],
      ],
    ],
    young: 0.9,
    lasting: 0.35,
  },
  nose: {
    probes: [
      [
        [12, -24, 22],
        [0, 4, 0],
      ],
    ],
    young: 1,
    lasting: 0.1,
  },
  eyes: {
    probes: [
      [
        [43, -17, 10],
        [0, 3, 0],
      ],
    ],
    young: 0.36,
    lasting: 0.6,
  },
  mouth: {
    probes: [
      [
        [27, -66, 19],
        [7, 0, 0],
      ],
      [
        [20, -50, 22],
        [0, 6, 0],
      ],
    ],
    young: 0.55,
    lasting: 0.5,
  },
};

/** Moves below this many millimetres are dropped. */
const LEAST_MOVE = 0.02;

function regionOf(mask: MaskName, side: number, skin: readonly number[]): Region {
  const probeOf = ([[x, y, z], move]: Probe, sign: number) => {
    const away = (point: number): number => placeAt(point).distanceTo(new Vector3(x * sign, y, z));
    const way = new Vector3(move[0] * sign, move[1], move[2]);
    return {
      points: skin.toSorted((a, b) => away(a) - away(b)).slice(0, 3),
      way: way.multiplyScalar(1000 / way.lengthSq()).toArray(),
    };
  };
  const { probes, ...depths } = DRIVERS[mask];
  const signs = side === 0 ? [1, -1] : [side];
  return { mask, side, ...depths, probes: signs.flatMap((sign) => probes.map((probe) => probeOf(probe, sign))) };
}

export function bakeFaceTable(): FaceTable {
  const head = upTo(BASE_POINTS).filter((point) => placeAt(point).y > -200 && Math.abs(placeAt(point).x) < 120);
  const front = head.filter((point) => point < BODY_POINTS && placeAt(point).z > 0);
  return {
    targets: FACE_SHAPES.map((shape) => {
      const moved = head
        .map((point) => ({ point, move: moveOf(shape, point) }))
        .filter(({ move }) => move.length() > LEAST_MOVE);
      return {
        points: Uint16Array.from(moved, ({ point }) => point),
        moves: Float32Array.from(moved.flatMap(({ move }) => move.divideScalar(1000).toArray())),
      };
    }),
    regions: (Object.keys(DRIVERS) as MaskName[]).flatMap((mask) =>
      (mask === "brows" ? [0] : [1, -1]).map((side) => regionOf(mask, side, front)),
    ),
    measures: measuresOf((point) => mannequin().subarray(point * 3, point * 3 + 3)),
    blinkMetres: -moveOf("blinkLeft", MARKS.upperLid).y / 1000,
    pointCount: BASE_POINTS,
  };
}
