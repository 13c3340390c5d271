import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { freezeShot } from "../../../src/pipeline/commands/freeze.ts";
import { prepareJob } from "../../../src/pipeline/job/prepare.ts";
import { builtInBvh, scratch, write } from "../../support/workspace.ts";
import { opened, read, remove, rename, set } from "../support/document.ts";

const at = (x) => ({ points: [[x, 0]] });
const lane = {
  points: [
    [0, 0],
    [9, 0],
  ],
};
const shotOf = (keys) => stringify({ version: 1, frames: "1001-1002", ...keys }, { aliasDuplicateObjects: false });

/** Names each of its four things in every way that there is. */
const tangle = ({ crowd = "a", clip = "own", character = "hero", path = "lane" } = {}) => ({
  clips: { [clip]: "own.bvh" },
  characters: { [character]: { age: 40 } },
  paths: { [path]: lane },
  look: {
    materials: [
      { crowd, metal: 1 },
      { crowd: [crowd, "b"], roughness: 1 },
    ],
  },
  output: { layers: { lone: crowd, both: [crowd, "b"] } },
  crowds: {
    [crowd]: { place: at(0), triggers: [{ when: { frame: 1001 }, set: "alarmed" }] },
    b: {
      place: { points: [{ at: [2, 0], play: clip, cast: character }] },
      cast: { [character]: 1, robot: 2 },
      play: [clip, "idle"],
      move: { flee: `${crowd}/0`, beyond: 5 },
      mend: { within: 1, lock: [`${crowd}/*`, "b/0"] },
      filters: [{ look: `${crowd}/0` }, { noise: 2 }],
      timeline: [
        { frame: 1001, play: clip, mirror: true },
        { play: clip, loop: true, expression: "neutral" },
      ],
      triggers: [
        { when: { near: `${crowd}/*`, within: 3 }, play: "wave" },
        { when: { frame: 1002 }, look: `${crowd}/0`, play: clip },
        { when: { has: "alarmed" }, play: "wave" },
        { when: { arrive: true }, play: "wave" },
      ],
    },
    c: {
      place: { paint: [{ stroke: [[5, 5]] }, { stroke: [[5, 5]], radius: 9, play: clip }] },
      move: { follow: path },
      triggers: [{ when: { frame: 1002 }, move: { follow: path } }],
    },
    d: { place: at(7), move: { queue: { path } } },
    e: {
      place: at(-4),
      states: {
        rest: {
          use: "till",
          transitions: [{ when: { any: [{ not: { see: `${crowd}/*` } }, { after: 3 }] }, then: "chat" }],
        },
        chat: { meet: `${crowd}/*`, group: 3, play: clip, mirror: true, look: `${crowd}/0`, for: 1, then: "go" },
        go: { move: { follow: path } },
      },
    },
  },
  stations: { till: { ...at(-8), play: clip, enter: clip, queue: path } },
  edits: [
    { agents: `${crowd}/0`, duplicate: "twin", offset: [1, 1] },
    { agents: [`${crowd}/0+twin`], hide: true },
    { agents: `${crowd}/*,b/0`, except: `${crowd}/0`, turn: 5 },
    { agents: "b/0", look: `${crowd}/0`, frame: 1001, scale: 1.1 },
    { agents: "b/0", play: clip, mask: "upperBody", fade: 1 },
    { agents: "b/0", cast: character },
  ],
});

async function changed(patches, keys = tangle()) {
  const folder = scratch();
  write(folder, "own.bvh", builtInBvh("wave"));
  const { document } = await opened(shotOf(keys), folder);
  await document.edit("Change", patches);
  return document;
}

describe.each([
  ["crowd", "crowds", "a"],
  ["clip", "clips", "own"],
  ["character", "characters", "hero"],
  ["path", "paths", "lane"],
])("a %s", (kind, section, name) => {
  test("that is renamed leaves the shot that would have been written with that name", async () => {
    const { state } = await changed([rename(`${section}.${name}`, "new")]);
    expect(state.written).toEqual({ version: 1, frames: "1001-1002", ...tangle({ [kind]: "new" }) });
  });

  test("that is deleted leaves a sound shot that never names it, and one undo brings everything back", async () => {
    const document = await changed([remove(`${section}.${name}`)]);
    expect(JSON.stringify(document.state.written)).not.toMatch(new RegExp(`[",]${name}["/]`));
    expect(document.state.notice).toContain(`"${name}"`);
    expect((await prepareJob(document.loaded, {})).warnings.filter((each) => /\bID\b/.test(each))).toEqual([]);
    await document.step(-1);
    expect(document.state.unsaved).toBe(false);
  });
});

test("a deletion takes only what cannot do without the thing", async () => {
  const noCrowd = (await changed([remove("crowds.a")])).state.written;
  expect(noCrowd.edits.slice(0, 2)).toEqual([
    { agents: "b/0", turn: 5 },
    { agents: "b/0", scale: 1.1 },
  ]);
  expect(noCrowd.crowds.b).toMatchObject({
    mend: { lock: ["b/0"] },
    filters: [{ noise: 2 }],
    triggers: [{ when: { frame: 1002 }, play: "own" }],
  });
  expect([noCrowd.look, noCrowd.output]).toEqual([
    { materials: [{ crowd: ["b"], roughness: 1 }] },
    { layers: { both: ["b"] } },
  ]);
  const noClip = (await changed([remove("clips")])).state.written;
  expect([noClip.crowds.b.play, noClip.crowds.b.timeline]).toEqual([["idle"], [{ expression: "neutral" }]]);
  // Left with no clip, the wide stroke would have added people.
  expect(noClip.crowds.c.place.paint).toEqual([{ stroke: [[5, 5]] }]);
  expect((await changed([remove("edits.0")])).state.written.edits).toEqual(tangle().edits.slice(2));
});

test("a clip that stood in for a built-in one leaves its players to that, and a part is followed to its wearers", async () => {
  const crowds = { a: { place: at(0), play: "wave" } };
  expect((await changed([remove("clips")], { clips: { wave: "own.bvh" }, crowds })).state.written.crowds).toEqual(
    crowds,
  );
  const dressed = { parts: { lid: { file: "lid.glb", zone: "hat" } }, characters: { hero: { hat: "lid", age: 9 } } };
  expect((await changed([rename("parts.lid", "pot")], dressed)).state.written.characters.hero.hat).toBe("pot");
  expect((await changed([remove("parts.lid")], dressed)).state.written.characters.hero).toEqual({ age: 9 });
});

test("a path that places a crowd is renamed with it, and cannot be deleted", async () => {
  const placed = { paths: { lane }, crowds: { a: { place: { rows: { along: "lane" } } } } };
  expect((await changed([rename("paths.lane", "row")], placed)).state.written.crowds.a.place.rows.along).toBe("row");
  await expect(changed([remove("paths.lane")], placed)).rejects.toThrow(
    'The crowd "a" is placed along the path "lane"',
  );
});

test("a crowd that takes the name of one deleted in a text editor inherits no edits", async () => {
  const edits = [
    { agents: "gone/*", hide: true },
    { agents: "a/0", turn: 5 },
  ];
  const { document } = await opened(shotOf({ crowds: { a: { place: at(0) } }, edits }));
  expect(document.state.reserved).toEqual(["gone"]);
  await document.edit("Rename", [rename("crowds.a", "gone")]);
  expect([document.state.written.edits, document.state.reserved]).toEqual([[{ agents: "gone/0", turn: 5 }], []]);
});

describe("frozen paths", () => {
  async function frozenShot() {
    const { document, folder } = await opened(shotOf({ crowds: { a: { place: at(0) }, b: { place: at(3) } } }));
    const { file } = await freezeShot(document.loaded);
    const frozen = () => (existsSync(file) ? JSON.parse(read(file)).agents : {});
    return { document, folder, file, frozen, original: read(file) };
  }

  test("serve the saved shot until a deletion is saved, and come back when that is undone", async () => {
    const { document, folder, file, frozen, original } = await frozenShot();
    await document.edit("Delete", [remove("crowds.a")]);
    expect([read(file), document.state.reserved]).toEqual([original, ["a"]]);
    await document.save();
    expect([Object.keys(frozen()), document.state.reserved]).toEqual([["b/0"], []]);
    await document.edit("Delete", [remove("crowds.b")]);
    await document.save();
    expect(readdirSync(folder)).toEqual(["shot.yaml"]);
    await document.step(-1);
    await document.step(-1);
    expect(read(file)).toBe(original);
  });

  test("follow a rename", async () => {
    const { document, file, frozen, original } = await frozenShot();
    const before = frozen();
    await document.edit("Rename", [rename("crowds.a", "c")]);
    expect(frozen()).toEqual({ ...before, "c/0": before["a/0"] });
    await document.step(-1);
    expect(read(file)).toBe(original);
    await document.step(1);
    await document.save();
    expect(frozen()).toEqual({ "b/0": before["b/0"], "c/0": before["a/0"] });
  });

  test("never pass to a new crowd of the same name, and are put back if that is not saved", async () => {
    const { document, folder, file, frozen, original } = await frozenShot();
    await document.edit("Delete", [remove("crowds.a")]);
    await document.edit("Add", [set("crowds.a", { place: at(6) })]);
    expect([Object.keys(frozen()), read(join(folder, "shot.frozen.disk.json"))]).toEqual([["b/0"], original]);
    await document.close();
    expect(read(file)).toBe(original);

    const { document: next } = await opened(null, folder);
    await next.answerOffer(next.state.offers[0].id, true);
    expect(Object.keys(frozen())).toEqual(["b/0"]);
  });

  test("stay when their crowd is deleted in a text editor", async () => {
    const { document, folder, file, original } = await frozenShot();
    write(folder, "shot.yaml", shotOf({ crowds: { b: { place: at(3) } } }));
    await document.edit("Seed", [set("seed", 2)]);
    await document.save();
    expect([read(file), document.state.reserved]).toEqual([original, ["a"]]);
  });
});
