import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { Drawer } from "../../src/render/browser/drawer.ts";
import { draw } from "../support/drawing.ts";
import { PLAIN_CAST } from "../support/rehearsal.ts";

const SHOT = {
  frames: "1001-1008",
  characters: { it: { ...PLAIN_CAST, seed: 2 } },
  crowds: { a: { cast: "it", place: { points: [[0, 12]] }, move: { heading: 90 } } },
};

/** One of the browser's own helper processes. They share its process group. */
function helperOf(browser, type) {
  const rows = spawnSync("ps", ["-eww", "-o", "pid=,pgid=,args="], { encoding: "utf8" })
    .stdout.split("\n")
    .map((row) => row.trim().split(/\s+/));
  return rows
    .filter(([, group, ...args]) => Number(group) === browser && args.includes(`--type=${type}`))
    .map(([pid]) => Number(pid));
}

test.each([
  ["its context is lost", (browser) => helperOf(browser, "gpu-process").map((pid) => process.kill(pid, "SIGKILL"))],
  ["its page crashes", (browser) => helperOf(browser, "renderer").map((pid) => process.kill(pid, "SIGKILL"))],
  ["it hangs", (browser) => [process.kill(-browser, "SIGSTOP")]],
])("when %s the browser is replaced, and the frames are those of an untroubled render", async (_, harm) => {
  const clean = await draw(SHOT);
  const [drawer, warnings] = [new Drawer({ frameSeconds: 12 }), []];
  await draw({ ...SHOT, frames: "1001" }, { drawer });
  const browser = await drawer.pid();
  expect(harm(browser).length).toBeGreaterThan(0);
  const troubled = await draw(SHOT, { drawer, onWarning: (warning) => warnings.push(warning) });
  expect(await drawer.pid()).not.toBe(browser);
  await drawer.close();
  expect(warnings.join()).toMatch(/The browser failed.*Trying again/);
  expect(troubled.hashes()).toEqual(clean.hashes());
  expect(troubled.tiles).toEqual(clean.tiles);
  await expect.poll(() => helperOf(browser, "renderer"), { timeout: 20_000 }).toEqual([]);
});
