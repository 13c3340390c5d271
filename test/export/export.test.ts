import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { validateBytes } from "gltf-validator";
import { expect, test } from "vitest";
import { exportCrowd, loadShot } from "../../index.ts";
import { JOINTS } from "../../src/rig/humanoid.ts";
import { PLAIN_CAST, rehearse } from "../support/rehearsal.ts";
import { scratch, writeShot } from "../support/workspace.ts";

const SHOT = {
  frames: "1001-1025",
  characters: { it: PLAIN_CAST },
  crowds: {
    pair: {
      cast: "it",
      place: {
        points: [
          [0, 12],
          [1, 12],
        ],
      },
      move: { heading: 90, speed: 1.2 },
    },
    '=odd "one"': { cast: "it", place: { points: [[5, 5]] }, face: -90 },
  },
};

async function exported(name, options = {}) {
  const folder = scratch();
  await exportCrowd(await loadShot(writeShot(folder, SHOT)), join(folder, name), {
    out: join(folder, "out"),
    ...options,
  });
  return readFileSync(join(folder, name));
}

test("a CSV has a row for each agent in each frame, and names stay text", async () => {
  expect(String(await exported("a.csv", { frames: "1001,1021" })).split("\n")).toEqual([
    "agent,frame,x,y,z,heading",
    `"'=odd ""one""/0",1001,5,0,5,270`,
    "pair/0,1001,0,0,12,90",
    "pair/1,1001,1,0,12,90",
    `"'=odd ""one""/0",1021,5,0,5,270`,
    "pair/0,1021,1,0,12,90",
    "pair/1,1021,2,0,12,90",
    "",
  ]);
});

test("a GLB passes Khronos's validator, and needs no extension", async () => {
  const { issues, info } = await validateBytes(new Uint8Array(await exported("a.glb")));
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
  expect(info).toMatchObject({ animationCount: 1, hasSkins: true });
  expect(info.extensionsUsed).toBeUndefined();
});

test("a GLB's joints are where the renderer poses them, from time 0 at the first frame exported", async () => {
  const root = (
    await new NodeIO().readBinary(await exported("a.glb", { agents: ["pair/*"], frames: "1013-1025", level: 4 }))
  ).getRoot();
  expect(
    root
      .getDefaultScene()
      .listChildren()
      .map((node) => node.getName()),
  ).toEqual(["pair/0", "pair/1"]);
  for (const channel of root.listAnimations()[0].listChannels()) {
    const sampler = channel.getSampler();
    expect([sampler.getInput().getCount(), sampler.getInput().getScalar(0), sampler.getInput().getScalar(6)]).toEqual([
      13, 0, 0.25,
    ]);
    channel
      .getTargetNode()
      [channel.getTargetPath() === "rotation" ? "setRotation" : "setTranslation"](
        sampler.getOutput().getElement(6, []),
      );
  }
  const { joints } = await (await rehearse(SHOT)).at("pair/1", 0.75);
  for (const name of JOINTS) {
    const [x, y, z] = root
      .listNodes()
      .find((node) => node.getName() === `pair/1:${name}`)
      .getWorldTranslation();
    expect(joints[name].distanceTo({ x, y, z })).toBeLessThan(1e-4);
  }
});

test("an unknown format or agent is refused", async () => {
  await expect(exported("a.obj")).rejects.toThrow(/Use \.csv, \.glb or \.usda/);
  await expect(exported("a.csv", { agents: ["piar/*"] })).rejects.toThrow(
    /No agent matches "piar\/\*"\. Did you mean "pair\/\*"\?/,
  );
});
