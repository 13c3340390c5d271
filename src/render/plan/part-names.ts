import { wornBy } from "../../character/person/wardrobe.ts";
import { BOX_PART } from "../proxy.ts";
import type { FramePlan, Planner } from "./planner.ts";

/** Every part that the frame can show, whichever tiles are drawn. */
export function partNames({ staging }: Planner, { agents }: FramePlan): string[] {
  if (staging.proxy) return [BOX_PART];
  return [...new Set(agents.flatMap(({ actor }) => wornBy(actor.person.traits).map(({ part }) => part)))].sort();
}
