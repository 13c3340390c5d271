import { Planner } from "../../../../src/render/plan/planner.ts";
import { Stage } from "../../../../src/render/plan/setting.ts";
import type { Staging } from "../../../../src/render/staging.ts";

/** The same people and set, under another camera, size, look or level. */
export function restaged({ troupe, stage }: Planner, staging: Staging & { level?: number }): Planner {
  const set = Reflect.get(stage, "set");
  const lit = Reflect.construct(Stage, [staging, set, stage.sceneries, stage.environment]);
  return Reflect.construct(Planner, [staging, troupe, lit, set]);
}
