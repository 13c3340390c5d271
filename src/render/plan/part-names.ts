import { ownHashOf } from "../../character/own/casting.ts";
import { wornBy } from "../../character/person/wardrobe.ts";
import { BOX_PART } from "../proxy.ts";
import { partName } from "../request.ts";
import type { FramePlan, Planner } from "./planner.ts";

/** Every part that the frame can show, whichever tiles are drawn. */
export function partNames({ staging }: Planner, { agents }: FramePlan): string[] {
  if (staging.proxy) return [partName("body", BOX_PART)];
  const names = agents.flatMap(
    ({
      actor: {
        person: { features },
      },
    }) =>
      ownHashOf(features.type)
        ? [partName("body", "model")]
        : wornBy(features).map(({ zone, name }) => partName(zone, name)),
  );
  return [...new Set(names)].sort();
}
