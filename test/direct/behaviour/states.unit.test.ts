import { expect, test } from "vitest";
import { apart, speedOf, tracksOf } from "../tracks.ts";

const one = (crowd, more = {}) => ({
  ...more,
  crowds: { a: { place: { points: [[0, 0]] }, ...crowd }, ...more.crowds },
});
const many = (count, crowd) => ({
  crowds: { a: { place: { formation: { at: [0, 0], rows: count / 20, columns: 20 } }, ...crowd } },
});
const namesOf = ({ visits }) => visits.map(({ state }) => state);
const startOf = ({ visits }, name) => visits.find(({ state }) => state === name)?.start;
const TICK = 1 / 6 + 1e-6;

test("a state lasts for its time, and the next is drawn by its weight", async () => {
  const states = {
    wait: { for: [2, 4], then: { clap: 3, cheer: 1 } },
    clap: { play: "clap" },
    cheer: { play: "cheer" },
  };
  const { tracks } = await tracksOf(many(400, { states }), 5);
  const changes = tracks.map(({ visits }) => visits[1].start);
  expect(Math.min(...changes)).toBeGreaterThanOrEqual(2);
  expect(Math.max(...changes)).toBeLessThanOrEqual(4 + TICK);
  expect(Math.max(...changes) - Math.min(...changes)).toBeGreaterThan(1.7);
  expect(tracks.filter((track) => namesOf(track)[1] === "clap").length / 400).toBeCloseTo(0.75, 1);
  for (const { visits, program } of tracks) {
    expect(program.cues.at(-1)).toMatchObject({ clip: visits[1].state, start: visits[1].start });
    expect(program.pace).toBeUndefined();
  }
});

test("a signal that cycles takes people to and fro, cycle after cycle", async () => {
  const states = {
    stop: { transitions: [{ when: { signal: "green" }, then: "go" }] },
    go: { move: { heading: 90 }, transitions: [{ when: { not: { signal: "green" } }, then: "stop" }] },
  };
  const {
    tracks: [a],
  } = await tracksOf(one({ states }, { signals: { green: { frame: 1049, for: 4, every: 10 } } }), 29);
  expect(a.visits.map(({ start }) => start && Math.round(start * 100) / 100)).toEqual([
    undefined,
    2,
    6,
    12,
    16,
    22,
    26,
  ]);
  expect([1, 5, 10, 15, 20].map((second) => speedOf(a, second * 24) > 0.3)).toEqual([false, true, false, true, false]);
});

test("conditions count neighbours, ask for their states, and combine", async () => {
  const walkers = {
    place: {
      points: [
        [-6, 1],
        [-10, 1],
        [-11, -1],
      ],
    },
    states: { pass: { move: { heading: 90, speed: 1 } } },
  };
  const firstTime = async (when) => {
    const states = { calm: { transitions: [{ when, then: "alert" }] }, alert: {} };
    const { byId } = await tracksOf(one({ states }, { crowds: { b: walkers } }), 14);
    return startOf(byId["a/0"], "alert");
  };
  const near = { near: "b/*", within: 3 };
  const reach = Math.sqrt(8);
  expect(await firstTime(near)).toBeCloseTo(6 - reach, 0);
  expect(await firstTime({ ...near, count: 2, has: "pass" })).toBeCloseTo(10 - reach, 0);
  expect(await firstTime({ ...near, has: "alert" })).toBeUndefined();
  expect(await firstTime({ all: [near, { after: 5 }] })).toBeCloseTo(5, 1);
  expect(await firstTime({ any: [near, { frame: 1025 }] })).toBeCloseTo(1, 1);
});

test("nobody sees what is behind them, or behind a wall", async () => {
  const states = { calm: { transitions: [{ when: { see: "b/*" }, then: "alert" }] }, alert: {} };
  const points = [
    { at: [0, 0], heading: 0 },
    { at: [1, 0], heading: 180 },
    { at: [8, 0], heading: 0 },
  ];
  const set = {
    obstacles: [
      [
        [3, 4],
        [9, 4],
        [9, 5],
        [3, 5],
      ],
    ],
  };
  const { tracks } = await tracksOf(
    one({ states, place: { points } }, { set, crowds: { b: { place: { points: [[0, 10]] } } } }),
    1,
  );
  expect(tracks.slice(0, 3).map((track) => namesOf(track).at(-1))).toEqual(["alert", "calm", "calm"]);
});

test("a trigger leads to a state from any other, and one with a goal interrupts a state until it ends", async () => {
  const {
    tracks: [a],
  } = await tracksOf(
    one({
      states: { talk: { play: "talk" }, wave: { play: "wave" } },
      triggers: [
        { when: { frame: 1025 }, for: 2, move: { heading: 90 } },
        { when: { frame: 1145 }, then: "wave" },
      ],
    }),
    8,
  );
  expect(a.visits.map(({ state, cause, start = 0, end }) => [state, cause.kind, start, end])).toEqual([
    ["talk", "opening", 0, 1],
    ["talk", "resumed", 3, 6],
    ["wave", "trigger", 6, undefined],
  ]);
  expect(a.x[24 * 8]).toBeGreaterThan(1);
});

test("a clip with no time plays through, and a goal with no time lasts until it is reached", async () => {
  const states = {
    go: { move: { seek: [4, 0] }, then: "sit" },
    sit: { play: "sit-down", then: "stay" },
    stay: { play: "sit" },
  };
  const {
    tracks: [a],
  } = await tracksOf(one({ states }), 10);
  expect(a.visits.map(({ cause }) => cause.kind)).toEqual(["opening", "arrival", "clip"]);
  expect(Math.abs(a.x[Math.round(24 * startOf(a, "sit"))] - 4)).toBeLessThan(0.3);
  expect(startOf(a, "stay") - startOf(a, "sit")).toBeCloseTo(1.6, 0);
  expect(a.program.cues.find(({ clip }) => clip === "sit-down").carries).toBe(true);
});

test("an edit forces a state from a frame, and keeps the agent in it until its end", async () => {
  const states = { wait: {}, go: { move: { heading: 90 }, for: 1, then: "wait" } };
  const edits = [
    { agents: "a/0", state: "go", frame: 1025, until: 1121 },
    { agents: "a/1", state: "go" },
  ];
  const { tracks } = await tracksOf(
    one(
      {
        states,
        place: {
          points: [
            [0, 0],
            [0, 5],
            [0, 10],
          ],
        },
      },
      { edits },
    ),
    7,
  );
  expect(tracks.map(({ visits }) => visits.map(({ state, start = 0 }) => `${state} ${start}`))).toEqual([
    ["wait 0", "go 1", "wait 5"],
    ["go 0", "wait 1"],
    ["wait 0"],
  ]);
});

test("a longer simulation changes nothing of a shorter one", async () => {
  const states = {
    stroll: { move: { wander: 6 }, for: [1, 3], then: ["chat", "rest"] },
    chat: { meet: "a/*", group: [2, 3], for: [2, 4], then: "stroll" },
    rest: { use: "chairs", for: 2, then: "stroll" },
  };
  const shot = {
    ...many(20, { states }),
    stations: {
      chairs: {
        points: [
          [0, 4],
          [2, 4],
        ],
        seat: 0.45,
        face: 180,
      },
    },
  };
  const short = await tracksOf(shot, 15);
  const long = await tracksOf(
    {
      ...shot,
      frames: "1001-1002",
      paths: {
        unused: {
          points: [
            [0, 0],
            [1, 0],
          ],
        },
      },
    },
    25,
  );
  const early = ({ start = 0 }) => start < 14;
  for (const [index, track] of short.tracks.entries()) {
    expect([...track.x]).toEqual([...long.tracks[index].x.subarray(0, track.x.length)]);
    expect(track.program.cues.filter(early).map(({ clip, start }) => [clip, start])).toEqual(
      long.tracks[index].program.cues.filter(early).map(({ clip, start }) => [clip, start]),
    );
  }
  expect(new Set(short.tracks.flatMap(({ deeds }) => deeds.map(({ kind }) => kind)))).toContain("meet");
});

test("follow, flee and look take the nearest of a pattern", async () => {
  const crowds = {
    guides: {
      place: {
        points: [
          [0, 0],
          [0, 30],
        ],
      },
      move: { heading: 90, speed: 1 },
    },
    tourists: {
      place: {
        points: [
          [-3, 2],
          [-3, 27],
        ],
      },
      move: { follow: "guides/*" },
    },
    pigeons: {
      place: {
        points: [
          [6, 3],
          [6, 27],
        ],
      },
      move: { flee: "guides/*", beyond: 5 },
    },
    watcher: { place: { points: [[5, -8]] }, filters: [{ look: "relay/*" }] },
    relay: {
      place: {
        points: [
          [0, -6],
          [-12, -7],
        ],
      },
      move: { heading: 90, speed: 2, avoid: false },
    },
  };
  const { byId } = await tracksOf({ crowds }, 10);
  for (const k of [0, 1]) {
    expect(apart(byId[`tourists/${k}`], byId[`guides/${k}`], 240)).toBeLessThan(3);
    expect(apart(byId[`pigeons/${k}`], byId[`guides/${k}`], 240)).toBeGreaterThan(4.5);
  }
  expect(byId["watcher/0"].program.filters.map(({ look, start }) => [look, start])).toEqual([
    ["relay/0", undefined],
    ["relay/1", 6],
  ]);
});

test.each([
  [{ a: { for: 1, then: "bb" }, b: {} }, /:\d+:\d+.*No state of this crowd is called "bb".*"b"/s],
  [{ a: { then: "b" }, b: { for: 0, then: { a: 1, c: 1 } }, c: {} }, /:\d+:\d+.*ring that takes no time: a, b, a/s],
  [
    {
      a: { transitions: [{ when: { near: [0, 0] }, then: "b" }] },
      b: { transitions: [{ when: { near: [0, 0] }, then: "a" }] },
    },
    /ring that takes no time/,
  ],
  [{ a: { use: "nowhere" } }, /No station is called "nowhere"/],
  [{ a: { meet: "a" } }, /write "a\/\*"/],
  [{ a: { for: 2 } }, /Nothing follows/],
  [{ a: { transitions: [{ when: { signal: "red" }, then: "a", delay: 1 }] } }, /No signal is called "red"/],
  [{ a: { transitions: [{ when: { after: 1, arrive: true }, then: "a" }] } }, /one test.*all or any/s],
])("the states %j are refused", async (states, message) => {
  await expect(tracksOf(one({ states }), 1)).rejects.toThrow(message);
});

test("states that flicker for reasons that no check can foresee end in a message", async () => {
  const to = (then, within) => ({ transitions: [{ when: { near: [0, 0], within }, then }] });
  await expect(tracksOf(one({ states: { a: to("b", 2), b: to("a", 3) } }), 700)).rejects.toThrow(
    /:\d+:\d+.*a\/0 has changed what it does 4000 times/s,
  );
});
