// Whatever a shot says is either heeded or remarked on, and a refusal names the real cause.

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { renderShot } from "../../farm/operations.ts";
import { exportCrowd, loadShot as open } from "../../index.ts";
import { featuresOf } from "../../src/character/casting/agent-features.ts";
import { writeSnapshot } from "../../src/character/library/snapshots.ts";
import { defaultTables } from "../../src/character/tables/load.ts";
import { freezeShot } from "../../src/pipeline/commands/freeze.ts";
import { publishSubject } from "../../src/pipeline/commands/kit/publish.ts";
import { openKitSource } from "../../src/pipeline/commands/kit/source.ts";
import { resolveSubjects } from "../../src/pipeline/commands/kit/subjects.ts";
import { prepareAndWarn } from "../../src/pipeline/job/for-command.ts";
import { loadShot } from "../../src/shot/load.ts";
import { figureGlb } from "../character/imported/figure.ts";
import { boxesGlb } from "../support/placing.ts";
import { crowdfarm, scratch, write } from "../support/workspace.ts";

function shotIn(folder, text, files = {}) {
  for (const [name, content] of Object.entries(files)) write(folder, name, content);
  return write(folder, "shot.yaml", `version: 1\n${text}\n`);
}
const check = async (text, files = {}, folder = scratch()) =>
  prepareAndWarn(await loadShot(shotIn(folder, text, files)), {});
const warningsOf = async (...args) => (await check(...args)).warnings;
const one = (keys = "") => `crowds: { a: { place: { points: [[0, 0]] }, ${keys} } }`;
const dressed = (character, rest = "") => `characters: { q: { ${character} } }\n${one("cast: q")}\n${rest}`;
const only = (pattern) => [expect.stringMatching(pattern)];
const PATH = "paths: { t: { points: [[-2, 0], [2, 0]] } }";

async function publish(folder, name, character, files = {}) {
  const loaded = await openKitSource({ shot: shotIn(folder, `characters: { it: { ${character} } }`, files) });
  const [subject] = await resolveSubjects(loaded, { who: ["it"], seeds: [1] });
  await publishSubject(renderShot, join(folder, "library"), subject, name, { thumbnail: false });
}

describe("a seated crowd", () => {
  test.each(["tiers: { along: t, rows: 1 }", "points: [[0, 0]], seat: 0.45", "seats: { file: stand.glb }"])(
    "with %s cannot be emitted",
    (seats) =>
      expect(
        check(`${PATH}\ncrowds: { a: { place: { ${seats} }, emit: { at: [0, 9], rate: 1, count: 1 } } }`),
      ).rejects.toThrow(/:3:\d+ A seated crowd cannot be emitted/),
  );

  test("refuses a walk that was frozen before it sat down", async () => {
    const folder = scratch();
    await freezeShot(await loadShot(shotIn(folder, one("move: { heading: 0 }"))));
    await expect(check("crowds: { a: { place: { points: [[0, 0]], seat: 0.45 } } }", {}, folder)).rejects.toThrow(
      /a\/0 was frozen walking.*--thaw/,
    );
  });
});

describe("an emitter", () => {
  const BLOCK = "set: { obstacles: [[[4, -2], [6, -2], [6, 2], [4, 2]]] }";
  const door = (at, set = BLOCK) =>
    `${set}\ncrowds: { a: { emit: { ${at}, rate: 2, count: 20 }, move: { seek: [15, 0] } } }`;

  test("inside an obstacle is refused", async () => {
    const refusal = /:3:\d+ The emitter of the crowd "a", at \[5, 0\], is inside an obstacle/;
    await expect(check(door("at: [5, 0], radius: 0.3"))).rejects.toThrow(refusal);
    const set = "set: { files: [{ file: block.glb, roles: [obstacle] }] }";
    await expect(
      check(door("at: [5, 0], radius: 0.3", set), { "block.glb": await boxesGlb(["4 0 -2 6 1 2"]) }),
    ).rejects.toThrow(refusal);
  });
  test("across one is a warning", async () =>
    expect(await warningsOf(door("at: [[5, -6], [5, 6]]"))).toEqual(only(/partly inside an obstacle/)));
  test.each(["at: [6, 0], radius: 0", "at: [-60, 0]"])("%s, on its wall or in the open, passes", async (at) =>
    expect(await warningsOf(door(at))).toEqual([]),
  );
});

describe("files of points and paths", () => {
  const [POINTS, PATHS] = ["crowds: { a: { place: { points: a.csv } } }", "crowds: { a: { import: a.csv } }"];
  const walk = (first) => ({ "a.csv": `agent,frame,x,z\np,${first},0,0\np,${first + 47},2,0\n` });

  test.each([0, 1, 1001])("paths numbered from %i start at the origin", async (first) => {
    const { agents, warnings } = await check(PATHS, walk(first));
    const [xs] = agents[0].trajectory(0, 47).curves;
    expect([xs[0], xs[47], warnings]).toEqual([0, 2, []]);
  });
  test("paths that miss the cut are a warning", async () =>
    expect(await warningsOf(PATHS, walk(2001))).toEqual(
      only(/:2:\d+ These paths cover frames 2001 to 2048, and miss/),
    ));
  test("columns that nothing reads are named", async () => {
    const { agents, warnings } = await check(POINTS, { "a.csv": "x,z,rotation,Clip\n0,0,90,cheer" });
    expect(warnings).toEqual(only(/a\.csv:1 Nothing reads the column "rotation"\. .*heading/));
    expect(agents[0].program.cues[0].clip).toBe("cheer");
    expect(await warningsOf(PATHS, { "a.csv": "agent,frame,x,z,Yaw\np,1001,0,0,9" })).toEqual(only(/"Yaw"/));
  });
  test.each([
    [POINTS, "id,x,z\np,1,2\nTotal,1,2"],
    [PATHS, "agent,frame,x,z\np,1001,1,2\nGrand total:,1001,1,2"],
  ])("a row of totals is refused", (shot, rows) =>
    expect(check(shot, { "a.csv": rows })).rejects.toThrow(/a\.csv:3 .* looks like a sum/),
  );
  test("a row casts whatever a crowd can", async () => {
    const folder = scratch();
    await publish(folder, "mayor", "seed: 3, top: polo");
    const rows = "x,z,cast\n0,0,mayor\n2,0,robot\n4,0,supporter";
    const { job, agents } = await check(POINTS, { "a.csv": rows }, folder);
    const [mayor, robot] = agents.map(({ id, character }) => featuresOf(job.renderSpec, 1, id, character));
    expect([mayor.top, robot.type, job.renderSpec.templates.supporter.stated.wardrobe]).toEqual([
      "polo",
      "robot",
      "supporter",
    ]);
    await expect(check(POINTS, { "a.csv": "x,z,cast\n0,0,mayer" }, folder)).rejects.toThrow(
      /a\.csv:2 No character is called "mayer". Did you mean "mayor"/,
    );
  });
});

describe("clothes that nobody will be seen in", () => {
  const wear = (keys) => `edits: [{ agents: a/0, wear: { ${keys} } }]`;
  test.each([
    ["top: tee, bottom: long-skirt", wear("coat: overcoat"), /takes the bottom "long-skirt" off agents such as a\/0/],
    [
      "top: tee",
      "edits: [{ agents: a/0, wear: { bottom: long-skirt } }, { agents: a/0, wear: { coat: overcoat } }]",
      /"long-skirt" and "overcoat", which cannot be worn together/,
    ],
    ["wardrobe: city, team: { color: '#ff0000' }", "", /:2:\d+ Nobody wears anything of this team's.*supporter/],
    ["hat: none, decals: { hat: { front: { text: HI } } }", "", /:2:\d+ Nobody has a hat for this decal/],
  ])("are a warning: %s %s", async (character, rest, warning) =>
    expect(await warningsOf(dressed(character, rest))).toEqual(only(warning)),
  );
  test.each([
    ["top: tee, bottom: long-skirt", wear("coat: overcoat, bottom: jeans")],
    ["top: tee, bottom: long-skirt", wear("top: polo")],
    ["wardrobe: supporter, top: jersey, team: { color: '#a5232b' }", ""],
    ["top: jersey, team: { color: '#ff0000' }", wear("wardrobe: supporter")],
    ["hat: none, decals: { hat: { front: { text: HI } } }", wear("hat: cap")],
  ])("are not these: %s %s", async (character, rest) => expect(await warningsOf(dressed(character, rest))).toEqual([]));

  test("include all that is put on a model, published or not", async () => {
    const [folder, files] = [scratch(), { "man.glb": await figureGlb() }];
    expect(await warningsOf(dressed("file: man.glb", wear("hat: cap")), files)).toContainEqual(
      expect.stringMatching(/`wear` does nothing to agents such as a\/0/),
    );
    await publish(folder, "dude", "file: man.glb", files);
    expect(await warningsOf(dressed("from: dude, top: tee", wear("hat: cap")), {}, folder)).toEqual([
      ...only(/"q": `top` is for the kit's people/),
      ...only(/`wear` does nothing/),
    ]);
  });
});

test.each([
  ["look: { materials: [{ tag: longcoat }] }", /:2:\d+ .* "longcoat". Did you mean "long-coat"/],
  ["look: { materials: [{ part: [skin, hoody] }] }", /:2:\d+ .* "hoody".*hoodie/],
  ["crowds: { a: { place: { paint: [{ stroke: [[0, 0]], erase: true, cast: robot }] } } }", /erases has no cast/],
  ["characters: { a: { seed: 3 }, b: { from: a } }", /"a" is only in this shot/],
  [dressed("topColor: red"), /"#rrggbb"/],
])("%s is refused", (shot, message) => expect(check(shot)).rejects.toThrow(message));

test.each(["heading: 180", "follow: t"])("face beside %s is a warning", async (move) =>
  expect(await warningsOf(`${PATH}\n${one(`face: 90, move: { ${move} }`)}`)).toEqual(
    only(/:3:\d+ face does nothing here/),
  ),
);

test.each(["move: { seek: [0, 9] }", "move: { speed: 1 }"])("face goes with %s", async (move) =>
  expect(await warningsOf(one(`face: 90, ${move}`))).toEqual([]),
);

test.each([
  ["edit", `edits: [{ agents: a/0, look: a/7 }]\n${one()}`],
  ["trigger", one("triggers: [{ when: { frame: 1010 }, look: a/7 }]")],
  ["filter", one("filters: [{ look: a/7 }]")],
])("a look at nobody names its %s and its line", async (kind, shot) =>
  expect(await warningsOf(shot)).toEqual(only(new RegExp(`:2:\\d+ This ${kind} looks at a/7`))),
);

test.each([
  ["decals: { top: { back: { text: 007 } } }", "back", "007"],
  ["team: { squad: [07] }", "back", "07"],
  ["team: { squad: { 00: Parish } }", "back", "00"],
  ["team: { squad: { 7: 007 } }", "shoulders", "007"],
])("%s is printed as typed", async (keys, place, text) => {
  const { job } = await check(dressed(`top: jersey, print: player, ${keys}`));
  expect(JSON.parse(featuresOf(job.renderSpec, 1, "a/0", "q")[`decal.top.${place}`]).text).toBe(text);
});

test("so are a point's id, and lettering from the command line", async () => {
  expect((await check("crowds: { a: { place: { points: [{ at: [0, 0], id: 010 }] } } }")).agents[0].id).toBe("a/010");
  const shown = await crowdfarm(["kit", "show", "1", "--set", "decals={top: {back: {text: 007}}}"], { cwd: scratch() });
  expect(shown.stdout).toMatch(/"text\\?":\\?"007/);
});

test("what a snapshot hides is blamed on it", async () => {
  const [folder, files] = [scratch(), { "t.yaml": "version: 1\nwardrobes: { staff: { top: polo } }" }];
  await writeSnapshot(join(folder, "library"), await defaultTables());
  const frozen = (rest) => check(`tables: t.yaml\neveryone: { snapshot: 1 }\n${rest}`, files, folder);
  await expect(frozen(one("cast: staff"))).rejects.toThrow(/"staff" is in the tables, but not in snapshot 1/);
  await expect(frozen(dressed("wardrobe: staff"))).rejects.toThrow(/but the snapshot does not/);
});

test("freezing a copy points to its original", async () => {
  const loaded = await loadShot(shotIn(scratch(), `${one()}\nedits: [{ agents: a/0, duplicate: twin }]`));
  await expect(freezeShot(loaded, { agents: ["a/0+twin"] })).rejects.toThrow("Freeze the original, a/0,");
});

test("an export with everyone hidden says so", async () => {
  const folder = scratch();
  const shot = await open(shotIn(folder, `${one()}\nedits: [{ agents: a/0, hide: true }]`));
  await expect(exportCrowd(shot, join(folder, "a.glb"), { out: join(folder, "out") })).rejects.toThrow("hide everyone");
});

describe("frames that were counted from 1", () => {
  test.each([
    `${one()}\nedits: [{ agents: a/0, play: cheer, frame: 20, until: 60 }]`,
    `${one()}\nedits: [{ agents: a/0, hide: true, until: 20 }]`,
    one("timeline: [{ frame: 20, play: wave }]"),
    one("triggers: [{ when: { frame: 20 }, play: wave }]"),
  ])("are a warning in %s, unless the cut is too", async (shot) => {
    expect(await warningsOf(shot)).toEqual(only(/:\d+:\d+ Frame 20 is long before the cut, 1001-1048/));
    expect(await warningsOf(`${shot}\norigin: 1\nframes: 1-48`)).toEqual([]);
  });
  test("are a warning in --frames", async () => {
    const { warnings } = await prepareAndWarn(await loadShot(shotIn(scratch(), one())), { frames: "1-10" });
    expect(warnings).toEqual(only(/^--frames: Frame 1 is long before/));
  });
});

test.each([
  ["agents: a", /:3:\d+ .*For a whole crowd, write "a\/\*"/],
  ["region: { at: [9, 9], radius: 1 }", /:3:\d+ .*nobody in its region.*where people start/],
])("an edit of nobody, by %s, says where and why", async (whom, warning) =>
  expect(await warningsOf(`${one()}\nedits: [{ ${whom}, hide: true }]`)).toEqual(only(warning)),
);

test("marks that land on an earlier crowd's people are remarked on, and the remedy works", async () => {
  const mob = "mob: { place: { area: [[-3, -3], [3, -3], [3, 3], [-3, 3]], density: 2 } }";
  const guard = "guard: { place: { formation: { at: [0, 1], rows: 3, columns: 4 } } }";
  expect(await warningsOf(`crowds:\n  ${mob}\n  ${guard}`)).toEqual(
    only(/:4:3 guard\/\S+ is placed inside mob\/.*List "guard" before "mob"/),
  );
  expect((await warningsOf(`crowds:\n  ${guard}\n  ${mob}`)).join()).not.toMatch(/inside/);
});
