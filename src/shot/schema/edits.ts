import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { type Dress, dress } from "./characters.ts";
import { faceKeys } from "./faces.ts";
import { gaze, jointOverride, playback } from "./motion.ts";
import { polygon } from "./placing.ts";
import { between, choice, degrees, frame, keyFrame, name, oneOrMore, place, section } from "./values.ts";

const radius = between(0.01, 10_000).describe("Metres.");
const centre = place.describe("Its centre.");

/** Once a later edit has slowed an agent, a moment between two frames is shown at a whole one. */
export const moment = between(-999_999_999, 999_999_999);

const pathKey = section({
  frame: keyFrame,
  offset: place.optional().describe("Metres from where they would be then."),
  at: place.optional().describe("Where they are then, in place of an offset."),
}).refine(
  ({ offset, at }) => (offset === undefined) !== (at === undefined),
  "A key moves the agent by an offset, or to a place.\nGive it either offset or at.",
);

export const edit = section({
  agents: oneOrMore(z.string()).describe("IDs, in which a star matches anything."),
  region: z
    .union([polygon("A region"), section({ at: centre, radius })])
    .describe("Those who were placed inside this polygon or circle."),
  except: oneOrMore(z.string()).describe("IDs or patterns that it leaves alone."),
  duplicate: z
    .union([z.literal(true), name])
    .describe("Copies them, adding this to their IDs. The rest of the edit changes the copies."),
  hide: z.boolean().describe("Removes them. A later false brings them back."),
  lock: z.boolean().describe("Keeps the mending of collisions from moving them."),
  turn: degrees.describe("Turns them, and their paths, to the left."),
  face: z.union([degrees, place]).describe("Turns them until they start with this heading, or facing this place."),
  about: place.describe("The centre of the turn. By default each agent's own start."),
  offset: place.describe("Metres to move them by."),
  bend: section({
    at: centre,
    by: place.describe("Metres by which paths move there. It fades out over the radius."),
    radius,
  }).describe("Drags whatever passes near a place, softly."),
  path: z.array(pathKey).min(1).max(LIMITS.entries).describe("Keys that lead them off their paths."),
  speed: between(0.05, 4).describe("A factor on their time, from the origin."),
  shift: between(-1e6, 1e6).describe("Frames by which all that they do comes later."),
  warp: z
    .array(z.tuple([frame, between(-1e9, 1e9)]))
    .min(2)
    .max(LIMITS.entries)
    .describe("Pairs of a frame, and the frame of their performance to show then."),
  scale: between(0.25, 3).describe("A factor on their height."),
  cast: choice.describe("Swaps the character."),
  wear: dress.describe("Swaps garments and colours."),
  state: name.describe("Puts them in this state of their crowd. The simulation reads it, so others may move."),
  play: choice.describe("Swaps the clip."),
  mask: playback.shape.mask,
  fade: playback.shape.fade,
  look: gaze,
  ...faceKeys,
  frame: moment.describe("When hide, state, play, look, expression and say begin. By default they always hold."),
  until: moment.describe("When they end."),
  joints: z.array(jointOverride).describe("Keyed rotations on top of the clips."),
}).partial();
export type Edit = z.infer<typeof edit>;

/** What edits lay over an agent's character when it is cast. */
export interface Recast {
  readonly scale?: number;
  readonly wear?: Dress;
}
