import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { JOINTS } from "../../rig/humanoid.ts";
import { MASK_NAMES } from "../../rig/masks.ts";
import { faceKeys } from "./faces.ts";
import { between, choice, degrees, fileName, frame, oneOrMore, place, seconds, section } from "./values.ts";

const joint = z.enum(JOINTS);
/** Shins follow their thighs, and feet the ground. */
const rolledJoint = z.enum(JOINTS.filter((name) => !/LowerLeg|Foot|Toes/.test(name)));
const mask = oneOrMore(z.enum(MASK_NAMES)).describe("Groups of joints, or single joints.");
const clipSeconds = between(0, LIMITS.clipSeconds);
const span = z
  .tuple([clipSeconds, clipSeconds])
  .refine(([from, to]) => to > from, "The span ends before it starts.\nWrite [start, end] in seconds.");
const axis = z.enum(["x", "y", "z", "-x", "-y", "-z"]);
export const angles = z.tuple([degrees, degrees, degrees]).describe("Degrees about X, Y and Z of the T-pose.");

/** Each key overrides one of the importer's guesses. */
export const importOptions = section({
  take: z.string().describe("Which animation of the file."),
  up: axis,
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
  contacts: z
    .union([z.literal(false), section({ left: z.array(span), right: z.array(span) })])
    .describe("When each foot is planted, or false for never."),
}).partial();
export type ImportOptions = z.infer<typeof importOptions>;

export const clip = z.union([
  fileName,
  section({ file: fileName, expression: faceKeys.expression, ...importOptions.shape }),
]);

/** How a timeline entry or a trigger plays its clip. */
export const playback = section({
  until: frame.describe("The frame at which it fades out again."),
  fade: between(0, 60).describe("Seconds of cross-fade."),
  trim: span.describe("The seconds of the clip to use."),
  offset: clipSeconds.describe("Seconds into the clip at which to start."),
  speed: between(0.01, 20).describe("A factor on the clip's own tempo."),
  warp: z
    .array(z.tuple([seconds, seconds]))
    .min(2)
    .describe("Pairs of seconds since the start and seconds of the clip."),
  loop: z.boolean(),
  hold: clipSeconds.describe("The second of the clip at which it freezes."),
  mirror: z.boolean(),
  mask: mask.describe("Makes it a layer over these joints alone."),
  add: z.boolean().describe("Makes it a layer that adds its change from its own first frame."),
  weight: between(0, 1).describe("Below 1, makes it a layer of that strength."),
}).partial();
export type Playback = z.infer<typeof playback>;

export const timelineEntry = section({
  frame: frame.optional(),
  play: choice.optional(),
  ...faceKeys,
  ...playback.shape,
});

export const filter = section({
  smooth: between(0, 1).describe("Seconds to average over."),
  exaggerate: between(0, 4).describe("A factor on the distance from the clip's mean pose."),
  noise: between(0, 90).describe("Degrees of wandering."),
  clamp: between(0, 180).describe("The most degrees that a joint may turn from the T-pose."),
  look: z.union([place, z.string()]).describe("A place, or an agent's ID."),
  use: z.string().describe("A filter registered through the API."),
  options: z.record(z.string(), z.json()).describe("Handed to a registered filter."),
  name: z.string().describe("Lets later filters take this one's result."),
  from: z.string().describe('The filter whose result this one takes, or "clips". By default the one before.'),
  mix: z.string().describe("Blends in the named filter's result."),
  frequency: between(0.01, 20).describe("Swings of noise a second."),
  mask,
  weight: between(0, 1),
}).partial();
export type FilterSpec = z.infer<typeof filter>;

export const jointOverride = section({
  joint,
  keys: z.array(section({ frame, rotate: angles, weight: between(0, 1).optional() })).min(1),
  add: z.boolean().optional().describe("Adds to the clip's rotation instead of replacing it."),
  weight: between(0, 1).optional(),
  level: z.int().min(0).max(7).optional().describe("The one detail level that it applies at."),
});
export type JointOverride = z.infer<typeof jointOverride>;

const factor = between(0, 3);
export const retargetRule = section({
  offset: z.partialRecord(joint, angles).describe("Added to joints."),
  scale: section({
    stride: between(0.4, 1.6),
    hipHeight: between(0.5, 1.05),
    armSwing: factor,
    stance: factor,
  }).partial(),
  by: section({ value: z.enum(["age", "height", "bmi"]), from: z.number(), to: z.number() }).describe(
    "Drives the weight from 0 to 1 as that value goes from one number to the other.",
  ),
  weight: between(-2, 2),
  defaults: between(0, 2).describe("The weight of the corrections that follow from the body's proportions."),
}).partial();
export type RetargetRule = z.infer<typeof retargetRule>;
