import { expect, test } from "vitest";
import { tracksOf } from "../tracks.ts";

const car = (x) => ({ cast: "car", place: { points: [{ at: [x, 0], heading: 0 }] } });
const crowds = { a: car(0), b: car(8), walker: { place: { points: [[-6, 9]] }, move: { heading: 90, speed: 1.5 } } };

test.each([
  [{ agents: "walker/0", offset: [0, -7.8] }, ["a/0 walker/0"]],
  [{ agents: "a/0", offset: [0, 8] }, ["a/0 walker/0"]],
  [{ agents: "b/0", offset: [-7, 2] }, ["a/0 b/0"]],
  [{ agents: "walker/0", offset: [0, -5] }, []],
])("after the edit %j, the collisions with vehicles are %j", async (edit, pairs) => {
  const { unmended } = await tracksOf({ crowds, edits: [edit] }, 6);
  expect(unmended.map(({ a, b }) => [a, b].sort().join(" "))).toEqual(pairs);
});
