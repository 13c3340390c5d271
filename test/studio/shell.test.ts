import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/workspace.ts";
import { openStudio } from "./harness.ts";

test("a shot that does not exist is started, set and saved", async () => {
  const file = join(scratch(), "new.yaml");
  const studio = await openStudio(file);
  await studio.click("Shot");
  await studio.type("Seed", 12);
  await studio.save();
  expect(readFileSync(file, "utf8")).toContain("seed: 12");
  expect(studio.errors).toEqual([]);
});
