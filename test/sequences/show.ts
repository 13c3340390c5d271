// A show whose shots share one cast, set and folder of clips.
import { join } from "node:path";
import { expect } from "vitest";
import { cardsGlb } from "../support/files/props.ts";
import { builtInBvh, crowdfarm, scratch, write } from "../support/workspace.ts";

const SHARED = `version: 1
frames: 1001-1002
resolution: 128x64
camera: { position: [0, 1.5, 7], target: [0, 1, 0] }
set: { files: [{ file: wall.glb, roles: [visible] }] }
clips: clips
characters: { extra: { seed: 1, sex: female, age: 30 } }
`;

export const standing = (x, play) => `{ cast: extra, place: { points: [[${x}, 0]] }, play: ${play} }`;

/** Each shot is `shots/NAME.yaml`, and holds those lines after its `include`. */
export async function writeShow(shots, root = scratch()) {
  write(root, "show/show.yaml", SHARED);
  write(root, "show/wall.glb", await cardsGlb({ at: [0, 1, -3], size: [4, 2] }));
  write(root, "show/clips/greet.bvh", builtInBvh("wave"));
  write(root, "show/clips/rest.bvh", builtInBvh("idle"));
  const writeShot = (name, lines) =>
    write(root, `shots/${name}.yaml`, `version: 1\ninclude: ["\${SHOW}/show.yaml"]\n${lines}\n`);
  for (const [name, lines] of Object.entries(shots)) writeShot(name, lines);
  const options = { cwd: root, env: { SHOW: join(root, "show"), CROWDFARM_FARM: "" } };
  const run = (...args) => crowdfarm(args, options);
  return {
    root,
    options,
    writeShot,
    run,
    /** The lines that a command prints, which must succeed. */
    async json(...args) {
      const { status, stdout, stderr } = await run(...args, "--json");
      expect(status, stderr).toBe(0);
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
    replaceClip: () => write(root, "show/clips/greet.bvh", builtInBvh("clap")),
  };
}
