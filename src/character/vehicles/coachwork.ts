// Models a built-in vehicle from its design: a lofted body and cabin, wheels, lamps and trim.
import { BoxGeometry, BufferAttribute, BufferGeometry, LatheGeometry, Vector2 } from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import { fromHex } from "../../core/colour.ts";
import { linearAt, smoothAt } from "../../core/math/keys.ts";
import { clamp, DEGREE, lerp, upTo } from "../../core/math/scalar.ts";
import type { SourceSurface } from "../../formats/models/model.ts";
import { layOutMaterial } from "../../formats/models/source-material.ts";
import type { VehicleDesign } from "./designs.ts";

/** Each is a colour, a roughness and a metalness. */
const FINISHES = {
  paint: ["#ffffff", 0.28, 0],
  glass: ["#141b21", 0.12, 0],
  trim: ["#1b1b1d", 0.7, 0],
  rubber: ["#1e1e1f", 0.9, 0],
  alloy: ["#b9bcc0", 0.4, 0.3],
  headlamp: ["#f4f4ec", 0.15, 0],
  tailLamp: ["#8f0d0d", 0.2, 0],
  plate: ["#deded6", 0.6, 0],
} as const;
type Finish = keyof typeof FINISHES;

type Point = readonly [x: number, y: number, z: number];

/** Triangles, as nine numbers each, by their finish. */
class Shell {
  readonly corners = new Map<Finish, number[]>();

  private add(finish: Finish, points: readonly Point[]): void {
    if (!this.corners.has(finish)) this.corners.set(finish, []);
    this.corners.get(finish)?.push(...points.flat());
  }

  /** Adds a triangle of the left side and its twin, unless it has no area. */
  private addMirrored(finish: Finish, a: Point, b: Point, c: Point): void {
    if (new Set([a, b, c].map(String)).size < 3) return;
    this.add(finish, [a, b, c, ...[a, c, b].map(([x, y, z]): Point => [0 - x, y, z])]);
  }

  /** Joins sections from back to front. Each runs up the left side, from the bottom. */
  loft(sections: readonly (readonly Point[])[], finishOf: (z: number, strip: number, y: number) => Finish): void {
    for (const [index, front] of sections.slice(1).entries()) {
      const back = sections[index];
      for (const strip of upTo(front.length - 1)) {
        const finish = finishOf((back[0][2] + front[0][2]) / 2, strip, (back[strip][1] + front[strip + 1][1]) / 2);
        this.addMirrored(finish, back[strip], back[strip + 1], front[strip + 1]);
        this.addMirrored(finish, back[strip], front[strip + 1], front[strip]);
      }
    }
  }

  /** Adds a solid and its twin on the other side. */
  addPair(finish: Finish, geometry: BufferGeometry): void {
    const { position } = geometry.toNonIndexed().attributes;
    const corner = (at: number): Point => [position.getX(at), position.getY(at), position.getZ(at)];
    for (let at = 0; at < position.count; at += 3) this.addMirrored(finish, corner(at), corner(at + 1), corner(at + 2));
  }

  addBox(finish: Finish, [fromX, toX]: number[], [low, high]: number[], [back, front]: number[]): void {
    const box = new BoxGeometry(toX - fromX, high - low, Math.abs(front - back), Math.ceil((toX - fromX) / 0.1));
    this.addPair(finish, box.translate((fromX + toX) / 2, (low + high) / 2, (back + front) / 2));
  }
}

const CORNER_METRES = 0.14;
const ARCH_GAP_METRES = 0.05;
const SEAM_METRES = 0.007;
const CROWN_METRES = 0.04;

const sorted = (values: readonly number[]): number[] =>
  [...new Set(values.map((value) => Math.round(value * 1e4) / 1e4))].sort((a, b) => a - b);
const steps = (from: number, to: number, count: number): number[] =>
  upTo(count + 1).map((step) => lerp(from, to, step / count));
const isWithin = (spans: readonly (readonly number[])[], z: number): boolean =>
  spans.some(([back, front]) => z > back && z < front);

/** Half the width, which is rounded off at each end. */
function halfWidthAt({ length, width }: VehicleDesign, z: number): number {
  const into = Math.max(0, Math.abs(z) - length / 2 + CORNER_METRES);
  return width / 2 - CORNER_METRES + Math.sqrt(Math.max(0, CORNER_METRES ** 2 - into ** 2));
}

const endStations = ({ length }: VehicleDesign): number[] =>
  steps(0, Math.PI / 2, 4)
    .map((angle) => length / 2 - CORNER_METRES * (1 - Math.sin(angle)))
    .flatMap((z) => [-z, z]);

/** The top of a section, from its edge to the middle. */
const crowned = (half: number, y: number, z: number): Point[] =>
  [1, 0.75, 0.4, 0].map((share) => [share * half, y - CROWN_METRES * share ** 2, z]);

function addBody(shell: Shell, design: VehicleDesign): void {
  const { length, clearance, wheelRadius, axles, belt, seams, doors = [] } = design;
  const arch = wheelRadius + ARCH_GAP_METRES;
  const sectionAt = (z: number): Point[] => {
    const half = halfWidthAt(design, z);
    const top = smoothAt(belt, z);
    const fromAxle = Math.min(...axles.map((axle) => Math.abs(z - axle)));
    const sill = fromAxle < arch + 1e-3 ? wheelRadius + Math.sqrt(Math.max(0, arch ** 2 - fromAxle ** 2)) : clearance;
    const side = (inset: number, y: number): Point => [half - inset, Math.max(sill, y), z];
    return [
      [0, sill, z],
      side(0.04, sill),
      side(sill > clearance ? 0.01 : 0.015, Math.max(clearance + 0.09, sill + 0.025)),
      side(0, Math.max(sill + 0.04, lerp(clearance, top, 0.45))),
      side(0.008, Math.max(sill + 0.05, top - 0.17)),
      side(0.035, top - 0.075),
      ...crowned(half - 0.09, top, z),
    ];
  };
  const seamSpans = seams.map((z) => [z - SEAM_METRES, z + SEAM_METRES]);
  const sections = sorted([
    ...steps(-length / 2 + CORNER_METRES, length / 2 - CORNER_METRES, 22),
    ...endStations(design),
    ...axles.flatMap((axle) => [
      ...steps(0, Math.PI, 14).map((angle) => axle + arch * Math.cos(angle)),
      axle - arch - 0.01,
      axle + arch + 0.01,
    ]),
    ...seamSpans.flat(),
    ...doors.flat(),
  ]).map(sectionAt);
  const capOf = (section: readonly Point[], shares: readonly number[]): Point[][] =>
    shares.map((share) => section.map(([x, y, z]): Point => [share * x, y, z]));
  const rings = steps(0, 0.875, 7);
  shell.loft(
    [...capOf(sections[0], rings), ...sections, ...capOf(sections[sections.length - 1], rings.toReversed())],
    (z, strip) => {
      if (strip < 2 || (strip < 6 && isWithin(seamSpans, z))) return "trim";
      return strip < 6 && isWithin(doors, z) ? "glass" : "paint";
    },
  );
}

function addCabin(shell: Shell, design: VehicleDesign): void {
  const { height, belt, cabin, roof, tumblehome, header, windows, hasRearScreen } = design;
  const sectionAt = (z: number): Point[] => {
    const foot = smoothAt(belt, z) - CROWN_METRES - 0.01;
    const risen = linearAt(
      [
        [cabin[0], 0],
        [roof[0], 1],
        [roof[1], 1],
        [cabin[1], 0],
      ],
      z,
    );
    // The screens bulge a little, and the roof is highest in the middle.
    const droop = 0.035 * clamp((2 * z - roof[0] - roof[1]) / (roof[1] - roof[0]), -1, 1) ** 2;
    const top = lerp(foot + CROWN_METRES, height - droop, risen + 0.3 * risen * (1 - risen));
    const half = halfWidthAt(design, z) - 0.075;
    const halfAt = (y: number): number => half - (tumblehome * (y - foot)) / (height - foot);
    const side = (y: number): Point => [halfAt(Math.max(foot, y)), Math.max(foot, y), z];
    const lintel = Math.min(top - CROWN_METRES - 0.07, height - CROWN_METRES - header);
    return [
      side(foot),
      side(Math.min(foot + 0.035, lintel)),
      side(lintel),
      side(top - CROWN_METRES - 0.035),
      ...crowned(halfAt(top) - 0.055, top, z),
    ];
  };
  const screenOf = (foot: number, top: number): number[] =>
    sorted([lerp(foot, top, 0.08), lerp(foot, top, header > 0.2 ? 0.64 : 0.92)]);
  const screens = [screenOf(cabin[1], roof[1]), ...(hasRearScreen ? [screenOf(cabin[0], roof[0])] : [])];
  const glazed = [[windows[0][0], windows[windows.length - 1][1]]];
  const stations = [
    ...steps(cabin[0], roof[0], 5),
    ...steps(roof[0], roof[1], 8),
    ...steps(roof[1], cabin[1], 5),
    ...windows.flat(),
    ...screens.flat(),
  ];
  shell.loft(sorted(stations).map(sectionAt), (z, strip) => {
    if (strip === 1 && isWithin(glazed, z)) return isWithin(windows, z) ? "glass" : "trim";
    return strip > 3 && isWithin(screens, z) ? "glass" : "paint";
  });
}

function addTrim(shell: Shell, design: VehicleDesign): void {
  const { length, width, clearance, belt, lampHeights, windows, seams, doors, wheelRadius } = design;
  const half = width / 2 - CORNER_METRES;
  const endOf = (sign: number, proud: number): number[] => [sign * (length / 2 - 0.1), sign * (length / 2 + proud)];
  const [tail, head] = lampHeights;
  shell.addBox("tailLamp", [half - 0.3, half + 0.06], [tail - 0.09, tail + 0.04], endOf(-1, 0.025));
  shell.addBox("headlamp", [half - 0.28, half + 0.05], [head - 0.1, head], endOf(1, 0.025));
  shell.addBox("trim", [0, half - 0.33], [head - 0.12, head - 0.01], endOf(1, 0.022));
  shell.addBox("trim", [0, half - 0.1], [clearance + 0.04, clearance + 0.17], endOf(1, 0.022));
  shell.addBox("plate", [0, 0.25], [clearance + 0.13, clearance + 0.24], endOf(1, 0.045));
  shell.addBox("plate", [0, 0.25], [tail - 0.26, tail - 0.15], endOf(-1, 0.025));
  // This fills the wheel arches, so that nobody sees through them.
  shell.addBox("trim", [0, width / 2 - 0.3], [clearance, 2 * wheelRadius + 0.08], [-0.44 * length, 0.44 * length]);
  const mirrorZ = windows[windows.length - 1][1] - 0.16;
  const mirrorY = smoothAt(belt, mirrorZ) + (doors ? 0.9 : 0);
  const mirrorHeights = [mirrorY, mirrorY + 0.075 * design.height];
  shell.addBox("trim", [width / 2 - 0.12, width / 2 + 0.09], mirrorHeights, [mirrorZ, mirrorZ + 0.07]);
  for (const z of doors ? [] : seams.slice(0, -1)) {
    const y = smoothAt(belt, z) - 0.19;
    shell.addBox("trim", [width / 2 - 0.02, width / 2 + 0.012], [y, y + 0.03], [z + 0.08, z + 0.26]);
  }
}

const SPOKES = 5;

function addWheels(shell: Shell, { width, wheelRadius: radius, axles }: VehicleDesign): void {
  const tread = 0.68 * radius;
  const rim = 0.66 * radius;
  /** Each pair is a radius and a distance outwards from the wheel's outer face. */
  const turned = (...outline: number[][]): BufferGeometry =>
    new LatheGeometry(
      outline.map(([out, across]) => new Vector2(out, across)),
      24,
    ).rotateZ(-Math.PI / 2);
  for (const axle of axles) {
    const add = (finish: Finish, geometry: BufferGeometry): void =>
      shell.addPair(finish, geometry.translate(width / 2 - 0.015, radius, axle));
    const shoulder = radius - 0.03;
    add(
      "rubber",
      turned([0, -tread], [shoulder, -tread], [radius, 0.03 - tread], [radius, -0.03], [shoulder, 0], [rim, 0]),
    );
    add("alloy", turned([rim, 0], [rim - 0.025, -0.008]));
    add("trim", turned([rim - 0.025, -0.008], [rim - 0.03, -0.05], [0, -0.05]));
    add("alloy", turned([0.3 * rim, -0.05], [0.3 * rim, -0.005], [0, 0]));
    for (const spoke of upTo(SPOKES))
      add(
        "alloy",
        new BoxGeometry(0.03, rim - 0.02, 0.3 * rim)
          .translate(-0.025, rim / 2, 0)
          .rotateX((2 * Math.PI * spoke) / SPOKES),
      );
  }
}

function surfaceOf(finish: Finish, corners: readonly number[]): SourceSurface {
  const [hex, roughness, metal] = FINISHES[finish];
  const positions = Float32Array.from(corners);
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  const count = positions.length / 3;
  return {
    name: finish,
    material: { ...layOutMaterial().material, name: finish, colour: [...fromHex(hex), 1], roughness, metal },
    positions,
    normals: toCreasedNormals(geometry, 38 * DEGREE).attributes.normal.array as Float32Array,
    uvs: new Float32Array(2 * count),
    colours: new Float32Array(3 * count).fill(1),
    joints: new Uint16Array(4 * count),
    weights: new Float32Array(4 * count),
    indices: Uint32Array.from(upTo(count)),
    skinned: false,
    morphs: [],
  };
}

/** The material that takes each agent's colour. */
export const PAINT: Finish = "paint";

export function modelVehicle(design: VehicleDesign): SourceSurface[] {
  const shell = new Shell();
  addBody(shell, design);
  addCabin(shell, design);
  addTrim(shell, design);
  // The ends are bowed before the wheels are added, which must stay round.
  for (const corners of shell.corners.values())
    for (let at = 0; at < corners.length; at += 3) {
      const beyond = Math.max(0, Math.abs(corners[at + 2]) - design.length / 2 + 0.5) / 0.5;
      corners[at + 2] -=
        Math.sign(corners[at + 2]) * design.bow * beyond ** 2 * ((2 * corners[at]) / design.width) ** 2;
    }
  addWheels(shell, design);
  return [...shell.corners].map(([finish, corners]) => surfaceOf(finish, corners));
}
