import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Document, NodeIO } from "@gltf-transform/core";
import { validateBytes } from "gltf-validator";
import { BoxGeometry, CylinderGeometry, Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { exportCrowd, loadShot } from "../../index.ts";
import { bodyRadius } from "../../src/animate/pose/bounds.ts";
import { buildPersonMesh } from "../../src/character/store.ts";
import { upTo } from "../../src/core/math/scalar.ts";
import { draw } from "../support/drawing.ts";
import { profileGlb, rehearse } from "../support/rehearsal.ts";
import { scratch, write, writeShot } from "../support/workspace.ts";

/** A truck 6 m long on six wheels of 0.5 m, in centimetres, off the origin and facing -X. Nothing in it has a name. */
function truckGlb(cabHeight = 120) {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const paint = document.createMaterial("Paint").setMetallicFactor(0);
  const glass = document.createMaterial("Glass").setAlphaMode("BLEND").setBaseColorFactor([1, 1, 1, 0.1]);
  const rubber = document.createMaterial("Rubber").setBaseColorFactor([0.02, 0.02, 0.02, 1]);
  const wheels = [-200, 90, 210].flatMap((x) =>
    [-1, 1].flatMap((side) => [
      [new CylinderGeometry(50, 50, 30, 12).rotateX(Math.PI / 2), rubber, [x, 50, 100 * side]],
      [new BoxGeometry(8, 8, 8), rubber, [x, 70, 118 * side]],
    ]),
  );
  const body = [
    [new BoxGeometry(600, 80, 160), paint, [0, 100, 0]],
    [new BoxGeometry(150, cabHeight, 160), glass, [-220, 140 + cabHeight / 2, 0]],
  ];
  for (const [geometry, material, [x, y, z]] of [...body, ...wheels]) {
    const { array } = geometry.toNonIndexed().attributes.position;
    const positions = document.createAccessor().setType("VEC3").setArray(array).setBuffer(buffer);
    const primitive = document.createPrimitive().setAttribute("POSITION", positions).setMaterial(material);
    const mesh = document.createMesh().addPrimitive(primitive);
    scene.addChild(
      document
        .createNode()
        .setMesh(mesh)
        .setTranslation([x + 900, y - 30, z]),
    );
  }
  return new NodeIO().writeBinary(document);
}

const TRUCK = { vehicle: "truck.glb", front: "-x", dye: "Paint", color: "#ff0000" };
const turnOf = (rotation) => new Quaternion(...rotation);

test("a model is stood on its wheels, which are found by their shape, and its windows are kept", async () => {
  const folder = scratch();
  write(folder, "truck.glb", await truckGlb());
  const shot = { characters: { truck: TRUCK }, crowds: { a: { cast: "truck", place: { points: [[0, 0]] } } } };
  const { at, animatedOf, evaluator } = await rehearse(shot, { folder });
  const { joints } = await at("a/0", 0);
  const hubs = upTo(6).map((wheel) => joints[`wheel${wheel + 1}`].toArray().map((metres) => +metres.toFixed(2) + 0));
  expect(hubs).toEqual([2, -0.9, -2.1].flatMap((z) => [1, -1].map((x) => [x, 0.5, z])));
  const { positions, colours, joints: bound } = await buildPersonMesh(animatedOf("a/0").person, 0, evaluator.assets);
  const vertices = upTo(positions.length / 3);
  const top = vertices.find((vertex) => positions[3 * vertex + 1] > 2.59);
  const tail = vertices.find((vertex) => positions[3 * vertex + 2] < -2.99);
  const bolt = vertices.find((vertex) => positions[3 * vertex] > 1.2);
  expect([colours[4 * top] < 40, [...colours.subarray(4 * tail, 4 * tail + 3)], bound[4 * bolt] > 0]).toEqual([
    true,
    [255, 0, 0],
    true,
  ]);
});

test("built-in vehicles vary, stand on four wheels, and stay within their box and bounds at every level", async () => {
  const place = { formation: { at: [0, 0], rows: 6, columns: 6, spacing: 14 } };
  const { ids, animatedOf, evaluator } = await rehearse({ crowds: { a: { cast: { car: 4, van: 1, bus: 1 }, place } } });
  const people = ids.map((id) => animatedOf(id).person);
  expect(new Set(people.map(({ features }) => features.color)).size).toBeGreaterThan(6);
  const designs = new Map(people.map((person) => [person.features.design, person]));
  expect(designs.size).toBe(6);
  for (const person of designs.values()) {
    const { anatomy, recipe } = person;
    const { length, width } = evaluator.assets.templates[recipe.model].physique.vehicle;
    expect([
      anatomy.chassis.wheelRadii.length,
      anatomy.chassis.length <= length,
      anatomy.chassis.width <= width,
    ]).toEqual([4, true, true]);
    const triangles = [];
    for (const level of upTo(8)) {
      const { positions, indices } = await buildPersonMesh(person, level);
      const middle = new Vector3(0, anatomy.height / 2, 0);
      const reaches = upTo(positions.length / 3).map((vertex) =>
        new Vector3().fromArray(positions, 3 * vertex).distanceTo(middle),
      );
      expect(Math.max(...reaches)).toBeLessThan(bodyRadius(anatomy));
      triangles.push(indices.length / 3);
    }
    expect([triangles[7] > 10, triangles[7] < triangles[0] / 20]).toEqual([true, true]);
  }
});

test("wheels roll without slipping at an edited speed, rest on a slope, and steer into a bend", async () => {
  const folder = scratch();
  write(
    folder,
    "hill.glb",
    await profileGlb([
      [-60, -9],
      [60, 9],
    ]),
  );
  const circle = upTo(12).map((hour) => [
    40 + 12 * Math.sin((hour * Math.PI) / 6),
    12 * Math.cos((hour * Math.PI) / 6),
  ]);
  const paths = {
    up: {
      points: [
        [0, -50],
        [0, 50],
      ],
    },
    round: { points: circle, closed: true },
  };
  const vanOn = (follow, at) => ({ cast: "van", place: { points: [at] }, move: { follow, speed: 3 } });
  const climb = {
    set: { file: "hill.glb" },
    paths,
    crowds: { a: vanOn("up", [0, 0]) },
    edits: [{ agents: "a/0", speed: 1.5 }],
  };
  const hill = await rehearse(climb, { folder });
  const [first, second] = [await hill.at("a/0", 1), await hill.at("a/0", 1.1)];
  const [radius] = hill.animatedOf("a/0").body.anatomy.chassis.wheelRadii;
  for (const wheel of ["wheel1", "wheel4"]) {
    const down = new Vector3(0, -radius, 0);
    const tread = down.clone().applyQuaternion(turnOf(first.world[wheel]).invert());
    const moved = tread.applyQuaternion(turnOf(second.world[wheel])).sub(down);
    expect(Math.atan2(-moved.z, radius - moved.y) * radius).toBeCloseTo(0.45, 1);
    const hub = first.joints[wheel];
    expect(Math.abs((hub.y - 0.15 * hub.z) / Math.hypot(1, 0.15) - radius)).toBeLessThan(0.01);
  }
  const { joints, local } = await (await rehearse({ paths, crowds: { a: vanOn("round", circle[0]) } })).at("a/0", 3);
  const steerOf = (wheel) => Math.asin(-new Vector3(1, 0, 0).applyQuaternion(turnOf(local[wheel])).z);
  const wheelbase = joints.wheel1.distanceTo(joints.wheel3);
  expect((steerOf("wheel1") + steerOf("wheel2")) / 2).toBeCloseTo(Math.atan(wheelbase / 12), 1);
  expect([steerOf("wheel1") > steerOf("wheel2"), Math.abs(steerOf("wheel3")) < 1e-6]).toEqual([true, true]);
});

const road = () => ({
  frames: "1003",
  resolution: "640x192",
  camera: { position: [0, 6, 30], target: [0, 1, 0], focalLength: 30 },
  characters: { truck: { ...TRUCK }, cab: { vehicle: "bus", color: "#e0b010" } },
  paths: {
    east: {
      points: [
        [-50, 0],
        [50, 0],
      ],
    },
  },
  crowds: {
    a: { cast: "truck", place: { points: [[10, 0]] }, move: { follow: "east" } },
    // Only its nose is in the picture.
    b: { cast: "cab", place: { points: [[-23, 0]] }, move: { follow: "east" } },
  },
  edits: [],
});

test("a GLB of vehicles is valid, and keys their wheels", async () => {
  const folder = scratch();
  write(folder, "truck.glb", await truckGlb());
  const shot = await loadShot(writeShot(folder, { ...road(), frames: "1001-1003" }));
  await exportCrowd(shot, join(folder, "a.glb"), { out: join(folder, "out"), skeleton: "source" });
  const bytes = readFileSync(join(folder, "a.glb"));
  expect((await validateBytes(bytes)).issues.numErrors).toBe(0);
  const channels = (await new NodeIO().readBinary(bytes)).getRoot().listAnimations()[0].listChannels();
  expect(channels.filter((channel) => /wheel/.test(channel.getTargetNode().getName()))).toHaveLength(10);
});

test("a retake of vehicles draws only some tiles, and equals a fresh render", async () => {
  const [folder, out, shot] = [scratch(), scratch(), road()];
  write(folder, "truck.glb", await truckGlb());
  await draw(shot, { folder, out });
  for (const change of [
    () => Object.assign(shot.characters.cab, { color: "#2050c0" }),
    () => shot.edits.push({ agents: "b/0", offset: [7, 3] }),
    async () => write(folder, "truck.glb", await truckGlb(100)),
  ]) {
    await change();
    const updated = await draw(shot, { folder, out });
    expect(updated.hashes()).toEqual((await draw(shot, { folder })).hashes());
    expect([updated.tiles.rendered > 0, updated.tiles.rendered < updated.tiles.total]).toEqual([true, true]);
  }
}, 300_000);
