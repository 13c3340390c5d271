import { z } from "zod";
import { retargetRule } from "./motion.ts";
import { between, colour, named, section, seed } from "./values.ts";

const slider = (what: string) => between(-1, 1).describe(`${what}, from -1 to 1.`);

export const character = section({
  seed: seed.describe("Makes everyone cast as this character the same person."),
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
  skin: colour,
  eyes: z.string(),
  hair: z.string(),
  hairColor: colour,
  outfit: z.string(),
  pattern: z.string(),
  topColor: colour,
  bottomColor: colour,
  innerColor: colour.describe("The shirt under a jacket."),
  shoes: z.string(),
  shoeColor: colour,
  retarget: z.array(retargetRule).describe("Corrections that this body adds to every clip."),
}).partial();

export type CharacterSpec = z.infer<typeof character>;

/** The keys of a shot that say who its people are. */
export const castingKeys = { characters: named(character) };
