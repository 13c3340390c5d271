import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { JOINTS, MASK_NAMES } from "../../rig/humanoid.ts";
import { faceKeys } from "./faces.ts";
import { choiceKeys } from "./scene.ts";
import {
  between,
  choice,
  degrees,
  fileName,
  frame,
  keyFrame,
  name,
  oneOrMore,
  place,
  seconds,
  section,
} from "./values.ts";

const joint = z.enum(JOINTS);
/** Shins follow their thighs, and feet the ground. */
const rolledJoint = z.enum(JOINTS.filter((each) => !/LowerLeg|Foot|Toes/.test(each)));
const mask = oneOrMore(z.enum(MASK_NAMES));
const clipSeconds = between(0, LIMITS.clipSeconds);
const span = z
  .tuple([clipSeconds, clipSeconds])
  .refine(([from, to]) => to > from, "The span ends before it starts.\nWrite [start, end] in seconds.");
const planted = z.array(span).describe("The spans of seconds for which that foot is planted.");
const axis = z.enum(["x", "y", "z", "-x", "-y", "-z"]);
export const angles = z.tuple([degrees, degrees, degrees]).describe("Degrees about X, Y and Z of the T-pose.");
export const gaze = z
  .union([place, z.string()])
  .describe("A place to turn the eyes and head to, or IDs of which the nearest is taken.");

/** Each key overrides one of the importer's guesses. */
export const importOptions = section({
  take: z.string().describe("Which animation of the file. By default the first."),
  performer: z.string().describe("Whose motion, in a file of several people. By default the first's."),
  up: axis.describe("The file's up axis."),
  units: z
    .union([z.enum(["m", "cm", "mm", "dm", "in", "ft"]), z.number().positive()])
    .describe("A unit, or metres for each of the file's."),
  facing: degrees.describe("The heading, in the file, that becomes the agent's own."),
  floor: z.number().describe("The floor's height in the file's units."),
  rest: z.enum(["file", "first-frame", "motion"]).describe("Where the neutral pose comes from."),
  roll: z.partialRecord(rolledJoint, degrees).describe("A turn about each named bone's own length."),
  joints: z.partialRecord(joint, z.string()).describe("The file's joint for each humanoid joint."),
  trim: span.describe("The seconds to use. This also keeps a calibration pose."),
  loop: z.union([z.boolean(), span]).describe("Whether it repeats, or the seconds that do."),
  travel: z.boolean().describe("Whether it is a walk or run, to be fitted to the agent's path."),
  speed: between(0.05, 15).describe("Metres a second of an in-place walk or run. It implies `travel`."),
  beats: z.array(clipSeconds).min(1).max(LIMITS.entries).describe("The seconds that fall on a beat, as a clap does."),
  contacts: z
    .union([z.literal(false), section({ left: planted, right: planted })])
    .describe("When each foot is planted, or false for never."),
}).partial();
export type ImportOptions = z.infer<typeof importOptions>;

export const clip = z.union([
  fileName,
  section({
    file: fileName.describe("A BVH, glTF, VRMA, FBX or USD file. The other keys override what is guessed of it."),
    partner: name.optional().describe("The clip of the other side of a paired action, which was captured with it."),
    expression: faceKeys.expression,
    ...choiceKeys.shape,
    ...importOptions.shape,
  }),
]);

/** How a timeline entry or a trigger plays its clip. */
export const playback = section({
  until: frame.describe("The frame at which it fades out again."),
  fade: between(0, 60).describe("Seconds of cross-fade. By default 0.5, or 0.3 for an expression."),
  trim: span.describe("The seconds of the clip to use."),
  offset: clipSeconds.describe("Seconds into the clip at which to start."),
  speed: between(0.01, 20).describe("A factor on the clip's own tempo."),
  warp: z
    .array(z.tuple([seconds, seconds]))
    .min(2)
    .describe("Pairs of seconds since the start and seconds of the clip."),
  loop: z.boolean().describe("Whether it repeats. If not, its last pose is held. By default the clip's own."),
  hold: clipSeconds.describe("The second of the clip at which it freezes."),
  carry: z
    .boolean()
    .describe(
      "Whether its travel becomes the agent's path. By default if it plays once and goes along, round, down or up.",
    ),
  mirror: z.boolean().describe("Swaps left and right."),
  mask: mask.describe("Makes the clip a layer over these joints alone."),
  add: z.boolean().describe("Makes it a layer that adds its change from its own first frame."),
  weight: between(0, 1).describe("Below 1, makes it a layer of that strength."),
}).partial();
export type Playback = z.infer<typeof playback>;

const tempo = between(20, 300).describe("Beats a minute.");
const beatFrame = frame
  .optional()
  .describe("The frame on which a beat falls, or the sound begins. By default the origin.");

export const beat = z.union([
  tempo,
  fileName,
  section({ tempo, frame: beatFrame }),
  section({ sound: fileName.describe("A sound whose beats are found."), frame: beatFrame }),
]);

export function beatOf(given: z.infer<typeof beat>): { tempo?: number; sound?: string; frame?: number } {
  return typeof given === "number" ? { tempo: given } : typeof given === "string" ? { sound: given } : given;
}

export const timelineEntry = section({
  frame: frame.optional().describe("When it begins. By default it has always been playing."),
  play: choice.optional().describe("The clip."),
  ...faceKeys,
  ...playback.shape,
});

export const filter = section({
  smooth: between(0, 1).describe("Seconds to average over."),
  exaggerate: between(0, 4).describe("A factor on the distance from the clip's mean pose."),
  noise: between(0, 90).describe("Degrees of wandering."),
  clamp: between(0, 180).describe("The most degrees that a joint may turn from the T-pose."),
  look: gaze,
  use: z.string().describe("A filter registered through the API."),
  options: z.record(z.string(), z.json()).describe("Handed to a registered filter."),
  name: z.string().describe("Lets later filters take this one's result."),
  from: z.string().describe('The filter whose result this one takes, or "clips". By default the one before.'),
  mix: z.string().describe("Blends in the named filter's result."),
  frequency: between(0.01, 20).describe("Swings of noise a second. By default 0.7."),
  mask: mask.describe("The joints that it changes. By default upperBody, or all for mix and use."),
  weight: between(0, 1).describe("Its strength. By default 1, or 0.5 for mix."),
}).partial();
export type FilterSpec = z.infer<typeof filter>;

export const jointOverride = section({
  joint: joint.describe("The joint to turn."),
  keys: z
    .array(
      section({
        frame: keyFrame,
        rotate: angles,
        weight: between(0, 1).optional().describe("Its strength at this key. By default 1."),
      }),
    )
    .min(1)
    .describe("Eased between, and held before the first and after the last."),
  add: z.boolean().optional().describe("Adds to the clip's rotation instead of replacing it."),
  weight: between(0, 1).optional().describe("A factor on every key's weight. By default 1."),
  level: z.int().min(0).max(7).optional().describe("The one detail level that it applies at. By default all."),
});
export type JointOverride = z.infer<typeof jointOverride>;

const factor = between(0, 3);
export const retargetRule = section({
  offset: z.partialRecord(joint, angles).describe("Degrees about X, Y and Z that are added to joints."),
  scale: section({
    stride: between(0.4, 1.6).describe("On the length of a step."),
    hipHeight: between(0.5, 1.05).describe("On the height of the hips."),
    armSwing: factor.describe("On the swing of the arms."),
    stance: factor.describe("On the distance between the feet."),
  })
    .partial()
    .describe("Factors on the way that they walk and stand."),
  by: section({
    value: z.enum(["age", "height", "bmi"]).describe("What drives it."),
    from: z.number().describe("The value at which the rule begins to apply."),
    to: z.number().describe("The value at which it applies in full."),
  }).describe("Drives the weight from 0 to 1 as that value goes from one number to the other."),
  weight: between(-2, 2).describe("How much of the rule applies. By default 1."),
  defaults: between(0, 2).describe(
    "The weight of the corrections that follow from the body's proportions. By default 1.",
  ),
}).partial();
export type RetargetRule = z.infer<typeof retargetRule>;
