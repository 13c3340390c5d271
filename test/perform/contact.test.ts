import { join } from "node:path";
import { Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { STATE } from "../../src/animate/state.ts";
import { bakeMotion } from "../../src/export/scene/baked-motion.ts";
import { select } from "../../src/export/scene/selection.ts";
import { prepareAndWarn } from "../../src/pipeline/job/for-command.ts";
import { loadShot } from "../../src/shot/load.ts";
import { draw } from "../support/drawing.ts";
import { handshakeFiles, offerTake, placedBvh } from "../support/files/pairs.ts";
import { builtInTake } from "../support/files/takes.ts";
import { angleBetween, rehearse } from "../support/rehearsal.ts";
import { outside, scratch, write, writeShot } from "../support/workspace.ts";
import { MAN, stillestOf } from "./stage.ts";

const UP = new Vector3(0, 1, 0);
const CLIPS = { shake: { file: "a.bvh", partner: "shaken" }, shaken: "b.bvh" };
const SIZES = { short: { ...MAN, height: 1.55 }, tall: { ...MAN, height: 1.95 } };

function folderOf(files = handshakeFiles()) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) write(folder, name, content);
  return folder;
}

/** a/0 meets b/0, plays `shake` once, and stands. */
const meeting = (more = {}) => ({
  frames: "1001-1240",
  clips: CLIPS,
  characters: SIZES,
  crowds: {
    a: {
      cast: "short",
      place: { points: [{ at: [0, 0], heading: 0 }] },
      states: { greet: { meet: "b/*", play: "shake", then: "rest" }, rest: {} },
    },
    b: { cast: "tall", place: { points: [{ at: [0, 2.5], heading: 180 }] } },
  },
  ...more,
});

const startOf = (stage, id = "a/0") => stage.animatedOf(id).program.cues.find(({ carries }) => carries).start;

/** The middle of a hand and the way that its palm faces, from the joints alone. */
async function handOf(stage, id, side, seconds) {
  const pose = await stage.at(id, seconds);
  const turn = new Quaternion(...pose.world[`${side}Hand`]).premultiply(
    new Quaternion().setFromAxisAngle(UP, pose.heading),
  );
  const along = (side === "left" ? 0.14 : -0.14) * stage.animatedOf(id).body.anatomy.arm;
  return {
    palm: new Vector3(along, 0, 0).applyQuaternion(turn).add(pose.joints[`${side}Hand`]),
    normal: new Vector3(0, -1, 0).applyQuaternion(turn),
  };
}

async function expectJoined(stage, seconds, [a, b] = ["a/0", "b/0"], sides = ["right", "right"]) {
  const own = await handOf(stage, a, sides[0], seconds);
  const other = await handOf(stage, b, sides[1], seconds);
  expect(own.palm.distanceTo(other.palm), `at ${seconds} s`).toBeLessThan(0.03);
  expect(own.normal.dot(other.normal), `at ${seconds} s`).toBeLessThan(-0.95);
}

const reachesOf = async (stage, id, seconds) => (await stage.at(id, seconds)).state[STATE.reachCount];

async function prepare(clips, files) {
  const warnings = [];
  const loaded = await loadShot(writeShot(folderOf(files), meeting({ clips })));
  const { job } = await prepareAndWarn(loaded, { onWarning: (warning) => warnings.push(warning) });
  return { job, warnings };
}

describe("paired clips", () => {
  test("keep the spacing of their files in mean leg lengths, and one length", async () => {
    const { job, warnings } = await prepare(CLIPS, {
      "a.bvh": placedBvh(offerTake(), { at: [2, 3], heading: 90, scale: 0.8 }),
      "b.bvh": placedBvh(offerTake(4), { at: [3.7, 2.15], heading: -60, scale: 1.2 }),
    });
    const { shake, shaken } = job.direct.pairs;
    // The puppet's leg is 0.85 m, and someone who faces +X has -Z on their left.
    expect(shake.placing).toEqual([1, 2, (-150 * Math.PI) / 180].map((value) => expect.closeTo(value, 2)));
    expect([shake.partner, shaken.partner]).toEqual(["shaken", "shake"]);
    expect([shake, shaken].map(({ travel }) => travel.placings.length)).toEqual([73, 73]);
    expect(warnings.join()).toMatch(/may not be of one take/);
  });

  test.each([
    [{ ...CLIPS, shake: { file: "a.bvh", partner: "shakne" } }, /no clip "shakne".*Did you mean/s],
    [{ shake: { file: "a.bvh", partner: "shake" } }, /its own partner/],
    [{ ...CLIPS, third: { file: "a.bvh", partner: "shaken" } }, /also paired with/],
    [{ ...CLIPS, shaken: { file: "b.bvh", loop: true } }, /plays once/],
    [{ ...CLIPS, shaken: "a.bvh" }, /start in the same place/],
    [
      { shake: { ...CLIPS.shake, trim: [0, 1] }, shaken: { file: "b.bvh", trim: [2, 3] } },
      /no time in common.*same `trim`/s,
    ],
  ])("%j is refused at its line", async (clips, message) => {
    const error = await prepare(clips).catch((each) => each);
    expect(error.message).toMatch(message);
    expect(error.message).toMatch(/shot\.yaml:\d+:\d+/);
  });

  test("keep the feet of a child and a giant planted at their common leg length", async () => {
    const folder = folderOf({
      "a.bvh": placedBvh(builtInTake("stumble"), { at: [0, 0], heading: 0, scale: 0.9 }),
      "b.bvh": placedBvh(builtInTake("stumble"), { at: [1.5, 0], heading: 0, scale: 1.1 }),
    });
    const characters = { short: { ...MAN, age: 8, height: 1.3 }, tall: { ...MAN, height: 2.05 } };
    const stage = await rehearse(meeting({ characters }), { folder });
    const start = startOf(stage);
    for (const id of stage.ids) {
      const poses = await stage.over(id, start + 0.4, start + 1.4);
      expect(poses[0].place.distanceTo(poses.at(-1).place)).toBeGreaterThan(0.25);
      const speeds = stillestOf(poses).sort((a, b) => a - b);
      expect(speeds[Math.floor(0.7 * speeds.length)], id).toBeLessThan(0.04);
    }
  });
});

describe("joined hands", () => {
  test("close palm to palm for the hold and only then, in any batches and in an export of one side", async () => {
    const folder = folderOf();
    const characters = { ...SIZES, tall: { ...SIZES.tall, rightHand: "briefcase" } };
    const whole = await rehearse(meeting({ characters }), { folder });
    const split = await rehearse(meeting({ characters }), { folder: folderOf(), batchSize: 1 });
    const start = startOf(whole);
    for (const seconds of [1, 1.5, 2]) await expectJoined(whole, start + seconds);
    for (const seconds of [0.2, 2.8]) expect(await reachesOf(whole, "a/0", start + seconds)).toBe(0);
    expect(whole.animatedOf("b/0").body.anatomy.laden).toBeFalsy();

    const { local } = await whole.at("a/0", start + 1.5);
    const alone = await select(split.archive, ["a/0"], start + 1.5);
    const [{ rotations, animated }] = await bakeMotion(split.evaluator, alone, [start + 1.5], 0);
    for (const [joint, name] of animated.body.anatomy.rig.joints.entries())
      expect(angleBetween(local[name], rotations[joint]), name).toBeLessThan(0.2);
  });

  test("follow a partner who is recast, nudged, or moved and copied together with the agent", async () => {
    const folder = folderOf();
    const edits = [
      { agents: "b/0", scale: 0.7, offset: [0.1, 0.1] },
      { agents: ["a/0", "b/0"], duplicate: true, offset: [5, 0], shift: 30 },
    ];
    const stage = await rehearse(meeting({ edits }), { folder });
    await expectJoined(stage, startOf(stage) + 1.5);
    await expectJoined(stage, startOf(stage, "a/0+copy") + 1.9, ["a/0+copy", "b/0+copy"]);
  });

  test.each([{ hide: true }, { hide: true, frame: 1010 }, { offset: [3, 0] }, { shift: 48 }, { play: "wave" }])(
    "are not held out to a partner with the edit %j",
    async (edit) => {
      const stage = await rehearse(meeting({ edits: [{ agents: "b/0", ...edit }] }), { folder: folderOf() });
      expect(await reachesOf(stage, "a/0", startOf(stage) + 1.5)).toBe(0);
    },
  );

  test("a retake after a partner is recast or hidden equals a fresh render", async () => {
    const folder = folderOf();
    const frame = 1001 + Math.round(24 * (startOf(await rehearse(meeting(), { folder })) + 1.5));
    const camera = { position: [-3, 1.1, 0.7], target: [0, 1.1, 0.7], focalLength: 90 };
    const shot = meeting({ frames: `${frame}`, resolution: "256x128", camera });
    const out = scratch();
    await draw(shot, { folder, out, batchSize: 1 });
    for (const edit of [{ scale: 0.8 }, { hide: true }]) {
      const edited = { ...shot, edits: [{ agents: "b/0", ...edit }] };
      const updated = await draw(edited, { folder, out, batchSize: 1 });
      expect(updated.tiles.rendered).toBeGreaterThan(0);
      expect(updated.hashes()).toEqual((await draw(edited, { folder })).hashes());
    }
  }, 300_000);

  test("a child and a tall man hold hands as companions", async () => {
    const stage = await rehearse({
      characters: { child: { ...MAN, age: 5, height: 1.1 }, tall: SIZES.tall },
      crowds: {
        a: {
          cast: "tall",
          place: {
            points: [
              [0, 0],
              [0.66, 0],
            ],
          },
          move: { heading: 0, groups: 2, hands: true },
        },
      },
      edits: [{ agents: "a/1", cast: "child" }],
    });
    for (const seconds of [2, 3.3]) await expectJoined(stage, seconds, stage.ids, ["left", "right"]);
  });

  test("companions hold their nearer hands as they walk", async () => {
    const stage = await rehearse({
      frames: "1001-1200",
      characters: SIZES,
      crowds: {
        a: {
          cast: { short: 1, tall: 1 },
          place: {
            points: [
              [0, 0],
              [0.8, 0],
            ],
          },
          move: { heading: 0, groups: 2, hands: true },
        },
      },
    });
    expect(stage.ids).toHaveLength(2);
    for (const seconds of [3, 4.3, 5.6, 7]) {
      const [a, b] = [await stage.at(stage.ids[0], seconds), await stage.at(stage.ids[1], seconds)];
      await expectJoined(stage, seconds, stage.ids, a.place.x < b.place.x ? ["left", "right"] : ["right", "left"]);
    }
  });
});

test("both hands rest flat on a rail, until a wave takes one of them", async () => {
  const stage = await rehearse({
    frames: "1001-1240",
    characters: SIZES,
    stations: { bar: { points: [0, 2].map((x) => ({ at: [x, 0], heading: 0 })), rail: 1.05, play: "idle" } },
    crowds: Object.fromEntries(
      ["short", "tall"].map((cast, x) => [
        cast,
        { cast, place: { points: [[2 * x, -1]] }, states: { rest: { use: "bar" } } },
      ]),
    ),
    edits: [{ agents: "*/0", frame: 1170, play: "wave", mask: "rightArm" }],
  });
  for (const id of stage.ids) {
    for (const side of ["left", "right"]) {
      const { palm, normal } = await handOf(stage, id, side, 5);
      expect(palm.y - 1.05).toSatisfy((above) => above > 0.01 && above < 0.04);
      expect(normal.y).toBeLessThan(-0.98);
      expect(palm.distanceTo((await handOf(stage, id, side, 6.5)).palm)).toBeLessThan(0.005);
    }
    expect((await handOf(stage, id, "left", 9)).palm.y).toBeLessThan(1.09);
    expect((await handOf(stage, id, "right", 9)).palm.y).toBeGreaterThan(1.25);
  }
});

describe("other people's captures", () => {
  const clipsOf = (context, subject, take) => {
    const fileOf = (number, side) =>
      join(outside(context, "data/performances/pairs"), `cmu_${number}_${take}_${side}.bvh`);
    return { shake: { file: fileOf(subject, "A"), partner: "shaken" }, shaken: fileOf(subject + 1, "B") };
  };

  test.for([
    [18, "01_handshake", [0.5, 1.7], "right"],
    [18, "02_handshake", [0.4, 1.8], "right"],
    [20, "11_high_five", [1.02, 1.07], "right"],
    [22, "08_hold_hands_walk", [0.3, 1.5], "left"],
  ])("in %i_%s palms meet within 3 cm, whoever is the taller", async ([subject, take, [from, to], side], context) => {
    for (const characters of [SIZES, { short: SIZES.tall, tall: SIZES.short }]) {
      const stage = await rehearse(meeting({ clips: clipsOf(context, subject, take), characters }));
      const start = startOf(stage);
      for (let seconds = from; seconds <= to; seconds += 1 / 24)
        await expectJoined(stage, start + seconds, undefined, ["right", side]);
      for (const [id, joint] of [
        ["a/0", "rightLowerArm"],
        ["b/0", `${side}LowerArm`],
      ]) {
        const poses = await stage.over(id, start, start + 2.5);
        const turns = poses.slice(1).map(({ world }, k) => angleBetween(world[joint], poses[k].world[joint]));
        expect(Math.max(...turns), `${id} never flips`).toBeLessThan(45);
      }
    }
  });

  test.for(["08_conversation", "09_conversation_walking", "10_quarrel"])("%s has no hold", async (take, context) => {
    const { job } = await prepare(clipsOf(context, 18, take));
    expect(job.renderSpec.clips.shake.pair.holds).toEqual([]);
  });

  test("users' own models shake hands", async (context) => {
    const characters = {
      short: { file: outside(context, "data/characters/godette-vrm0.vrm") },
      tall: { file: outside(context, "data/characters/quaternius-casual-man.glb") },
    };
    const stage = await rehearse(meeting({ clips: clipsOf(context, 18, "01_handshake"), characters }));
    await expectJoined(stage, startOf(stage) + 1.2);
  });
});
