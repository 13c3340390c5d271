import { expect, test } from "vitest";
import { BODY_POINTS, baseFile } from "../../src/character/data/base-mesh.ts";
import { triangulate } from "../../src/character/data/package-files.ts";
import { volumeOf } from "../../src/character/kit/body-tables.ts";
import { morphWhole } from "../../src/character/kit/morph-table.ts";
import { loadBodyTables } from "../../src/character/kit/store.ts";
import { LEVEL_ERRORS_METRES } from "../../src/character/person/kit-types.ts";
import { personOf } from "../../src/character/person/person.ts";
import { OUTFITS } from "../../src/character/traits/catalogue.ts";
import { drawTraits } from "../../src/character/traits/traits.ts";
import { mean, upTo } from "../../src/core/math/scalar.ts";
import { below } from "../../src/core/random.ts";
import { meshOfPerson } from "../../src/export/glb-mesh.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";

const tables = await loadBodyTables();
const everyone = upTo(5000).map((i) => drawTraits(below(7, i), {}));
const heightsOf = ({ positions }) => positions.filter((_, i) => i % 3 === 1).sort();

test("a seed gives one person, and no two seeds the same one", () => {
  expect(drawTraits(below(7, 12), {})).toEqual(everyone[12]);
  expect(
    new Set(
      everyone.map(({ skin, hair, outfit, topColor, bottomColor }) =>
        [skin, hair, outfit, topColor, bottomColor].join(),
      ),
    ).size,
  ).toBe(everyone.length);
});

test("the default population has lifelike sizes", () => {
  const grown = (sex) => everyone.filter((person) => person.sex === sex && person.age > 20 && person.age < 60);
  expect(mean(grown("female").map(({ height }) => height))).toBeCloseTo(1.64, 1);
  expect(mean(grown("male").map(({ height }) => height))).toBeCloseTo(1.77, 1);
  expect(Math.abs(mean(grown("male").map(({ bmi }) => bmi)) - 24.3)).toBeLessThan(1);
});

test("stating one trait changes nothing that does not follow from it", () => {
  for (const traits of everyone.slice(0, 50))
    expect(drawTraits(traits.seed, { hairColor: "#ff0000" })).toEqual({ ...traits, hairColor: "#ff0000" });
});

test("no child wears an adult's outfit, even when cast in it", () => {
  const children = [...everyone, ...upTo(50).map((i) => drawTraits(i, { age: 12, outfit: "tee-and-shorts" }))].filter(
    ({ age }) => age < 18,
  );
  expect(children.length).toBeGreaterThan(400);
  expect(children.filter(({ outfit }) => OUTFITS[outfit].adultsOnly)).toEqual([]);
});

test.each([
  [5, 1.08],
  [8, 1.2],
  [14, 1.6],
  [30, 1.5],
  [30, 1.98],
  [88, 1.62],
])("at %d years and %d m, the mesh is that tall and stands on the ground", async (age, height) => {
  const heights = heightsOf(
    await meshOfPerson(personOf(tables, drawTraits(3, { ...PLAIN_CAST, hair: "bald", age, height })), 0),
  );
  expect(heights[0]).toBeLessThan(0.004);
  expect(Math.abs(heights.at(-1) - height)).toBeLessThan(0.01);
});

test.each([
  ["female", 1.52, 36],
  ["female", 1.7, 18],
  ["male", 1.98, 24],
  ["male", 1.75, 40],
  ["male", 1.7, 19],
])("a %s of %d m has the volume of BMI %d", (sex, height, bmi) => {
  const { figure } = personOf(tables, drawTraits(9, { sex, height, bmi, age: 40 }));
  const kilograms =
    1000 * volumeOf(morphWhole(figure.build, BODY_POINTS), triangulate(baseFile()).points) * figure.scale ** 3;
  expect(Math.abs(kilograms / height ** 2 - bmi)).toBeLessThan(1.5);
});

test("each level has fewer triangles, keeps the person's height, and is wholly skinned", async () => {
  const person = personOf(tables, drawTraits(3, PLAIN_CAST));
  const meshes = await Promise.all(LEVEL_ERRORS_METRES.map((_, level) => meshOfPerson(person, level)));
  meshes.forEach((mesh, level) => {
    if (level > 0) expect(mesh.indices.length).toBeLessThan(meshes[level - 1].indices.length);
    expect(Math.abs(heightsOf(mesh).at(-1) - heightsOf(meshes[0]).at(-1))).toBeLessThanOrEqual(
      2.5 * LEVEL_ERRORS_METRES[level],
    );
    expect(
      upTo(mesh.weights.length / 4).every(
        (vertex) => mesh.weights.subarray(vertex * 4, vertex * 4 + 4).reduce((a, b) => a + b, 0) === 255,
      ),
    ).toBe(true);
  });
  expect(meshes.at(-1).indices.length / 3).toBeLessThan(200);
});
