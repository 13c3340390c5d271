import { signal } from "@preact/signals";
import { append, shot } from "../../shell/document.ts";
import { ACCENT } from "../../stage/colours.ts";
import type { Triple } from "../../stage/lens.ts";
import { shotView } from "../../stage/view.ts";
import { chosenCrowd, currentCrowd, newCrowdName, placing } from "../crowds/current.ts";
import { degreesOf } from "../crowds/motion.tsx";
import { goToOrigin, hover, Tentative, type Tool } from "../tool.ts";

const STEM = "singles";
/** A shorter drag leaves the agent facing the eye. */
const LEAST_AIM_PIXELS = 8;

const aim = signal<{ at: Triple; heading: number }>();

const headingBetween = (from: Triple, to: Triple): number => Math.atan2(to[0] - from[0], to[2] - from[2]);

export const DROP: Tool = {
  label: "Single agent",
  keys: "D",
  icon: "M12 4a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8 16v-2a3 3 0 0 1 3-3h2a3 3 0 0 1 3 3v2M10.5 15v6M13.5 15v6",
  panel: "paint",
  hint: "Click to drop someone, or drag to aim them too.",
  press(press) {
    const [at, tentative] = [press.ground(), new Tentative()];
    if (!at) return undefined;
    const listed = [currentCrowd.value, STEM].find(
      (name) => name && Array.isArray(shot.value.crowds[name]?.place.points),
    );
    const face = (heading: number): void => {
      aim.value = { at, heading };
      tentative.show({
        ids: [`${listed ?? newCrowdName(STEM)}/at ${at}`],
        places: Float32Array.of(...at, heading),
        gone: [],
      });
    };
    goToOrigin();
    face(headingBetween(at, press.ray.origin.toArray()));
    return {
      move(pointer) {
        const to = pointer.level(at[1]);
        if (to && Math.hypot(pointer.x - press.x, pointer.y - press.y) > LEAST_AIM_PIXELS) face(headingBetween(at, to));
      },
      cancel() {
        aim.value = undefined;
        tentative.drop();
      },
      end() {
        const point = { at: shotView.terrain.peek().placeOf(at), heading: degreesOf(aim.peek()?.heading ?? 0) };
        aim.value = undefined;
        if (listed) chosenCrowd.value = listed;
        tentative.commit(
          "Drop an agent",
          listed ? [append(["crowds", listed, "place", "points"], point)] : placing(STEM, { points: [point] }),
        );
      },
    };
  },
  draw(pen) {
    const [at, style] = [aim.value?.at ?? hover.value?.ground(), { color: ACCENT, width: 2 }];
    if (at) pen.ring(at, 0.35, style);
    if (!at || !aim.value) return;
    const { heading } = aim.value;
    pen.chevron([at[0] + 0.8 * Math.sin(heading), at[1], at[2] + 0.8 * Math.cos(heading)], heading, 0.3, style);
  },
};
