import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { listFolder, listShots } from "../../src/shot/folder.ts";
import { formatResolved } from "../../src/shot/include/resolved.ts";
import { loadShot } from "../../src/shot/load.ts";
import { scratch, write } from "../support/workspace.ts";

afterEach(() => vi.unstubAllEnvs());

/** Writes those files, and gives the path of the first. */
function project(files, folder = scratch()) {
  const [file] = Object.entries(files).map(([name, text]) => write(folder, name, text));
  return { folder, file, load: () => loadShot(file) };
}

const variable = (name) => `\${${name}}`;
const ONE = "{ place: { points: [[0, 0]] } }";

test("mappings merge, the nearer file wins, lists are replaced and null takes away", async () => {
  const { shot } = await project({
    "a.yaml": "version: 1\ninclude: [b.yaml, c.yaml]\ncamera: { position: [1, 2, 3] }\ncrowds: { gone: null, last: ~ }",
    "b.yaml": `include: d.yaml\nseed: 2\nfps: 25\ncrowds: { kept: { face: 90 }, last: ${ONE} }`,
    "c.yaml": "include: d.yaml\nfps: 30\ncrowds: { gone: null, kept: { play: null } }",
    "d.yaml": `name: base\nseed: 1\ncamera: { position: [9, 9, 9], focalLength: 85 }
crowds: { gone: ${ONE}, kept: { place: { points: [[0, 0]] }, play: wave } }`,
  }).load();
  // c.yaml reaches d.yaml again, which must not undo the seed of b.yaml.
  expect(shot).toMatchObject({ name: "a", seed: 2, fps: [30, 1], camera: { position: [1, 2, 3], focalLength: 85 } });
  expect(Object.keys(shot.crowds)).toEqual(["kept"]);
  expect(shot.crowds.kept).toMatchObject({ face: 90, place: { points: [[0, 0]] } });
  expect(shot.crowds.kept.play).toBeUndefined();
});

test("a merged shot is the one that would be written out, with each path relative to the file that held it", async () => {
  const keys = (up) => `
set: { files: [${up}a.glb, { file: ${up}b.glb }] }
tables: ${up}tables.yaml
clips: { stroll: ${up}stroll.bvh }
characters: { fan: { decals: { top: { chest: { text: a.png }, back: { image: ${up}a.png } } } } }
look: { environment: ${up}sky.hdr }
crowds:
  all:
    place: { points: ${up}marks.csv }
    motion: [stroll, ${up}captures]
    timeline: [{ frame: 1001, say: [${up}hello.wav] }]`;
  const { folder, load } = project({
    "shots/a.yaml": "version: 1\ninclude: ..\\show\\all.yaml",
    "show/all.yaml": keys(""),
    "shots/flat.yaml": `version: 1\nname: a${keys("../show/")}`,
  });
  const { shot, merged } = await load();
  expect(shot).toEqual((await loadShot(join(folder, "shots/flat.yaml"))).shot);

  const text = formatResolved(merged, folder);
  expect(text).toContain("version: 1 # shots/a.yaml:1\n");
  expect(text).toContain("points: ../show/marks.csv # show/all.yaml:9\n");
  expect(parse(text)).toEqual(merged.data);
});

test("variables are expanded in paths alone, in a shot, in what it includes and in its look", async () => {
  const { folder, load } = project({
    "shots/a.yaml": `version: 1\ninclude: "${variable("SHOW")}/all.yaml"\nclips: { odd: "$${variable("X")}.bvh" }`,
    "show/all.yaml": `look: day.yaml\nset:\n  file: ${variable("SET")}/../set.glb
characters: { fan: { decals: { top: { chest: { text: "${variable("SHOW")}" } } } } }`,
    "show/day.yaml": `environment: ${variable("SHOW")}/sky.hdr`,
  });
  vi.stubEnv("SHOW", join(folder, "show"));
  vi.stubEnv("SET", "sets/street");
  const { shot } = await load();
  expect(shot.set[0].file).toBe(join(folder, "show/sets/set.glb"));
  expect(shot.look.environment).toBe(join(folder, "show/sky.hdr"));
  expect(shot.clips.odd.file).toBe(join(folder, "shots", `${variable("X")}.bvh`));
  expect(shot.characters.fan.decals.top.chest.text).toBe(variable("SHOW"));
});

test("a folder names each of its files, which can then be tuned or taken away", async () => {
  const { folder, load } = project({
    "shots/a.yaml": "version: 1\ninclude: ../show.yaml\nclips: [own, { wave: { loop: false }, junk: null }]",
    "show.yaml": "clips: clips/\ncharacters: [models, { knight: { height: 2 } }]",
    ...Object.fromEntries(
      ["clips/wave.BVH", "clips/junk.fbx", "clips/run.v2.glb", "clips/._wave.bvh", "clips/notes.txt"]
        .concat("shots/own/bow.bvh", "models/knight.vrm", "models/knight.png")
        .map((name) => [name, ""]),
    ),
  });
  const { shot } = await load();
  expect(shot.clips).toEqual({
    "run.v2": { file: join(folder, "clips/run.v2.glb") },
    wave: { file: join(folder, "clips/wave.BVH"), loop: false },
    bow: { file: join(folder, "shots/own/bow.bvh") },
  });
  expect(shot.characters).toEqual({ knight: { file: "../models/knight.vrm", height: 2 } });
});

const INCLUDES_B = "version: 1\ninclude: b.yaml\n";
const doubling = Array.from({ length: 40 }, (_, at) => [`${at}.yaml`, `\ninclude: [${at + 1}.yaml, ${at + 1}.yaml]`]);

test.each([
  ["a circle", { "b.yaml": "seed: 1\ninclude: [a.yaml]" }, /b\.yaml:2:11 .*circle: a\.yaml > b\.yaml > a\.yaml/],
  ["a missing file", { "b.yaml": "include:\n  - nowhere.yaml" }, /b\.yaml:2:5 The file .*nowhere\.yaml does not exist/],
  ["an unset variable", { "b.yaml": `\ninclude: ${variable("UNSET")}/c.yaml` }, /b\.yaml:2:10 .*UNSET\} is not set/],
  ["one in a value", { "b.yaml": `set:\n  file: ${variable("UNSET")}/a.glb` }, /b\.yaml:2:9 .*UNSET\} is not set/],
  [
    "an include that multiplies itself",
    { "b.yaml": "include: 0.yaml", ...Object.fromEntries(doubling), "40.yaml": "seed: 1" },
    /^\S+\d\.yaml:2:\d+ That passes the limit of 1000 includes[^\n]*$/,
  ],
  ["a wrong value", { "b.yaml": "camera:\n  focalLength: wide" }, /b\.yaml:2:16 camera\.focalLength is "wide"/],
  ["an unknown key", { "b.yaml": "seed: 1\ncamra: {}" }, /b\.yaml:2:1 .*Did you mean "camera"/],
  ["a later format", { "b.yaml": "version: 2" }, /b\.yaml:1:10 .*format 2/],
  ["no keys", { "b.yaml": "- 1" }, /b\.yaml:1:1 This cannot be included/],
  [
    "a misspelt removal",
    { "a.yaml": `${INCLUDES_B}crowds: { kidz: null }`, "b.yaml": `crowds: { kids: ${ONE} }` },
    /a\.yaml:3:11 There is no crowds\.kidz to take away\. Did you mean "kids"/,
  ],
  [
    "a key that was left blank",
    { "a.yaml": `${INCLUDES_B}crowds:`, "b.yaml": `crowds: { kids: ${ONE} }` },
    /a\.yaml:3:\d+ crowds is empty/,
  ],
  ["a missing folder", { "b.yaml": "clips:\n  - nowhere" }, /b\.yaml:2:5 .*nowhere does not exist/],
  ["two files of one name", { "b.yaml": "clips: c", "c/a.bvh": "", "c/a.fbx": "" }, /b\.yaml:1:8 .*a\.fbx cannot be/],
  [
    "a mistake beside a folder",
    { "b.yaml": "clips:\n  - c\n  - a: { loop: 3 }", "c/a.bvh": "" },
    /b\.yaml:3:16 clips\.a\.loop is 3/,
  ],
  ["a pattern with no version", { "b.yaml": 'output: { naming: "{shot}.{frame}" }' }, /b\.yaml:1:19 .*needs both/],
  ["one that leads elsewhere", { "b.yaml": 'output: { naming: "a/{version}{frame}" }' }, /cannot name files/],
])("%s is reported where it is written", async (_, files, error) => {
  await expect(project({ "a.yaml": INCLUDES_B, ...files }).load()).rejects.toThrow(error);
});

test("a circle through a linked folder is found", async () => {
  const { folder, load } = project({ "a.yaml": "version: 1\ninclude: again/a.yaml" });
  symlinkSync(folder, join(folder, "again"), "junction");
  await expect(load()).rejects.toThrow(/a\.yaml:2:10 .*circle/);
});

test("a folder's shots are the files that state a version and that no other names", async () => {
  const { folder } = project({
    "a.yaml": "version: 1\ninclude: [action.yaml]\ntables: tables.yaml",
    "b.yml": `version: 1\ninclude: ${variable("UNSET")}/cast.yaml`,
    "action.yaml": "version: 1",
    "cast.yaml": "version: 1",
    "tables.yaml": "version: 1",
    "look.yaml": "exposure: 1",
    "a.unsaved.yaml": "version: 1",
    "broken.yaml": "version: 1\ncrowds: [",
    "junk.yaml": "[",
    "ring1.yaml": "version: 1\ninclude: ring2.yaml",
    "ring2.yaml": "include: ring1.yaml",
    "inner/c.yaml": "version: 1",
    "empty/look.yaml": "exposure: 1",
  });
  const shots = ["a.yaml", "b.yml", "broken.yaml", "ring1.yaml"].map((name) => join(folder, name));
  expect((await listFolder(folder)).shots).toEqual(shots);
  expect((await listShots([shots[1], folder])).map(({ file }) => file).sort()).toEqual(shots);
  await expect(listShots([join(folder, "empty")])).rejects.toThrow(/holds no shot/);
});
