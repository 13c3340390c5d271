// Takes whose rest pose has Y up, whatever their motion has.
import { expect, test } from "vitest";
import { recordPerformance } from "../../../src/animate/library/puppet.ts";
import { SIDES } from "../../../src/rig/humanoid.ts";
import { imported } from "../../support/files/takes.ts";

/** The body points along Y throughout, with its hips at that place and its toes pointed by those degrees. */
function guess(placeAt, toes = 0) {
  const pose = (puppet, fraction) => {
    puppet.pelvis.set(...placeAt(fraction));
    for (const side of SIDES) {
      puppet.hang(side, 0, 10, 0, 10 + 20 * fraction);
      puppet.turn(`${side.name}Foot`, [toes, 0, 0]);
    }
  };
  const { up, doubts } = imported({ ...recordPerformance("take", { seconds: 1, pose }), restIsPlaced: false }).findings;
  return [up, doubts.some((doubt) => doubt.includes("`up`"))];
}

test.each([
  ["lies about the origin with drooping feet", () => [0, 0, 0.11], 35],
  ["lies away from the origin", () => [0, -2, 0.11], 0],
  ["slides along the floor", (fraction) => [0, 1 + 3 * fraction, 0.11], 0],
])("someone who %s has Z up, with a warning", (_, placeAt, toes) => {
  expect(guess(placeAt, toes)).toEqual(["z", true]);
});

test.each([
  ["with the hips at the origin", () => [0, 0, 0], 0, false],
  ["on the floor just ahead of the origin", () => [0, 0.93, 0.11], 0, false],
  ["there on tiptoe", () => [0, 1, 0.11], 35, true],
  ["with the hips just ahead of the origin", () => [0, 0, 0.11], 0, true],
])("someone who stands %s has Y up", (_, placeAt, toes, warned) => {
  expect(guess(placeAt, toes)).toEqual(["y", warned]);
});
