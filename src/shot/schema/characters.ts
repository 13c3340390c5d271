import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { retargetRule } from "./motion.ts";
import { modelKeys, ownKeys } from "./own.ts";
import { between, choice, colour, fileName, name, named, oneOrMore, section, seed } from "./values.ts";

const slider = (what: string) => between(-1, 1).describe(`${what}, from -1 to 1.`);
const font = z.enum(["block", "college"]);
const lettering = z.union([z.string().min(1).max(40), z.int()]);

const decal = section({
  text: lettering,
  image: fileName,
  font,
  color: colour,
  outline: colour,
  shadow: colour,
  bump: between(0, 1),
  roughness: between(0, 1),
  metal: between(0, 1),
  bend: between(-180, 180).describe("Degrees of arc. Above 0 it arches."),
  mirror: z.boolean(),
  scale: between(0.05, 4),
  rotate: between(-360, 360).describe("Degrees anticlockwise."),
})
  .partial()
  .refine(
    ({ text, image }) => (text === undefined) !== (image === undefined),
    "A decal is lettering or a picture.\nGive it either text or image.",
  );

const team = section({
  color: colour,
  trim: colour,
  pattern: name,
  squad: z
    .union([
      z
        .array(
          z.union([
            z.int().min(0).max(999),
            z.string().regex(/^\d{1,3}$/, "That is not a shirt number.\nWrite up to three digits."),
          ]),
        )
        .min(1),
      z.record(z.string(), lettering),
    ])
    .describe("Numbers, or numbers with names."),
  badge: fileName,
  font,
}).partial();

const part = choice.describe("A part, `none`, or several with weights.");
const dye = z
  .union([name, z.array(name).min(1), z.record(name, between(0, LIMITS.weight))], {
    error: ({ input }) =>
      input === null ? 'A colour is text.\nPut it in quotes, as in "#aa5533": a bare # starts a comment.' : undefined,
  })
  .describe("A colour, a palette, or several with weights.");

type Dressing<Zone extends string> = Record<Zone | `${Zone}Pattern`, typeof part> &
  Record<`${Zone}Color` | `${Zone}Trim`, typeof dye>;
const zones = <Zone extends string>(...names: Zone[]) =>
  Object.fromEntries(
    names.flatMap((zone) => [
      [zone, part],
      [`${zone}Color`, dye],
      [`${zone}Pattern`, choice],
      [`${zone}Trim`, dye],
    ]),
  ) as Dressing<Zone>;

/** What a character wears. An edit can state the same keys. */
export const dressKeys = {
  ...zones("hair", "facialHair", "brows", "lashes", "top", "bottom", "shoes", "coat", "hat", "scarf", "gloves"),
  ...zones("glasses", "ears", "bag", "leftHand", "rightHand", "mouth"),
  innerColor: dye.describe("The shirt under a jacket."),
  wardrobe: choice,
  tier: z.int().min(0).max(LIMITS.tiers).describe("How far the character has evolved."),
};

export const dress = section(dressKeys).partial();
export type Dress = z.infer<typeof dress>;

export const character = section({
  from: name.describe("A published character, as NAME or NAME@VERSION."),
  seed: seed.describe("Makes everyone cast as this character the same person."),
  snapshot: z.union([z.int().min(1), z.literal("latest")]).describe("Frozen tables, from the library."),
  type: z.enum(["human", "robot"]),
  population: name,
  group: choice,
  style: choice,
  sex: z.enum(["female", "male"]),
  age: between(3, 100).describe("Years."),
  height: between(0.8, 2.4).describe("Metres, from the sole of the shoe to the crown."),
  bmi: between(12, 50).describe("Body mass index."),
  muscle: slider("Muscle"),
  legLength: slider("Leg length"),
  armLength: slider("Arm length"),
  neck: slider("Neck length"),
  shoulders: slider("Shoulder width"),
  hips: slider("Hip width"),
  head: choice,
  face: z.record(z.string(), between(-1, 1)).describe("Face sliders, from -1 to 1."),
  skin: dye,
  eyes: dye,
  marks: choice,
  tattoo: choice,
  ...dressKeys,
  decals: z.record(z.string(), z.record(z.string(), decal)).describe("By zone, and then by place."),
  team,
  print: choice.describe("`player` puts a number and name from the squad on the top."),
  ...modelKeys,
  retarget: z.array(retargetRule).describe("Corrections that this body adds to every clip."),
}).partial();

export type CharacterSpec = z.infer<typeof character>;

/** The keys of a shot that say who its people are. */
export const castingKeys = {
  tables: oneOrMore(fileName).optional().describe("Files that add to the default tables."),
  library: fileName.optional().describe("The folder of published characters and snapshots."),
  everyone: character
    .omit({ from: true, file: true, joints: true, hide: true, vary: true })
    .optional()
    .describe("Defaults for every agent and character."),
  characters: named(character),
  ...ownKeys,
};
