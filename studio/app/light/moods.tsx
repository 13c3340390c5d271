// Starting points for the sun and the sky. Each leaves the sun's heading, and the lamps, as they are.
import type { JSX } from "preact";
import { edit, set, writtenAt } from "../shell/document.ts";

const MOODS = {
  Day: {},
  Evening: {
    sun: { elevation: 11, color: "#ffb878", intensity: 1.3, size: 1.5 },
    sky: { color: "#a99cc2", intensity: 0.7 },
  },
  Overcast: { sun: { elevation: 60, intensity: 0.25, size: 25 }, sky: { color: "#bfc4ca", intensity: 1.3 } },
  Night: { sun: { elevation: 35, color: "#a9c2ff", intensity: 0.12 }, sky: { color: "#2a3c66", intensity: 0.7 } },
} as const;

const KEYS = { sun: ["elevation", "color", "intensity", "size"], sky: ["color", "intensity"] };

function take(name: string, mood: Readonly<Record<string, Readonly<Record<string, unknown>>>>): unknown {
  const patches = Object.entries(KEYS).flatMap(([group, keys]) => {
    const others = Object.keys(writtenAt("look", group) ?? {}).some((key) => !keys.includes(key));
    return mood[group] || others
      ? keys.map((key) => set(["look", group, key], mood[group]?.[key]))
      : set(["look", group], undefined);
  });
  return edit(name, patches);
}

export const Moods = (): JSX.Element => (
  <fieldset class="chips moods" aria-label="Time of day">
    {Object.entries(MOODS).map(([name, mood]) => (
      <button key={name} type="button" onClick={() => take(name, mood)}>
        {name}
      </button>
    ))}
  </fieldset>
);
