// Users' names stay text in everything that other programs read.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportShot } from "../../farm/operations.ts";
import { assetPath, primName, quoted } from "../../src/export/usd/usda.ts";
import { manifestOf } from "../../src/formats/exr/cryptomatte.ts";
import { loadShot } from "../../src/shot/load.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";
import { scratch, writeShot } from "../support/workspace.ts";

const NAMES = ["-1+1", "=A1", "+a", "@b", "100% %s", `it's "so"; \\`];

test("in a CSV, no name is a formula or spills into the next cell", async () => {
  const folder = scratch();
  const crowds = Object.fromEntries(NAMES.map((name, x) => [name, { cast: "it", place: { points: [[x, 0]] } }]));
  const loaded = await loadShot(writeShot(folder, { frames: "1001", characters: { it: PLAIN_CAST }, crowds }));
  await exportShot(loaded, join(folder, "a.csv"), { out: join(folder, "out") });
  const rows = readFileSync(join(folder, "a.csv"), "utf8").trim().split("\n").slice(1);
  expect(rows.map((row) => row.split(",1001,")[0]).sort()).toEqual(
    ["'-1+1/0", "'=A1/0", "'+a/0", "'@b/0", "100% %s/0", `"it's ""so""; \\/0"`].sort(),
  );
});

test("in USD, a string keeps its spelling, and names that differ give identifiers that differ", () => {
  for (const name of NAMES) expect(JSON.parse(quoted(name))).toBe(name);
  const prims = [...NAMES, "a b", "a-b", "a_b", "7"].map(primName);
  for (const prim of prims) expect(prim).toMatch(/^[A-Za-z_]\w*$/);
  expect(new Set(prims).size).toBe(prims.length);
  expect(["./-a %d.usda", "./a@b.usda"].map(assetPath)).toEqual(["@./-a %d.usda@", "@@@./a@b.usda@@@"]);
});

test("in a matte's manifest, every name reads back", () => {
  expect(Object.keys(JSON.parse(manifestOf(NAMES)))).toEqual(NAMES.toSorted());
});
