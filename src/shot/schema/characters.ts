import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { retargetRule } from "./motion.ts";
import { modelKeys, ownKeys } from "./own.ts";
import { between, choice, colour, fileName, name, named, oneOrMore, section, seed } from "./values.ts";

const slider = (what: string) => between(-1, 1).describe(`${what}: 0 is the usual for such a body.`);
const font = z.enum(["block", "college"]).describe("The typeface of lettering. By default block.");
const lettering = z.union([z.string().min(1).max(40), z.int()]);

const decal = section({
  text: lettering.describe("Lettering, in any Latin script."),
  image: fileName.describe("A PNG, JPEG, WebP or SVG picture, in place of text."),
  font,
  color: colour.describe("The letters' colour, or a tint on the picture."),
  outline: colour.describe("The colour of a line round the letters."),
  shadow: colour.describe("The colour of a shadow behind the letters."),
  bump: between(0, 1).describe("How far it seems to stand out from the cloth. By default 0."),
  roughness: between(0, 1).describe("From glossy to matt. By default 0.7."),
  metal: between(0, 1).describe("How metallic it is. By default 0."),
  bend: between(-180, 180).describe("Degrees of arc. Above 0 it arches."),
  mirror: z.boolean().describe("Flips it from left to right."),
  scale: between(0.05, 4).describe("A factor on the size that fills its place. By default 1."),
  rotate: between(-360, 360).describe("Degrees anticlockwise."),
})
  .partial()
  .refine(
    ({ text, image }) => (text === undefined) !== (image === undefined),
    "A decal is lettering or a picture.\nGive it either text or image.",
  );

const team = section({
  color: colour.describe("The main colour of the strip, scarves, hats and flags."),
  trim: colour.describe("Their second colour."),
  pattern: name.describe("The strip's pattern, such as stripes or halves."),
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
    .describe("Shirt numbers, or numbers with names. By default 1 to 23."),
  badge: fileName.describe("A picture for the left chest of each jersey."),
  font,
}).partial();

const part = choice.describe("A part, `none`, or several with weights.");
export const dye = z.union([name, z.array(name).min(1), z.record(name, between(0, LIMITS.weight))], {
  error: ({ input }) =>
    input === null ? 'A colour is text.\nPut it in quotes, as in "#aa5533": a bare # starts a comment.' : undefined,
});

type Dressing<Zone extends string> = Record<Zone | `${Zone}Pattern`, typeof part> &
  Record<`${Zone}Color` | `${Zone}Trim`, typeof dye>;
const zones = <Zone extends string>(...names: Zone[]) =>
  Object.fromEntries(
    names.flatMap((zone) => [
      [zone, part],
      [`${zone}Color`, dye.describe("The part's colour: one, a palette, or several with weights.")],
      [`${zone}Pattern`, choice.describe("The part's pattern, such as stripes, in its trim colour.")],
      [`${zone}Trim`, dye.describe("The part's second colour, for its pattern, bands and the like.")],
    ]),
  ) as Dressing<Zone>;

/** What a character wears. An edit can state the same keys. */
const dressKeys = {
  ...zones("hair", "facialHair", "brows", "lashes", "top", "bottom", "shoes", "coat", "hat", "scarf", "gloves"),
  ...zones("glasses", "ears", "bag", "leftHand", "rightHand", "mouth"),
  innerColor: dye.describe("The colour of the shirt under a jacket, or of a robot's joints."),
  wardrobe: choice.describe("The tables that clothes are drawn from, such as city or winter."),
  tier: z.int().min(0).max(LIMITS.tiers).describe("How far the character has evolved. By default 0."),
};

export const dress = section(dressKeys).partial();
export type Dress = z.infer<typeof dress>;

/** The keys of a character that is a vehicle. */
export const vehicleKeys = {
  vehicle: fileName.describe("Makes it a vehicle: car, van, bus, or a model of your own in glTF, FBX or USD."),
  color: z
    .union([colour, z.array(colour).min(1), z.record(colour, between(0, LIMITS.weight))])
    .describe("A vehicle's paint: one colour, or several with weights."),
  dye: oneOrMore(z.string().min(1)).describe("The materials of a vehicle's model that take its color."),
  front: z.enum(["+x", "-x", "+z", "-z"]).describe("The way that a vehicle's model faces. By default +z."),
  length: between(0.3, 30).describe("A vehicle's metres from front to back. By default its own."),
  speed: between(0.1, 60).describe("The metres a second at which a vehicle cruises. By default about 11."),
};

export const character = section({
  from: name.describe("A published character, as NAME or NAME@VERSION."),
  seed: seed.describe("Makes everyone cast as this character the same person."),
  snapshot: z.union([z.int().min(1), z.literal("latest")]).describe("Frozen tables, from the library."),
  type: z.enum(["human", "robot"]).describe("The kind of body. By default human."),
  population: name.describe("The tables that sex, age, group and wardrobe are drawn from, such as adults."),
  group: choice.describe("The tables that head, skin, eyes and hair are drawn from."),
  style: choice.describe("A word, such as smart, that a wardrobe's conditions can ask for."),
  sex: z.enum(["female", "male"]).describe("Shapes the body, and chooses among the tables' cases."),
  age: between(3, 100).describe("Years."),
  height: between(0.8, 2.4).describe("Metres, from the sole of the shoe to the crown."),
  bmi: between(12, 50).describe("Body mass index."),
  muscle: slider("Muscle"),
  legLength: slider("Leg length"),
  armLength: slider("Arm length"),
  neck: slider("Neck length"),
  shoulders: slider("Shoulder width"),
  hips: slider("Hip width"),
  head: choice.describe("A head from the tables, or a part of your own."),
  face: z.record(z.string(), between(-1, 1)).describe("Face sliders by name, such as noseWidth."),
  skin: dye.describe("The colour of the skin, or of a robot's shell."),
  eyes: dye.describe("The colour of the eyes, or of a robot's lamps."),
  marks: choice.describe("On the face: freckles, moles, ruddy or none."),
  tattoo: choice.describe("On the left forearm: band, compass, waves or none."),
  ...dressKeys,
  decals: z
    .record(z.string(), z.record(z.string(), decal))
    .describe("Lettering and pictures on clothes: by zone, and then by place."),
  team: team.describe("Colours, numbers and names, which show on the wardrobe supporter."),
  print: choice.describe("`player` puts a number and name from the squad on the top."),
  ...modelKeys,
  ...vehicleKeys,
  retarget: z.array(retargetRule).describe("Corrections that this body adds to every clip."),
}).partial();

export type CharacterSpec = z.infer<typeof character>;

/** The keys of a shot that say who its people are. */
export const castingKeys = {
  tables: oneOrMore(fileName).optional().describe("Files that add to the default tables."),
  library: fileName
    .optional()
    .describe("The folder of published characters and snapshots. By default CROWDFARM_LIBRARY, or `library`."),
  everyone: character
    .omit({ from: true, file: true, joints: true, hide: true, vary: true, nodes: true, variants: true })
    .omit({ vehicle: true, color: true, dye: true, front: true, length: true, speed: true })
    .optional()
    .describe("Defaults for every agent and character."),
  characters: named(character).describe(
    "Kinds of people, for crowds to cast. Whatever is left out is drawn from the seed.",
  ),
  ...ownKeys,
};
