// The keys that bring users' own models into a shot.
import { z } from "zod";
import { JOINTS } from "../../rig/humanoid.ts";
import { between, fileName, oneOrMore } from "./values.ts";

/** A character's keys for a rigged model that stands in for the kit. */
export const modelKeys = {
  file: fileName.describe("A rigged model of your own: GLB, glTF, VRM or FBX."),
  joints: z.partialRecord(z.enum(JOINTS), z.string()).describe("The file's joint for each humanoid joint."),
  hide: oneOrMore(z.string().min(1)).describe("Meshes or materials of the file to leave out."),
  vary: between(0, 1).describe("How far the model's colours and height differ between agents. By default 0.6."),
};

export type ModelKeys = Partial<z.infer<z.ZodObject<typeof modelKeys>>>;
