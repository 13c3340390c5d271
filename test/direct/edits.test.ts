import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { exportCrowd, loadShot } from "../../index.ts";
import { place, places, rectangle } from "../support/placing.ts";
import { angleBetween, profileGlb, rehearse } from "../support/rehearsal.ts";
import { scratch, write, writeShot } from "../support/workspace.ts";

const WALKER = { place: { points: [[0, 0]] }, move: { heading: 0, speed: 1.2, avoid: false } };
const ROW = { place: { points: places("0 0, 2 0, 4 0") } };
const edited = (crowd, ...edits) =>
  rehearse({ crowds: { a: crowd }, edits: edits.map((edit) => ({ agents: "a/0", ...edit })) });
const near = (...values) => values.map((value) => expect.closeTo(value, 1.5));
const whereabouts = ({ place: { x, z }, heading }) => [x, z, Math.sin(heading), Math.cos(heading)];
const poseGap = (a, b) =>
  Math.max(...Object.keys(a.local).map((joint) => angleBetween(a.local[joint], b.local[joint])));

/** The furthest that the slower toe moves in a frame. A walker always has one planted. */
const worstSlide = (poses) =>
  Math.max(
    ...poses
      .slice(1)
      .map(({ joints }, i) =>
        Math.min(
          ...["leftToes", "rightToes", "leftFoot", "rightFoot"].map((toe) =>
            joints[toe].distanceTo(poses[i].joints[toe]),
          ),
        ),
      ),
  );

test("edits choose by ID, pattern and region, in order, and copies have IDs of their own", async () => {
  const edits = [
    { agents: "a/*", region: rectangle(1, -1, 5, 1), hide: true },
    { region: { at: [4, 0], radius: 1 }, hide: false },
    { agents: "a/*", duplicate: "back", offset: [0, -3] },
    { agents: "a/0+back", duplicate: true, offset: [1, 0] },
  ];
  const stage = await rehearse({ crowds: { a: ROW }, edits });
  expect(stage.ids.toSorted()).toEqual(["a/0", "a/0+back", "a/0+back+copy", "a/2", "a/2+back"]);
  expect(whereabouts(await stage.at("a/0+back+copy", 0))).toEqual(near(1, -3, 0, 1));
});

test("an agent that is hidden from a frame on is in no later frame of an export", async () => {
  const folder = scratch();
  const edits = [
    { agents: "a/0", hide: true, frame: 1003 },
    { agents: "a/1", hide: true, until: 1003 },
    { agents: "a/2", hide: true },
  ];
  const shot = await loadShot(writeShot(folder, { frames: "1001-1004", crowds: { a: ROW }, edits }));
  const { file } = await exportCrowd(shot, join(folder, "a.csv"), { out: join(folder, "out") });
  expect(
    readFileSync(file, "utf8")
      .match(/^a\/\d,\d+/gm)
      .sort(),
  ).toEqual(["a/0,1001", "a/0,1002", "a/1,1003", "a/1,1004"]);
});

test("a turn takes the whole path with it, about the start or a given centre", async () => {
  expect(whereabouts(await (await edited(WALKER, { turn: 90, offset: [0, 5] })).at("a/0", 2))).toEqual(
    near(2.4, 5, 1, 0),
  );
  expect(whereabouts(await (await edited(WALKER, { turn: 180, about: [1, 0] })).at("a/0", 2))).toEqual(
    near(2, -2.4, 0, -1),
  );
  expect(whereabouts(await (await edited(ROW, { face: [-9, 0] })).at("a/0", 2))).toEqual(near(0, 0, -1, 0));
});

test("someone moved lands on the ground there, however much higher it is", async () => {
  const folder = scratch();
  write(folder, "hill.glb", await profileGlb(places("-5 0, 2 0, 12 5, 20 5")));
  const shot = { set: { file: "hill.glb" }, crowds: { a: ROW }, edits: [{ agents: "a/0", offset: [0, 8] }] };
  expect((await (await rehearse(shot, { folder })).at("a/0", 0)).place.y).toBeCloseTo(3, 2);
});

test.each([
  [{ shift: 12 }, 2, 1.5],
  [{ speed: 0.5 }, 3, 1.5],
  [{ warp: places("1001 1001, 1049 1037, 1097 1097") }, 2, 1.5],
])("%j shows at %d s the clips and the place of %d s", async (edit, shown, source) => {
  const animated = { ...ROW, play: "talk", triggers: [{ when: { frame: 1013 }, play: "wave", mask: "leftArm" }] };
  const [before, after] = [await edited(animated), await edited(animated, edit)];
  expect(poseGap(await after.at("a/0", shown), await before.at("a/0", source))).toBeLessThan(0.1);
  expect(poseGap(await after.at("a/0", shown), await before.at("a/0", shown))).toBeGreaterThan(3);
  const walker = await edited(WALKER, edit);
  expect((await walker.at("a/0", shown)).place.z).toBeCloseTo(1.2 * source, 1.5);
  expect(worstSlide(await walker.over("a/0", 0, 4))).toBeLessThan(0.012);
});

test("path keys are met, walking forwards on planted feet, even by someone who stood", async () => {
  const path = [
    { frame: 1001, offset: [0, 0] },
    { frame: 1085, at: [-3, 0] },
  ];
  for (const crowd of [ROW, WALKER]) {
    const stage = await edited(crowd, { path });
    const poses = await stage.over("a/0", 0, 4);
    expect(whereabouts(poses[84]).slice(0, 2)).toEqual(near(-3, 0));
    const course = poses[43].place.clone().sub(poses[41].place);
    expect(Math.cos(poses[42].heading - Math.atan2(course.x, course.z))).toBeGreaterThan(0.97);
    expect(worstSlide(poses)).toBeLessThan(0.015);
  }
});

test("a bend drags a path where it passes, and nowhere else, whatever the cut", async () => {
  const edits = [{ agents: "a/*", bend: { at: [0, 2.4], by: [0.6, 0], radius: 2 } }];
  const [short, long] = [
    await rehearse({ crowds: { a: WALKER }, edits }),
    await rehearse({ crowds: { a: WALKER }, edits, frames: "1001-1400" }),
  ];
  for (const [seconds, x] of places("0 0, 2 0.6, 4 0")) {
    expect((await short.at("a/0", seconds)).place.x).toBeCloseTo(x, 1.5);
    expect((await long.at("a/0", seconds)).state).toEqual((await short.at("a/0", seconds)).state);
  }
});

test("an edit holds through a new simulation", async () => {
  const walkers = (others) => ({ a: { place: { points: [[0, 0]] }, move: { seek: [0, 20] } }, ...others });
  const edits = [{ agents: "a/0", offset: [5, 0] }];
  const oncoming = { b: { place: { points: [[0.1, 5]] }, move: { seek: [0, -20] } } };
  const simulated = [];
  for (const crowds of [walkers({}), walkers(oncoming)]) {
    const [plain, moved] = [await rehearse({ crowds }), await rehearse({ crowds, edits })];
    const [from, to] = [(await plain.at("a/0", 2)).place, (await moved.at("a/0", 2)).place];
    expect([to.x - from.x, to.z - from.z]).toEqual(near(5, 0));
    simulated.push(from);
  }
  expect(simulated[0].distanceTo(simulated[1])).toBeGreaterThan(0.1);
});

test("scale, cast and wear change one person, and nobody else", async () => {
  const shot = { characters: { child: { age: 7, height: 1.2 } }, crowds: { a: ROW } };
  const edits = [
    { agents: "a/0", scale: 1.1 },
    { agents: "a/0", scale: 1.1, wear: { topColor: "#ff0001" } },
    { agents: "a/1", cast: "child" },
  ];
  const [before, after] = [await rehearse(shot), await rehearse({ ...shot, edits })];
  const height = (stage, id) => stage.animatedOf(id).body.anatomy.height;
  expect([height(after, "a/0") / height(before, "a/0"), height(after, "a/1")]).toEqual([expect.closeTo(1.21, 2), 1.2]);
  expect(after.animatedOf("a/0").person.features.topColor).toBe("#ff0001");
  expect(after.animatedOf("a/2").person.features).toEqual(before.animatedOf("a/2").person.features);
});

test("a swapped clip and a gaze hold between their frames, over the crowd's own triggers", async () => {
  const crowd = { ...ROW, triggers: [{ when: { frame: 1030 }, play: "phone" }] };
  const span = { frame: 1020, until: 1060 };
  const [plain, cheering, looking] = [
    await edited(crowd),
    await edited(crowd, { play: "cheer", ...span }),
    await edited(ROW, { look: "a/2", ...span }),
  ];
  const { joints } = await cheering.at("a/0", 2);
  expect(Math.min(joints.leftHand.y, joints.rightHand.y)).toBeGreaterThan(joints.neck.y);
  expect(poseGap(await cheering.at("a/0", 0.5), await plain.at("a/0", 0.5))).toBeLessThan(0.1);
  // An idle may tilt the head, which turns the face nowhere.
  const turned = async (seconds) => {
    const head = new Quaternion().fromArray((await looking.at("a/0", seconds)).world.head);
    return (new Vector3(0, 0, 1).applyQuaternion(head).angleTo(new Vector3(1, 0, 0)) * 180) / Math.PI;
  };
  expect(await turned(2)).toBeLessThan(10);
  expect(Math.min(await turned(0.5), await turned(3.5))).toBeGreaterThan(45);
});

test.each([
  [{ hide: true }, "does not say whom"],
  [{ agents: "a/0", warp: places("1001 1010, 1020 1005") }, "A warp cannot run backwards."],
  [{ agents: "a/0", shift: 900_000 }, "more than 7200 seconds"],
  [{ agents: "a/0", frame: 1010 }, "frame goes with hide, state, play, look, expression or say."],
  [{ agents: "a/0", play: "wavve" }, 'Did you mean "wave"?'],
  [{ region: places("0 0, 4 4, 4 0, 0 4"), hide: true }, "The region of edit 1 crosses itself"],
])("the edit %j is refused", async (edit, message) => {
  await expect(place({ crowds: { a: ROW }, edits: [edit] })).rejects.toThrow(message);
});
