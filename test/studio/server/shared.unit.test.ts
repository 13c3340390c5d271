import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { mergeLayers } from "../../../src/shot/include/merge.ts";
import { loadShot, loadUnsavedShot } from "../../../src/shot/load.ts";
import { listSources } from "../../../studio/server/document/shared/overrides.ts";
import { overrideKeys } from "../../../studio/server/document/shared/own-keys.ts";
import { scratch, write } from "../../support/workspace.ts";
import { opened, read, remove, rename, set } from "../support/document.ts";

afterEach(() => vi.unstubAllEnvs());

const SHOW = `# The show
camera: { position: [0, 2, 9], focalLength: 50 }
clips: clips
crowds:
  fans: # They stand
    place: { points: [[0, 0]] }
    timeline: [{ frame: 1001, say: hello.wav }]
  kids: { place: { points: [[3, 0]] } }
`;
const SHOT = `version: 1
include: ["\${SHOW}/show.yaml"] # Shared
crowds:
  own: { place: { points: [[5, 0]] } } # Mine
`;

async function sequence(shot = SHOT) {
  const root = scratch();
  const show = write(root, "show/show.yaml", SHOW);
  write(root, "show/clips/bow.bvh", "");
  vi.stubEnv("SHOW", join(root, "show"));
  return { ...(await opened(shot, join(root, "shots"))), show };
}

test("a change is written as an override, and nothing is flattened or lost", async () => {
  const { document, file, show } = await sequence();
  await document.save();
  expect(read(file)).toBe(SHOT);
  const { timeline } = document.state.written.crowds.fans;
  await document.edit("Edit", [set("camera.focalLength", 85), remove("crowds.kids"), rename("crowds.own", "mine")]);
  await document.edit("Cue", [set("crowds.fans.timeline", [...timeline, { frame: 1002, play: "bow" }])]);
  expect((await loadUnsavedShot(document.draft)).shot).toEqual(document.loaded.shot);
  await document.save();

  expect(read(show)).toBe(SHOW);
  expect(read(file)).toContain(SHOT.replace("own", "mine"));
  const { camera, crowds, ...rest } = parse(read(file));
  expect([camera, Object.keys(rest), crowds.kids]).toEqual([{ focalLength: 85 }, ["version", "include"], null]);
  expect(crowds.fans).toEqual({
    timeline: [
      { frame: 1001, say: "../show/hello.wav" },
      { frame: 1002, play: "bow" },
    ],
  });
  expect((await loadShot(file)).shot).toEqual(document.loaded.shot);
});

test("it asks about a shared value, which can move to the shared file, and back by undoing", async () => {
  const { document, file, show } = await sequence();
  await document.edit("Add", [set("crowds.more", { place: { points: [[7, 0]] } })]);
  expect(document.state.question).toEqual([]);
  await document.step(-1);
  await document.edit("Edit", [set("camera.focalLength", 85), set("crowds.fans.say", "a.wav"), remove("crowds.kids")]);
  const { question, shot } = document.state;
  expect(question.map(({ path }) => path.join(".")).sort()).toEqual([
    "camera.focalLength",
    "crowds.fans.say",
    "crowds.kids",
  ]);
  await document.share(question.map(({ path }) => path));
  await document.save();
  expect(document.state.shot).toEqual(shot);
  expect(read(file)).toBe(SHOT);
  expect(read(show)).toBe(SHOW.replace("50", "85").replace(/ {2}kids.*/, '    say: "../shots/a.wav"'));
  await document.step(-1);
  await document.save();
  expect(read(show)).toBe(SHOW);
  await document.revert([["crowds", "kids"]]);
  expect(Object.keys(document.loaded.shot.crowds)).toEqual(["fans", "kids", "own"]);
});

test("it says where each value is written, and follows a shared file and a folder on disk", async () => {
  const { document, file, show, rewrite } = await sequence();
  const sourceOf = (wanted) => listSources(document.loaded.merged).find(({ key }) => key === wanted);
  expect(sourceOf("camera.focalLength")).toMatchObject({ value: "50", place: { file: show, line: 2 } });
  expect(sourceOf("crowds.own").place).toMatchObject({ file, line: 4 });
  await rewrite(SHOW.replace("50", "24"), "../show/show.yaml");
  await rewrite("", "../show/clips/hop.bvh");
  expect(document.loaded.shot.camera.focalLength).toBe(24);
  expect(Object.keys(document.loaded.shot.clips)).toEqual(["bow", "hop"]);
  expect(document.state.unsaved).toBe(false);
});

test("a clip is added beside a folder that the shot names", async () => {
  const { document, file } = await sequence("version: 1\nclips: ../show/clips\n");
  await document.edit("Clips", [set("clips.hop", "hop.bvh"), set("clips.bow.loop", true)]);
  await document.save();
  expect(parse(read(file)).clips).toEqual(["../show/clips", { bow: { loop: true }, hop: "hop.bvh" }]);
});

test("a shared look's file is edited, and an included look moves to a file whole", async () => {
  const folder = scratch();
  write(folder, "show.yaml", "look: day.yaml\n");
  write(folder, "dusk.yaml", "look: { exposure: 1 }\n");
  const day = write(folder, "day.yaml", "exposure: 1\n");
  const { document, rewrite } = await opened("version: 1\ninclude: show.yaml\n", folder);
  await document.edit("Light", [set("look.exposure", 2)]);
  await document.save();
  expect(read(day)).toBe("exposure: 2\n");
  await rewrite("version: 1\ninclude: dusk.yaml\nlook: { tone: none }\n");
  await document.moveLook("own");
  expect(document.loaded.shot.look).toMatchObject({ exposure: 1, tone: "none" });
});

test("a change to a shared file that would break another shot is refused", async () => {
  const { document, folder } = await sequence();
  write(
    folder,
    "other.yaml",
    `${SHOT}  kids: { face: 90, place: { points: null, formation: { at: [0, 0], rows: 1, columns: 2 } } }\n`,
  );
  await document.edit("Delete", [remove("crowds.kids")]);
  await expect(document.share([["crowds", "kids"]])).rejects.toThrow(/would break other\.yaml/);
});

test.each([
  [set("include", "other.yaml"), /text editor/],
  [set("set.file", `\${SHOW}/secret.glb`), /has a variable/],
  [set("set.file", `\${SHOW}`), /has a variable/],
  [set("set.file", "../show/secret.glb"), /outside the shot's folder/],
  [set("characters", "../show/clips/.."), /outside the shot's folder/],
  [rename("crowds.fans", "crowd"), /comes from show\.yaml/],
])("the page cannot reach past the studio's limits: %j", async (patch, refusal) => {
  const { document } = await sequence();
  await expect(document.edit("Edit", [patch])).rejects.toThrow(refusal);
  expect(document.state.unsaved).toBe(false);
});

test("whatever is wanted, the override that is written merges into exactly that", () => {
  const key = fc.constantFrom("a", "b", "c");
  const within = (inner) => fc.dictionary(key, fc.oneof(fc.nat(1), inner), { noNullPrototype: true });
  const mapping = within(within(within(fc.nat(1))));
  const layer = (data) => ({ file: "shot.yaml", data, placeOf: () => undefined, isBlank: () => false });
  fc.assert(
    fc.property(mapping, fc.array(mapping, { minLength: 1 }), (below, steps) => {
      let own = {};
      let before = below;
      for (const after of steps) {
        own = overrideKeys(own, below, before, after);
        expect(mergeLayers("shot.yaml", [layer(below), layer(own)]).data).toEqual(after);
        before = after;
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
