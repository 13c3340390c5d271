// A program written against a release keeps working. `surface.txt` only ever gains lines.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { surface } from "./surface.ts";

const FILE = "test/promises/surface.txt";
const [promised, offered] = [
  new Set(readFileSync(FILE, "utf8").split(/\r?\n/).filter(Boolean)),
  new Set(await surface()),
];

test("every export, type, command, flag, variable and key that was promised is still there", () => {
  expect(promised.size).toBeGreaterThan(0);
  expect([...promised].filter((line) => !offered.has(line))).toEqual([]);
});

test("nothing is offered that has not been promised on purpose", () => {
  const added = [...offered].filter((line) => !promised.has(line));
  if (process.env.CROWDFARM_TEST_PROMISE) writeFileSync(FILE, `${[...promised, ...added].sort().join("\n")}\n`);
  expect(added, "To promise these for good, run this test once with CROWDFARM_TEST_PROMISE=1").toEqual([]);
});
