import { z } from "zod";
import { jointOverride } from "./motion.ts";
import { oneOrMore, place, section } from "./values.ts";

export const edit = section({
  agents: oneOrMore(z.string()).describe("IDs, in which a star matches anything."),
  offset: place.optional().describe("Metres to move them by."),
  hide: z.boolean().optional(),
  joints: z.array(jointOverride).optional().describe("Keyed rotations on top of the clips."),
});
export type Edit = z.infer<typeof edit>;
