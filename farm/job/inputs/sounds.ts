import { loadMouth, type Sound, type Sounds } from "../../../src/animate/speech/sounds.ts";
import { analysedSound } from "../../../src/animate/speech/store.ts";
import type { KeyPath } from "../../../src/shot/explain.ts";
import type { LoadedShot } from "../../../src/shot/load.ts";
import { type Say, speechOf } from "../../../src/shot/schema/faces.ts";
import type { Shot } from "../../../src/shot/shot.ts";
import { assetNamed } from "./inputs.ts";

type Speaker = readonly [{ readonly say?: Say }, KeyPath];

function speakersIn({ crowds, edits }: Shot): Speaker[] {
  const listed = (list: readonly Speaker[0][], ...path: KeyPath): Speaker[] =>
    list.map((each, i) => [each, [...path, i]]);
  return [
    ...Object.entries(crowds).flatMap(([name, crowd]): Speaker[] => [
      [crowd, ["crowds", name]],
      ...listed(crowd.timeline, "crowds", name, "timeline"),
      ...listed(crowd.triggers, "crowds", name, "triggers"),
    ]),
    ...listed(edits, "edits"),
  ];
}

/** Reads and analyses every sound that a shot names. */
export async function soundsOf(loaded: LoadedShot): Promise<Sounds> {
  const sounds = new Map<string, Sound>();
  for (const [{ say = false }, path] of speakersIn(loaded.shot)) {
    const { files, offset = 0 } = speechOf(say);
    for (const name of files) {
      const sound = sounds.get(name) ?? (await analysedSound(await assetNamed(loaded, name, [...path, "say"])));
      sounds.set(name, sound);
      const { seconds } = await loadMouth(sound);
      if (offset >= seconds)
        throw loaded.errorAt(
          [...path, "say", "offset"],
          `It starts ${offset} s into ${name}, which lasts ${seconds.toFixed(2)} s.`,
          "Start it inside its length.",
        );
    }
  }
  return Object.fromEntries(sounds);
}
