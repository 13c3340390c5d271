import { copyFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { steady } from "../../src/animate/library/footwork.ts";
import { BRISK, STROLL } from "../../src/animate/library/gait-styles.ts";
import { upTo } from "../../src/core/math/scalar.ts";
import { BrowserPool } from "../../src/render/browser/browser-pool.ts";
import { tileRectangle } from "../../src/render/plan/tiles.ts";
import { EXPRESSION_NAMES } from "../../src/rig/face/expressions.ts";
import { CHANNELS } from "../../src/shot/schema/output.ts";
import { draw } from "../support/drawing.ts";
import { footworkBvh, writeCaptures } from "../support/files/captures.ts";
import { cardsGlb, greyHdr } from "../support/files/props.ts";
import { plannerOf, sharedBrowserPool } from "../support/film.ts";
import { bursts, faceOf } from "../support/outside/voices.ts";
import { places } from "../support/placing.ts";
import { PLAIN_CAST, profileGlb, STAIRS } from "../support/rehearsal.ts";
import { builtInBvh, hashesIn, outside, scratch, write } from "../support/workspace.ts";

const base = () => ({
  seed: 3,
  frames: "1001-1003",
  resolution: "640x320",
  camera: { position: [0, 4, 13], target: [0, 0.5, 0], focalLength: 30 },
  look: { sun: { azimuth: 30, elevation: 50 } },
  clips: { gesture: "gesture.bvh", gait: "gait.bvh" },
  characters: { extra: { ...PLAIN_CAST }, lead: { ...PLAIN_CAST } },
  crowds: {
    painted: {
      cast: "extra",
      place: {
        paint: [
          {
            stroke: [
              [-12, -12],
              [12, -8],
            ],
            radius: 2,
            density: 0.15,
          },
        ],
      },
    },
    walkers: {
      cast: "extra",
      place: {
        points: [
          [4, 2],
          [6, -1],
          [-2, -4],
        ],
      },
      move: { heading: 80 },
      play: "gait",
    },
    captured: {
      cast: "extra",
      place: { points: places("-7 -3, 8 4") },
      move: { heading: 100 },
      motion: "captures",
      triggers: [{ when: { frame: 1002 }, probability: 0.6, move: { speed: 0 } }],
    },
    few: {
      cast: "lead",
      place: {
        points: [
          [-5, 3],
          [-2.2, 9],
        ],
      },
      triggers: [{ when: { frame: 1002 }, play: "gesture", fade: 0.05 }],
    },
  },
  edits: [],
});

function project() {
  const folder = scratch();
  write(folder, "gesture.bvh", builtInBvh("wave"));
  write(folder, "gait.bvh", builtInBvh("walk"));
  writeCaptures(join(folder, "captures"), ["walk", "stop"]);
  return { folder, out: scratch() };
}

/** Every kind of change that a user makes between renders. `u` is a random number from 0 to 1. */
const CHANGES = {
  clip: (_, u, folder) => write(folder, "gesture.bvh", builtInBvh(["cheer", "clap", "sit-down"][Math.floor(u * 3)])),
  gait: (_, u, folder) => write(folder, "gait.bvh", builtInBvh(["walk-tired", "walk-brisk", "jog"][Math.floor(u * 3)])),
  capture: (_, u, folder) =>
    write(
      folder,
      `captures/take${1 + Math.floor(u * 3)}.bvh`,
      footworkBvh(steady(u < 0.5 ? STROLL : BRISK, 1 + u / 3)),
    ),
  beat: (shot, u) => Object.assign(shot.crowds.few, { beat: 60 + 100 * u }),
  character: (shot, u) => Object.assign(shot.characters.lead, { height: 1.3 + u, bmi: 18 + 20 * u }),
  colour: (shot, u) =>
    Object.assign(shot.characters.lead, { topColor: `#${Math.floor(u * 0xefffff + 0x100000).toString(16)}` }),
  offset: (shot, u) => shot.edits.push({ agents: "walkers/0", offset: [6 * u - 3, 1] }),
  hide: (shot, u) => shot.edits.push({ agents: `walkers/${1 + Math.floor(u * 2)}`, hide: true }),
  joint: (shot, u) =>
    shot.edits.push({
      agents: "few/0",
      joints: [{ joint: "leftUpperArm", keys: [{ frame: 1001, rotate: [0, 0, 90 * u] }] }],
    }),
  decal: (shot, u) => Object.assign(shot.characters.lead, { decals: { top: { chest: { text: Math.floor(99 * u) } } } }),
  pattern: (shot, u) =>
    Object.assign(shot.characters.lead, { topPattern: u < 0.5 ? "hoops" : "checks", topTrim: "#ff00ff" }),
  material: (shot, u) =>
    Object.assign(shot.look, { materials: [{ crowd: u < 0.5 ? "few" : "walkers", color: "#20ff40" }] }),
  filter: (shot, u) => Object.assign(shot.crowds.few, { filters: [{ look: [20 * u - 10, 8] }] }),
  paint: (shot, u) => shot.crowds.painted.place.paint.push({ stroke: [[20 * u - 10, -5]], radius: 2, density: 0.5 }),
  erase: (shot, u) => shot.crowds.painted.place.paint.push({ stroke: [[20 * u - 10, -10]], radius: 4, erase: true }),
  sun: (shot, u) => Object.assign(shot.look.sun, { azimuth: 360 * u, elevation: 6 + 40 * u * u }),
  camera: (shot, u) => Object.assign(shot.camera, { position: [4 * u, 1.5 + 6 * u, 13], focalLength: 20 + 30 * u }),
  set: async (shot, u, folder) => {
    write(folder, "set.glb", await profileGlb(STAIRS.map(([z, y]) => [-z, y * (0.5 + u / 2)]).reverse()));
    shot.set = { file: "set.glb" };
  },
  cut: (shot, u) => Object.assign(shot, { frames: `${1000 + Math.floor(u * 3)}-1004x2` }),
};

/** Makes the changes in a random order, and returns how many of the renders after them drew only some tiles. */
async function checkRetakes(changes, begin, runs, options = {}) {
  const kinds = Object.keys(changes);
  const orders = fc.shuffledSubarray(kinds, { minLength: kinds.length });
  const amounts = fc.array(fc.noBias(fc.integer({ min: 0, max: 999 })), {
    minLength: kinds.length,
    maxLength: kinds.length,
  });
  let partial = 0;
  let last = null;
  const property = fc.asyncProperty(orders, amounts, async (order, us) => {
    const { folder, out } = project();
    const shot = await begin(folder);
    await draw(shot, { ...options, folder, out });
    for (const [i, kind] of order.entries()) {
      await changes[kind](shot, us[i] / 1000, folder);
      const updated = await draw(shot, { ...options, folder, out });
      const fresh = await draw(shot, { ...options, folder });
      expect(updated.hashes(), `after ${order.slice(0, i + 1)}`).toMatchObject(fresh.hashes());
      if (updated.tiles.rendered > 0 && updated.tiles.rendered < updated.tiles.total) partial++;
      last = { shot, folder, updated };
    }
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.CROWDFARM_TEST_RUNS ?? runs), endOnFailure: true });
  for (const seed of process.env.CROWDFARM_TEST_SEEDS?.split(",") ?? []) {
    console.log(`To replay: CROWDFARM_TEST_SEEDS=${seed} npm test -- test/render/retake.test.ts`);
    await fc.assert(property, { seed: Number(seed), numRuns: 1, endOnFailure: true });
  }
  // A mesh or texture that the page wrongly kept would be in both of each pair.
  const browserPool = new BrowserPool();
  onTestFinished(() => browserPool.close());
  const elsewhere = await draw(last.shot, { ...options, folder: last.folder, browserPool });
  expect(last.updated.hashes(), "in a new browser").toMatchObject(elsewhere.hashes());
  return partial;
}

test("after random changes of every kind, updated frames equal fresh ones byte for byte", async () => {
  // Redrawing everything would also give the right bytes.
  expect(await checkRetakes(CHANGES, base, 2)).toBeGreaterThan(Object.keys(CHANGES).length);
}, 1_800_000);

test("so do frames of people at stations and with partners", async () => {
  const begin = () => ({
    frames: "1200-1201",
    resolution: "320x160",
    camera: { position: [0, 3, 10], target: [0, 0.8, 0], focalLength: 30 },
    clips: { gesture: "gesture.bvh" },
    everyone: { ...PLAIN_CAST },
    stations: { chairs: { points: places("-4 0, -3 0"), seat: 0.45 } },
    crowds: {
      sitters: {
        place: { points: places("-4 2, -2 2") },
        states: { rest: { use: "chairs" }, go: { move: { heading: 0 } } },
      },
      talkers: { place: { points: places("2 0, 5 0") }, states: { chat: { meet: "talkers/*" } } },
    },
    edits: [],
  });
  const changes = {
    seat: (shot, u) => Object.assign(shot.stations.chairs, { seat: 0.3 + 0.1 * u }),
    play: (shot) => Object.assign(shot.crowds.sitters.states.rest, { play: "gesture", mask: "upperBody" }),
    state: (shot, u) => shot.edits.push({ agents: "sitters/0", state: "go", frame: 1150 + Math.floor(40 * u) }),
    partner: (shot, u) => shot.edits.push({ agents: "talkers/0", offset: [0, 0.5 + u] }),
  };
  expect(await checkRetakes(changes, begin, 1)).toBeGreaterThanOrEqual(3);
}, 600_000);

/** Two people near enough to show their faces, one of whom speaks, and one far behind them. */
function closeUp(folder) {
  write(folder, "line.wav", bursts(1, [0, 0.3]));
  return {
    seed: 3,
    frames: "1003",
    resolution: "768x64",
    camera: { position: [0, 1.6, 3], target: [0, 1.6, 0], focalLength: 41 },
    clips: { gesture: { file: "gesture.bvh" } },
    characters: { extra: { ...PLAIN_CAST, height: 1.72 } },
    crowds: {
      speaker: { cast: "extra", place: { points: [[-1, 0]] }, say: "line.wav" },
      listener: { cast: "extra", place: { points: [[1, 0]] }, play: "gesture" },
      far: { cast: "extra", place: { points: [[0, -12]] }, say: "line.wav" },
    },
    edits: [],
  };
}

const anyOf = (options, u) => options[Math.floor(u * options.length)];

test("so do faces, with expressions, gazes, wrinkles and sound", async () => {
  const changes = {
    expression: (shot, u) => Object.assign(shot.crowds.speaker, { expression: anyOf(EXPRESSION_NAMES, u) }),
    intensity: (shot, u) =>
      shot.edits.push({ agents: "listener/0", frame: 1002, fade: 0.1, expression: { fear: 0.5 + u / 2 } }),
    clip: (shot, u) => Object.assign(shot.clips.gesture, { expression: anyOf(EXPRESSION_NAMES, u) }),
    gaze: (shot, u) => shot.edits.push({ agents: "listener/0", frame: 1001, look: [-1 - u, 3] }),
    life: (shot) => Object.assign(shot.crowds.speaker, { life: false }),
    sound: (_, u, folder) => write(folder, "line.wav", bursts(1, [0.09 + 0.02 * u, 0.5])),
    say: (shot, u) => Object.assign(shot.crowds.listener, { say: { file: "line.wav", offset: 0.1, strength: 1 + u } }),
    wrinkles: (shot, u) => Object.assign(shot, { look: { wrinkles: u < 0.5 ? false : { strength: 2 } } }),
  };
  expect(await checkRetakes(changes, closeUp, 1)).toBeGreaterThanOrEqual(6);
}, 1_800_000);

test("a far agent's expression makes no tile stale, and a near one's does, as does a new sound", async () => {
  const where = project();
  const shot = { ...closeUp(where.folder), frames: "1001-1009x4" };
  shot.crowds.speaker.life = false;
  await draw(shot, where);
  const staleAfter = (edit) => draw({ ...shot, edits: edit ? [edit] : [] }, { ...where, dryRun: true });
  expect((await staleAfter({ agents: "far/0", expression: "shout", say: false })).tiles.rendered).toBe(0);
  expect((await staleAfter({ agents: "far/0", offset: [0.1, 0] })).tiles.rendered).toBeGreaterThan(0);
  const { tiles, reasons } = await staleAfter({ agents: "listener/0", expression: "shout", frame: 1005 });
  expect(reasons).toEqual(["crowd listener changed: frame 1009"]);
  expect(tiles.rendered).toBeLessThan(tiles.total / 3);
  write(where.folder, "line.wav", bursts(1, [0, 0.6]));
  expect((await staleAfter()).reasons).toEqual(["sound line.wav changed: 1 agent, frame 1009"]);
});

test("a face fades with its size, by small steps, to nothing", async () => {
  const points = upTo(40).map((step) => [0, -step / 5]);
  const { camera, resolution, characters } = closeUp(scratch());
  const crowds = { a: { cast: "extra", place: { points }, life: false, vary: 0, expression: "jaw" } };
  const { agents, states } = await (await plannerOf({ camera, resolution, characters, crowds })).plan(1001);
  const jaws = agents.map(({ instances: [{ state }] }) => faceOf({ state: states.subarray(state) })?.jaw);
  expect([jaws[0], jaws.at(-1)]).toEqual([1, undefined]);
  for (const [i, jaw = 0] of jaws.slice(1).entries())
    expect((jaws[i] ?? 0) - jaw).toSatisfy((step) => step >= 0 && step < 0.15);
});

/** A few people spread over a wide picture, with a moving lens, lamps, a moving node and a holdout that catches. */
async function film(folder, output = {}) {
  const { painted: _, ...crowds } = base().crowds;
  write(
    folder,
    "wall.glb",
    await cardsGlb({ at: [5, 0.5, 3], size: [2, 1] }, { at: [-6, 0.1, 3], size: [4, 4], flat: true }),
  );
  write(folder, "van.glb", await cardsGlb({ at: [0, 1, 0], size: [1, 2], velocity: [9, 0, 0] }));
  const keys = [1001, 1005].map((frame) => ({ frame, position: [0.2 * (frame - 1003), 4, 13] }));
  const lights = [
    { position: [9, 11, -3], target: [4, 0, 1], angle: 100 },
    { position: [-5, 10, 5], intensity: 60 },
  ];
  return {
    ...base(),
    frames: "1003",
    resolution: "387x99",
    camera: { target: [0, 0.5, 0], focalLength: 24, fStop: 0.5, focus: 1.5, keys },
    look: { ...base().look, lights },
    set: {
      files: [
        { file: "wall.glb", roles: ["holdout", "shadow"] },
        { file: "van.glb", roles: ["visible", "shadow"] },
      ],
    },
    crowds,
    output,
  };
}

const { character, offset, hide } = CHANGES;
const AGENT_CHANGES = { character, offset, hide };

test("so do final frames, with blur, depth of field, lights and holdouts", async () => {
  const changes = {
    ...AGENT_CHANGES,
    lamp: (shot, u) => Object.assign(shot.look.lights[0], { position: [20 * u - 10, 8 + 4 * u, -3] }),
    environment: (shot, u, folder) => {
      write(
        folder,
        "sky.hdr",
        greyHdr((column, row) => (column === Math.floor(128 * u) && row === 22 ? 2000 : 0.5)),
      );
      shot.look.environment = "sky.hdr";
    },
  };
  expect(await checkRetakes(changes, film, 1, { quality: "final" })).toBeGreaterThanOrEqual(3);
}, 1_800_000);

test("so do EXR frames, with every channel and a layer", async () => {
  const changes = {
    ...AGENT_CHANGES,
    overscan: (shot, u) => Object.assign(shot.camera, { overscan: 0.1 * u }),
    timecode: (shot, u) => Object.assign(shot, { timecode: `0${Math.floor(u * 9)}:00:00:00` }),
    space: (shot) => Object.assign(shot.output, { colorSpace: "acescg" }),
    layer: (shot) => Object.assign(shot.output, { layers: { near: ["few", "walkers"] } }),
  };
  const output = () => ({ format: "exr", transparent: true, channels: [...CHANNELS], layers: { near: "few" } });
  expect(await checkRetakes(changes, (folder) => film(folder, output()), 1)).toBeGreaterThanOrEqual(3);
}, 1_800_000);

test("each tile of a final frame, drawn alone, is that of the whole frame", async () => {
  const folder = scratch();
  const shot = { ...(await film(folder)), clips: {}, resolution: "256x128" };
  shot.crowds = {
    a: {
      cast: "extra",
      place: {
        area: [
          [-9, -6],
          [9, -6],
          [9, 9],
          [-9, 9],
        ],
        count: 24,
      },
      move: { heading: 60, speed: 5, avoid: false },
    },
  };
  const files = Object.fromEntries(["wall.glb", "van.glb"].map((name) => [name, readFileSync(join(folder, name))]));
  const planner = await plannerOf(shot, { files, quality: "final", format: "exr", proxy: true });
  const plan = await planner.plan(1003);
  const { grid } = planner;
  const { planes } = (await sharedBrowserPool.draw(planner, plan, upTo(grid.count))).pixels;
  expect(plan.agents.some(({ tiles }) => tiles.length < grid.count)).toBe(true);
  for (const tile of upTo(grid.count)) {
    const [left, top] = tileRectangle(grid, tile);
    for (const [name, alone] of Object.entries((await sharedBrowserPool.draw(planner, plan, [tile])).pixels.planes))
      expect(
        alone.findIndex((value, i) => value !== planes[name][(top + (i >> 6)) * grid.width + left + (i & 63)]),
        `${name} of ${tile}`,
      ).toBe(-1);
  }
});

test.each(["draft", "final"])("a retake at %s quality equals a fresh render too", async (quality) => {
  const shot = { ...base(), frames: "1003" };
  const { folder, out } = project();
  await draw(shot, { folder, out, quality });
  CHANGES.gait(shot, 0, folder);
  const updated = await draw(shot, { folder, out, quality });
  expect(updated.tiles.rendered).toBeGreaterThan(0);
  expect(updated.tiles.rendered).toBeLessThan(updated.tiles.total);
  expect(updated.hashes()).toEqual((await draw(shot, { folder, quality })).hashes());
});

test("batch size, chunk size, order and browser change no byte", async () => {
  const shot = { ...base(), frames: "1001-1006" };
  const { folder, out } = project();
  const browserPool = new BrowserPool({ threads: 1 });
  const whole = await draw(shot, { folder });
  for (const [frames, batchSize, chunk] of [
    ["1006", 1, 1],
    ["1002-1005x3", 7, 2],
    ["1001-1006", 3, 100],
  ])
    await draw(shot, { folder, out, browserPool, frames, batchSize, chunk });
  await browserPool.close();
  expect(hashesIn(join(out, "frames"))).toEqual(whole.hashes());
});

describe("a second render", () => {
  test("says why tiles are stale, draws that many, and leaves frames before a trigger untouched", async () => {
    const shot = base();
    const where = project();
    const first = await draw(shot, where);
    const before = first.hashes();
    const written = statSync(first.fileOf(1002)).mtimeMs;
    CHANGES.clip(shot, 0, where.folder);
    const planned = await draw(shot, { ...where, dryRun: true });
    expect(planned.reasons).toEqual(["clip gesture changed: 2 agents, frame 1003"]);
    expect(first.hashes()).toEqual(before);
    expect((await draw(shot, where)).tiles).toEqual(planned.tiles);
    expect(statSync(first.fileOf(1002)).mtimeMs).toBe(written);
  });

  test("of the same bytes starts no browser, with or without its receipts", async () => {
    const shot = base();
    const where = project();
    const browserPool = new BrowserPool();
    await draw(shot, where);
    write(where.folder, "gesture.bvh", builtInBvh("wave"));
    expect((await draw(shot, { ...where, browserPool })).tiles.rendered).toBe(0);
    rmSync(join(where.out, ".work"), { recursive: true });
    expect((await draw(shot, { ...where, browserPool })).tiles.rendered).toBe(0);
    expect(await browserPool.pids()).toEqual([]);
  });

  test("of a longer cut draws only the new frames", async () => {
    const where = project();
    const { tiles } = await draw(base(), where);
    expect((await draw({ ...base(), frames: "1000-1003,1400" }, where)).tiles.rendered).toBe((2 * tiles.total) / 3);
  });

  test("redraws a deleted, a cut-off and a damaged frame", async () => {
    const where = project();
    const first = await draw(base(), where);
    const before = first.hashes();
    const bytes = readFileSync(first.fileOf(1003));
    rmSync(first.fileOf(1001));
    writeFileSync(first.fileOf(1002), readFileSync(first.fileOf(1002)).subarray(0, 9000));
    writeFileSync(first.fileOf(1003), bytes.fill(bytes.at(-500) ^ 1, bytes.length - 500, bytes.length - 499));
    expect((await draw(base(), { ...where, dryRun: true })).reasons).toEqual([
      "not rendered yet: frame 1001",
      "the file is damaged: frames 1002-1003",
    ]);
    expect((await draw(base(), where)).hashes()).toEqual(before);
  });

  test("at another quality or size needs --force", async () => {
    const where = project();
    const before = (await draw(base(), where)).hashes();
    await expect(draw(base(), { ...where, quality: "draft" })).rejects.toThrow(
      /is preview at 640x320, and the render is draft.*--force/,
    );
    await expect(draw(base(), { ...where, resolution: "320x160" })).rejects.toThrow(/--force/);
    expect(hashesIn(join(where.out, "frames"))).toEqual(before);
    expect((await draw(base(), { ...where, quality: "draft", force: true })).hashes()).not.toEqual(before);
  });

  test("with --reuse takes an earlier version's good tiles, and leaves that folder as it is", async () => {
    const shot = base();
    const where = project();
    const old = await draw(shot, where);
    const before = old.hashes();
    CHANGES.clip(shot, 0, where.folder);
    const next = await draw(shot, { folder: where.folder, reuse: where.out });
    expect(next.tiles.rendered).toBeGreaterThan(0);
    expect(next.tiles.rendered).toBeLessThan(next.tiles.total / 3);
    expect(next.hashes()).toEqual((await draw(shot, { folder: where.folder })).hashes());
    expect(old.hashes()).toEqual(before);
  });
});

test("replacing a real capture for three of 203 people makes at most 15% of the tiles stale", async (context) => {
  const shot = parse(readFileSync(outside(context, "shots/retake.yaml"), "utf8"));
  const folder = scratch();
  const out = scratch();
  const options = { folder, out, frames: "1008-1016x8" };
  const useGesture = (name) => copyFileSync(outside(context, `data/motion/${name}`), join(folder, "gesture.bvh"));
  shot.clips.gesture = "gesture.bvh";
  useGesture("cmu_13_26_wave_direct_traffic.bvh");
  await draw(shot, options);
  useGesture("gazebo_talk_converted.bvh");
  expect((await draw(shot, { ...options, dryRun: true })).reasons).toEqual([
    "clip gesture changed: 3 agents, frame 1016",
  ]);
  const updated = await draw(shot, options);
  expect(updated.tiles.rendered / updated.tiles.total).toBeLessThanOrEqual(0.15);
  expect(updated.hashes()).toEqual((await draw(shot, { ...options, out: scratch() })).hashes());
});
