import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, write } from "../support/workspace.ts";
import { read } from "./support/document.ts";
import { openStudio } from "./support/harness.ts";

const SHOT = "version: 1\ninclude: show.yaml\n";

test("the studio opens a folder, and asks whether a change is for one shot or for all", async () => {
  const folder = scratch();
  const show = write(folder, "show.yaml", "version: 1\nresolution: 64x36\nseed: 4 # Ours\n");
  const [first, second] = ["a.yaml", "b.yaml"].map((name) => write(folder, name, SHOT));
  const studio = await openStudio(folder, { cwd: folder });
  const { page } = studio;
  await studio.click("Shot");
  await studio.type("Seed", "5");
  await studio.sees("Is the change to seed for this shot, or for every shot that includes show.yaml?");
  await studio.click("This shot only");

  await Promise.all([page.waitForNavigation(), studio.choose("Open a shot", "b.yaml")]);
  await studio.click("Shot");
  await studio.click("From show.yaml");
  await studio.sees("seed 4line 3");
  await studio.type("Seed", "6");
  await studio.click("Change show.yaml");
  await studio.sees("seed 6line 3");
  await studio.save();
  expect([read(show), read(second)]).toEqual(["version: 1\nresolution: 64x36\nseed: 6 # Ours\n", SHOT]);

  await studio.call("document/save", {});
  expect(read(first)).toBe(`${SHOT}seed: 5\n`);
  await expect(studio.call("shots/open", { file: "show.yaml" })).rejects.toThrow(/no shot called/);
  await expect(studio.call("shots/open", { file: join("..", "a.yaml") })).rejects.toThrow(/no shot called/);
  expect((await fetch(new URL("/wrong/shot-1/document", studio.address))).status).toBe(403);
  expect(studio.errors).toEqual([]);
});
