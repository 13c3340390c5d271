import type { JSX } from "preact";
import { NumberField, Section, TextField } from "./controls/index.ts";
import { edit, set, shot } from "./document.ts";
import { addPanel } from "./slots.ts";

function Settings(): JSX.Element {
  const { frames, seed } = shot.value;
  return (
    <Section title="Shot">
      <TextField label="Frames" value={frames} onChange={(value) => edit("Set frames", [set(["frames"], value)])} />
      <NumberField label="Seed" value={seed} onChange={(value) => edit("Set seed", [set(["seed"], value)])} />
    </Section>
  );
}

addPanel({ id: "shot", title: "Shot", order: 50, Side: Settings });
