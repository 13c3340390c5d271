// Tile keys are only as good as these bounds: a vertex outside them is a pixel that a retake could miss.
import { Vector3 } from "three";
import { expect, test } from "vitest";
import { bodyRadius, visitBounds } from "../../../src/animate/pose/bounds.ts";
import { poseAgent } from "../../../src/animate/pose/pose.ts";
import { Pose } from "../../../src/animate/pose/skeleton.ts";
import { writeSkinMatrices } from "../../../src/animate/pose/skin-matrices.ts";
import { STATE } from "../../../src/animate/state.ts";
import { buildPersonMesh } from "../../../src/character/store.ts";
import { HUMANOID } from "../../../src/rig/humanoid.ts";
import { skinJointNames } from "../../../src/rig/skin-joints.ts";
import { PLAIN_CAST, rehearse } from "../../support/rehearsal.ts";
import { outside, scratch, write } from "../../support/workspace.ts";
import { figureGlb } from "./figure.ts";
import { skinned } from "./skinned.ts";
import { writeWares } from "./wares.ts";

/** For each character, how far its furthest vertex is from the middle of the bounds that suit it best, where 1 is their edge. */
async function furthestOut(shot, folder) {
  const plays = { cheer: {}, sit: {}, run: { move: { heading: 0, speed: 6, avoid: false } } };
  const crowds = Object.keys(shot.characters).flatMap((cast) =>
    Object.entries(plays).map(([play, more]) => [
      `${cast} ${play}`,
      { cast, play, place: { points: [[0, 0]] }, ...more },
    ]),
  );
  // No clip lifts an arm that carries a bag, but a key can.
  const edits = [
    { agents: "* cheer/0", joints: [{ joint: "leftUpperArm", keys: [{ frame: 1001, rotate: [0, 0, 85] }] }] },
  ];
  const stage = await rehearse({ ...shot, crowds: Object.fromEntries(crowds), edits }, { folder });
  const [pose, matrices, furthest] = [new Pose(HUMANOID), new Float32Array(skinJointNames(HUMANOID).length * 12), {}];
  for (const id of stage.ids) {
    const [{ body, person }, [cast]] = [stage.animatedOf(id), id.split(" ")];
    const meshes = await Promise.all([4, 6].map((level) => buildPersonMesh(person, level, stage.evaluator.assets)));
    for (const seconds of [0, 0.15, 0.3]) {
      const [{ state }, spheres] = [await stage.at(id, seconds), []];
      poseAgent(pose, state, 0, body, stage.evaluator.clipTable.clips);
      writeSkinMatrices(matrices, pose, state, 0, body.anatomy);
      visitBounds(pose, body.anatomy, (x, y, z, radius) => spheres.push([new Vector3(x, y, z), radius]));
      const [pelvis, whole] = [new Vector3().fromArray(state, STATE.pelvis), bodyRadius(body.anatomy)];
      for (const place of meshes.flatMap((mesh) => [...skinned(mesh, matrices)])) {
        const best = Math.min(...spheres.map(([centre, radius]) => place.distanceTo(centre) / radius));
        furthest[cast] = Math.max(furthest[cast] ?? 0, best, place.distanceTo(pelvis) / whole);
      }
    }
  }
  return furthest;
}

function expectHeld(furthest) {
  expect(Object.entries(furthest).filter(([, share]) => !(share > 0.5 && share < 1))).toEqual([]);
}

const BODIES = {
  toddler: { age: 3, height: 0.85, bmi: 25 },
  heavy: { sex: "female", age: 60, height: 1.4, bmi: 50, hips: 1 },
  lanky: { height: 2.3, bmi: 17, armLength: 1, legLength: 1, neck: 1 },
};

const dressedIn = (outfits) =>
  Object.fromEntries(
    Object.entries(BODIES).flatMap(([name, body]) =>
      outfits.map((outfit, i) => [
        name + i,
        { ...PLAIN_CAST, seed: 1, coat: "none", scarf: "none", ...body, ...outfit },
      ]),
    ),
  );

test("a model's bounds hold its spear, at any height", async () => {
  const folder = scratch();
  const file = write(folder, "knight.glb", await figureGlb({ spear: true }));
  expectHeld(await furthestOut({ characters: { knight: { file }, giant: { file, height: 2.4 } } }, folder));
});

test("a toy's bounds hold its great head", async (context) => {
  expectHeld(
    await furthestOut({ characters: { toy: { file: outside(context, "data/characters/kaykit-rogue.glb") } } }),
  );
});

test("a person's bounds hold users' parts that stand far out", async () => {
  const folder = scratch();
  const characters = dressedIn([{ head: "pumpkin", bottom: "gown", rightHand: "spear" }]);
  expectHeld(await furthestOut({ parts: await writeWares(folder), characters }, folder));
});

test("a person's bounds hold the kit's largest bags, hats, hems and props", async () => {
  const characters = dressedIn([
    { leftHand: "flag", rightHand: "briefcase", bag: "backpack", hat: "sun-hat", bottom: "long-skirt" },
    { leftHand: "shopping-bag", rightHand: "cup", bag: "satchel", hat: "bobble-hat", coat: "raincoat" },
  ]);
  expectHeld(await furthestOut({ characters }));
});
