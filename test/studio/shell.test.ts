import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { builtInBvh, scratch, until, write } from "../support/workspace.ts";
import { openStudio } from "./support/harness.ts";

const SMALL = { width: 800, height: 480 };
const MARKUP = "<img onerror=alert(1) src=x>";
const SHOT = `# By hand\r\nversion: 1\r\nseed:   3  # lucky\r\nresolution: 256x144\r\n`;

test("settings keep the file's layout, and a broken file and a conflict are each shown and got over", async () => {
  const folder = scratch();
  const file = write(folder, "shot.yaml", SHOT);
  write(folder, "clips/stroll.bvh", builtInBvh("walk"));
  const studio = await openStudio(file, SMALL);
  const shown = async (label) => (await studio.control(label)).evaluate(({ value }) => value);
  await studio.press("Alt+5");
  await studio.type("Resolution", "wide");
  await studio.sees('"wide" is not a resolution');
  await until(async () => (await shown("Resolution")) === "256x144", "the field to go back");
  await studio.type("Seed", 12);
  await studio.type("Frames", "1-24");
  await studio.choose("Frame rate", "23.976");
  await studio.choose("Add a clip", "clips/stroll.bvh");
  await studio.save();
  const saved = `${SHOT.replace("3 ", "12 ")}frames: 1-24\r\norigin: 1\r\nfps: 23.976\r\nclips: { stroll: clips/stroll.bvh }\r\n`;
  expect(readFileSync(file, "utf8")).toBe(saved);

  write(folder, "shot.yaml", saved.replace("seed", "sed"));
  await studio.sees('shot.yaml:3:1The key "sed" is not known here.');
  expect(await shown("Seed")).toBe("12");
  write(folder, "shot.yaml", saved.replace("12 ", "13 "));
  await until(async () => (await shown("Seed")) === "13", "the change on disk");
  expect(await studio.page.$("[role=alert]")).toBeNull();

  await studio.type("Seed", 14);
  await studio.sees("unsaved");
  write(folder, "shot.yaml", saved.replace("12 ", "13 ").replace("1-24", "1-12"));
  await studio.click("Keep both");
  await studio.sees("Both sets of changes are kept");
  await studio.save();
  expect(readFileSync(file, "utf8")).toBe(saved.replace("12 ", "14 ").replace("1-24", "1-12"));
  await studio.stop();
  await studio.sees("The studio has stopped");
  expect(studio.errors).toEqual([]);
});

test("in every panel, names are only text, and each control has a label and can be reached by keys", async () => {
  const [folder, name] = [scratch(), JSON.stringify(MARKUP)];
  const text = `${SHOT}name: ${name}\npaths: { ${name}: { points: [[0, 0], [9, 0]] } }
crowds: { ${name}: { place: { points: [[0, 0]] }, move: { follow: ${name} } } }\n`;
  const studio = await openStudio(write(folder, "shot.yaml", text), SMALL);
  const { page } = studio;
  await studio.control(MARKUP);
  const panels = await page.$$eval("[role=tab]", (tabs) => tabs.map((tab) => tab.textContent));
  expect(panels).toHaveLength(6);
  for (const panel of panels) {
    await studio.click(panel);
    await page.waitForSelector(`[aria-label='${panel} panel'] :is(button, input, select)`);
    const faults = await page.$$eval("button, input, select, img[onerror]", (all) =>
      all
        .filter((each) => each.checkVisibility({ visibilityProperty: true }) && each.role !== "tab")
        .filter(
          (each) =>
            each.tabIndex < 0 ||
            !(each.ariaLabel || each.labels?.length || (each.matches("button") && each.textContent)),
        )
        .map((each) => each.outerHTML),
    );
    expect(faults, panel).toEqual([]);
  }
  write(folder, "shot.yaml", `${text}${name}: 1\n`);
  await studio.sees(`The key "${MARKUP}" is not known here`);
  expect([await page.$("img[onerror]"), await page.title(), studio.errors]).toEqual([
    null,
    `${MARKUP} – crowdfarm`,
    [],
  ]);
});
