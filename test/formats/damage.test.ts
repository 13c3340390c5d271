import { join } from "node:path";
import { expect, test } from "vitest";
import { judge } from "../../scripts/fuzz/judge.mjs";
import { bytesOf, mutant } from "../../scripts/fuzz/mutate.mjs";
import { TARGETS } from "../../scripts/fuzz/targets.mjs";
import { InputError } from "../../src/core/errors.ts";
import { scratch } from "../support/workspace.ts";

const [folder, SEED, CASES] = [scratch(), 1, 100];

test.each(Object.keys(TARGETS))("a damaged %s file gives finite numbers or a located error", async (name) => {
  const target = TARGETS[name];
  const [samples, file] = [await target.samples(), join(folder, name + target.ending)];
  for (const sample of samples)
    expect(await judge(target, bytesOf(sample), file)).toMatchObject({ refusals: [], faults: [] });
  const outcomes = new Set();
  for (let number = 0; number < CASES; number++) {
    const { faults, refusals, results } = await judge(target, mutant(samples, SEED, number), file);
    expect(faults, `case ${number} of: npx zx scripts/fuzz.mjs ${name} --seed ${SEED}`).toEqual([]);
    outcomes.add(refusals.length > 0 || results.includes("damaged"));
  }
  expect(outcomes, "some damage is noticed").toContain(true);
});

test("a crash, an error with no place and a number that is not finite are each a fault", async () => {
  const readers = [
    () => null.length,
    () => Promise.reject(new InputError(undefined, "Wrong.", "Mend it.")),
    () => ({ keys: new Map([["a", Float32Array.of(1e39)]]) }),
  ];
  expect((await judge({ readers }, Buffer.alloc(0), join(folder, "none"))).faults).toHaveLength(3);
});
