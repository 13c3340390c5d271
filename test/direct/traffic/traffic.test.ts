import { describe, expect, test } from "vitest";
import { freezeShot } from "../../../src/pipeline/commands/freeze.ts";
import { prepareAndWarn } from "../../../src/pipeline/job/for-command.ts";
import { finishTrajectories } from "../../../src/pipeline/stages/4-edit.ts";
import { loadShot } from "../../../src/shot/load.ts";
import { scratch, writeShot } from "../../support/workspace.ts";
import { speedOf } from "../tracks.ts";
import {
  closestCalls,
  crossroads,
  isWalk,
  line,
  metresFrom,
  outlineOf,
  rectangle,
  sortTracks,
  street,
  WALK,
} from "./streets.ts";

async function run(shot, from, to, folder = scratch()) {
  const loaded = await loadShot(writeShot(folder, shot));
  const { job, warnings } = await prepareAndWarn(loaded, { movie: false });
  const { agents } = await finishTrajectories(job.direct, [24 * from, 24 * to], loaded.errorAt);
  return { ...sortTracks(agents, from, to), warnings };
}

const samplesOf = (track) =>
  [...track.x.keys()].slice(0, -1).filter((sample) => track.there(sample) && track.there(sample + 1));
const stayers = (tracks) => tracks.filter(({ present }) => !present?.[1]).map(({ id }) => id);
const isOnRoad = ({ z }, sample) => Math.abs(z[sample]) < 3.4;
const ROAD = { road: line([-100, 0], [300, 0]) };
const driving = (x, keys = {}) => ({ cast: "car", place: { points: [[x, 0]] }, move: { follow: "road", ...keys } });

function expectNobodyHit(tracks) {
  const { person, standing, vehicle, where } = closestCalls(tracks);
  expect(person, JSON.stringify(where)).toBeGreaterThan(0.3);
  expect(standing, JSON.stringify(where)).toBeGreaterThan(0.2);
  expect(vehicle, JSON.stringify(where)).toBeGreaterThan(0.1);
}

describe("a crossing", () => {
  test("runs five cycles with nobody stranded or hit, and is obeyed before the origin too", async () => {
    const from = -40;
    const tracks = await run(street({ seconds: 5 * WALK.every, spread: 8 }), from, 7 * WALK.every);
    const { people, vehicles } = tracks;
    const secondsOf = (sample) => from + sample / 24;
    expectNobodyHit(tracks);
    expect([people.length, vehicles.length, stayers([...people, ...vehicles])]).toEqual([144, 62, []]);
    const cycles = new Set();
    for (const person of people) {
      const onRoad = samplesOf(person).filter((sample) => isOnRoad(person, sample));
      expect([person.id, isWalk(secondsOf(onRoad[0])), isWalk(secondsOf(onRoad.at(-1)) - 1)]).toEqual([
        person.id,
        true,
        true,
      ]);
      expect(Math.max(...onRoad.map((sample) => Math.abs(person.x[sample])))).toBeLessThan(4.5);
      cycles.add(Math.floor(secondsOf(onRoad[0]) / WALK.every));
    }
    expect(cycles.size).toBeGreaterThanOrEqual(5);
    const jumpers = vehicles.filter((car) =>
      samplesOf(car).some((sample) => isWalk(secondsOf(sample)) && Math.abs(car.x[sample]) < 2.5 + car.size.length / 2),
    );
    expect(jumpers.map(({ id }) => id)).toEqual([]);

    const sample = 24 * (WALK.from + 2 * WALK.every - 1 - from);
    const waiting = people.filter(
      (each) => each.id.startsWith("north") && each.there(sample) && speedOf(each, sample) < 0.05,
    );
    const along = waiting.map(({ x }) => x[sample]);
    expect(Math.max(...along) - Math.min(...along)).toBeGreaterThan(3.5);
    for (const { z, heading } of waiting)
      expect([z[sample] < 7, Math.cos(heading[sample]) < -0.8]).toEqual([true, true]);
  });

  test("holds someone who could not get over in time, and hurries someone who is caught on it", async () => {
    const { crossings } = street({ seconds: 1 });
    const walker = (x, z) => ({ place: { points: [[x, z]] }, move: { heading: 0, speed: 1.2 } });
    const signals = { walk: { frame: 1001 - 24 * 12, for: 15, every: 24 } };
    const { byId } = await run(
      { signals, crossings, crowds: { late: walker(-1.5, -6), caught: walker(1.5, -3) } },
      0,
      24,
    );
    expect(Math.max(...byId["late/0"].z.subarray(0, 24 * 12))).toBeLessThan(-3.5);
    expect(byId["late/0"].z.at(-1)).toBeGreaterThan(3.5);
    expect(speedOf(byId["caught/0"], 60)).toBeGreaterThan(1.55);
    expect(speedOf(byId["caught/0"], 240)).toBeCloseTo(1.2, 1);
  });

  test("with a signal that is too short is warned of, and still strands nobody", async () => {
    const shot = { ...street({ seconds: 30 }), signals: { walk: { for: 3, every: 25 } } };
    const tracks = await run(shot, 0, 125);
    expect(tracks.warnings).toEqual([expect.stringMatching(/:\d+:\d+ The signal "walk" is on for 3 s.* takes 6 s/)]);
    expect(stayers(tracks.people)).toEqual([]);
    expectNobodyHit(tracks);
  });

  test("draws those who are bound for a station over the road, but not for one short of it", async () => {
    const { crossings, signals, paths, crowds } = street({ seconds: 1 });
    const stations = { far: { points: [[9, -8]] }, near: { points: [[0, 4.6]] } };
    const user = (x, use) => ({ place: { points: [[x, 10]] }, states: { go: { use } } });
    const shot = {
      crossings,
      signals,
      paths,
      stations,
      crowds: { east: crowds.east, a: user(9, "far"), b: user(0, "near") },
    };
    const { byId } = await run(shot, 0, 30);
    const onRoad = samplesOf(byId["a/0"]).filter((sample) => isOnRoad(byId["a/0"], sample));
    expect(onRoad.filter((sample) => !isWalk(sample / 24) || byId["a/0"].x[sample] > 3)).toEqual([]);
    expect(byId["a/0"].z.at(-1)).toBeCloseTo(-8, 0);
    expect(byId["b/0"].z[24 * 9]).toBeCloseTo(4.6, 1);
  });

  test("without a signal gives walkers right of way", async () => {
    const tracks = await run(street({ seconds: 60, rate: 0.1, signal: null }), 0, 130);
    const waitOf = (track) => samplesOf(track).filter((sample) => speedOf(track, sample) < 0.1).length / 24;
    expectNobodyHit(tracks);
    expect(Math.max(...tracks.people.map(waitOf))).toBeLessThan(4);
    expect(Math.max(...tracks.vehicles.map(waitOf))).toBeGreaterThan(4);
    expect(stayers([...tracks.people, ...tracks.vehicles])).toEqual([]);
  });
});

describe("a vehicle", () => {
  test("cruises at its character's speed, and follows a slower one by between one and two seconds", async () => {
    const crowds = { slow: driving(0, { speed: 5 }), fast: { ...driving(-95), cast: "racer" } };
    const { byId } = await run({ characters: { racer: { vehicle: "car", speed: 14 } }, paths: ROAD, crowds }, 0, 45);
    const [slow, fast] = [byId["slow/0"], byId["fast/0"]];
    expect(speedOf(fast, 2)).toBeCloseTo(14, 0);
    expect(speedOf(fast, 1000)).toBeCloseTo(5, 1);
    const seconds = (slow.x[1000] - fast.x[1000] - fast.size.length) / 5;
    expect([seconds > 1, seconds < 2]).toEqual([true, true]);
  });

  test("slows for a bend, and stays on its lane", async () => {
    const points = [
      [-80, 0],
      [-40, 0],
      [-10, 0],
      [0, 0],
      [0, 10],
      [0, 40],
      [0, 80],
    ];
    const [car] = (await run({ paths: { road: { points, degree: 2 } }, crowds: { a: driving(-75) } }, 0, 17)).vehicles;
    const sideways = samplesOf(car)
      .slice(0, -6)
      .map((at) => speedOf(car, at) * 4 * Math.abs(car.heading[at + 6] - car.heading[at]));
    expect([speedOf(car, 2) > 10, Math.max(...sideways) < 2.5, Math.max(...sideways) > 1]).toEqual([true, true, true]);
    expect([Math.abs(car.x.at(-1)) < 0.01, car.z.at(-1) > 20]).toEqual([true, true]);
  });

  test("stops for someone who stands in its lane, and passes someone who stands beside it", async () => {
    const crowds = {
      car: driving(-90),
      beside: { place: { points: [[-40, 1.8]] } },
      inside: { place: { points: [[0, 0.5]] } },
    };
    const car = (await run({ paths: ROAD, crowds }, 0, 25)).byId["car/0"];
    expect(
      speedOf(
        car,
        car.x.findIndex((x) => x > -40),
      ),
    ).toBeGreaterThan(8);
    expect(speedOf(car, 590)).toBe(0);
    expect([metresFrom(car, 590, 0, 0.5) > 1, metresFrom(car, 590, 0, 0.5) < 4]).toEqual([true, true]);
  });

  test("is walked round when it is parked, even in a row with no gaps", async () => {
    const points = [-5, 0, 5].map((x) => ({ at: [x, 0], heading: 90 }));
    const walkers = { place: { area: rectangle(-3, 6, 3, 9), count: 6 }, exits: [[0, -8]] };
    const tracks = await run({ crowds: { parked: { cast: "car", place: { points } }, walkers } }, 0, 40);
    expect(stayers(tracks.people)).toEqual([]);
    expect(closestCalls(tracks).standing).toBeGreaterThan(0.2);
  });

  test("that is scattered is lined up off the crossing, and those that do not fit are counted", async () => {
    const crowds = { a: { cast: ["car", "bus"], place: { path: "road", count: 20 }, move: { follow: "road" } } };
    const { crossings } = street({ seconds: 1, signal: null });
    const tracks = await run({ paths: { road: line([-40, 0], [40, 0]) }, crossings, crowds }, 0, 1);
    expect(tracks.warnings).toEqual([expect.stringContaining(`no room for ${20 - tracks.vehicles.length} vehicles`)]);
    expect(closestCalls(tracks).vehicle).toBeGreaterThan(1.5);
    for (const car of tracks.vehicles)
      expect([Math.abs(car.z[0]) < 1e-3, outlineOf(car, 0).every(([x]) => Math.abs(x) > 2.5)]).toEqual([true, true]);
  });

  test("drives on from the end of a frozen path with no jolt", async () => {
    const [folder, shot] = [scratch(), { paths: ROAD, crowds: { a: driving(-90), b: driving(-60, { speed: 6 }) } }];
    const before = (await run(shot, 0, 25)).byId["a/0"];
    await freezeShot(await loadShot(writeShot(folder, shot)));
    const after = (await run(shot, 0, 25, folder)).byId["a/0"];
    for (let at = 1; at < 590; at++) expect(Math.abs(speedOf(after, at) - speedOf(after, at - 1))).toBeLessThan(0.2);
    expect(after.x[590]).toBeCloseTo(before.x[590], 0);
  });
});

test.each([
  ["with signals", true],
  ["with neither signals nor crossings", false],
])("crossroads %s empty, and nothing touches", async (_, signals) => {
  const tracks = await run(crossroads({ seconds: 60, signals, rate: 0.15 }), -15, 240);
  expectNobodyHit(tracks);
  expect(stayers([...tracks.people, ...tracks.vehicles])).toEqual([]);
});

test("a longer run changes nothing in a shorter one", async () => {
  const short = await run(street({ seconds: 20 }), -5, 15);
  const long = await run(street({ seconds: 20 }), -25, 45);
  for (const { id, x, there } of [...short.vehicles, ...short.people].filter((track) => track.there(400)))
    expect([id, there(400), x[400], x[0]]).toEqual([id, true, long.byId[id].x[880], long.byId[id].x[480]]);
});

const parked = { cast: "car", place: { points: [[0, 0]] } };
test.each([
  [{ crowds: { a: { ...parked, move: { seek: [9, 9] } } } }, /take no `seek`.*follow: PATH/],
  [{ crowds: { a: { ...parked, move: { speed: 3 } } } }, /need a path for their lane/],
  [{ crowds: { a: { ...parked, exits: [[9, 9]] } } }, /only along a lane/],
  [{ paths: ROAD, crowds: { a: driving(0, { speed: "run" }) } }, /no walk, run or clip/],
  [{ crowds: { a: { ...parked, states: { wait: { play: "idle" } } } } }, /Vehicles have no states/],
  [{ crowds: { a: { cast: "car", place: { points: [[0, 0]], seat: 0.45 } } } }, /cannot be seated/],
  [{ crowds: { a: { place: parked.place } }, edits: [{ agents: "a/*", cast: "van" }] }, /the person a\/0 as a vehicle/],
  [
    {
      crowds: { a: parked },
      crossings: {
        z: {
          area: [
            [0, 0],
            [4, 4],
            [4, 0],
            [0, 4],
          ],
        },
      },
    },
    /crosses another of its edges/,
  ],
  [
    {
      crowds: { a: parked },
      crossings: {
        z: {
          area: [
            [0, 0],
            [1, 0],
            [2, 0],
          ],
        },
      },
    },
    /less than a square metre/,
  ],
  [{ crowds: { a: parked }, characters: { q: { vehicle: "buss" } } }, /Did you mean "bus"/],
  [{ crowds: { a: parked }, characters: { q: { vehicle: "gone.glb" } } }, /gone\.glb/],
  [{ crowds: { a: parked }, characters: { q: { vehicle: "car", hat: "cap" } } }, /A vehicle has no `hat`/],
  [{ crowds: { a: parked }, characters: { q: { vehicle: "car", front: "-z" } } }, /for a model of your own/],
  [{ crowds: { a: parked }, characters: { q: { length: 3 } } }, /`length` is for a vehicle/],
])("a mistake is refused with its place: %#", async (shot, message) => {
  const error = await run(shot, 0, 1).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/shot\.yaml:\d+:\d+ /);
});

test("what a vehicle ignores, and whoever is placed inside one, is warned of", async () => {
  const { warnings } = await run(
    { crowds: { a: { ...parked, play: "wave" }, b: { place: { points: [[0.5, 1]] } } } },
    0,
    1,
  );
  expect(warnings).toEqual([
    expect.stringContaining("`play` does nothing to vehicles"),
    expect.stringContaining("b/0 is placed inside the vehicle a/0"),
  ]);
});
