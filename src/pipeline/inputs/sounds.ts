import { loadMouth, type Sound, type Sounds } from "../../animate/speech/sounds.ts";
import { loadSpeechAnalysis } from "../../animate/speech/store.ts";
import { Mistakes } from "../../core/mistakes.ts";
import { oncePerContent } from "../../core/storage/assets.ts";
import type { KeyPath } from "../../shot/explain.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { actionsOf } from "../../shot/schema/crowds.ts";
import { type Say, speechOf } from "../../shot/schema/faces.ts";
import type { Shot } from "../../shot/shot.ts";
import { readNamedAsset, withAssetCache } from "./assets.ts";

type Speaker = readonly [{ readonly say?: Say }, KeyPath];

function speakersIn({ crowds, edits }: Shot): Speaker[] {
  const listed = (list: readonly Speaker[0][], ...path: KeyPath): Speaker[] =>
    list.map((each, i) => [each, [...path, i]]);
  return [
    ...Object.entries(crowds).flatMap(([name, crowd]): Speaker[] => [
      [crowd, ["crowds", name]],
      ...listed(crowd.timeline, "crowds", name, "timeline"),
      ...actionsOf(crowd).map(([action, keys]): Speaker => [action, ["crowds", name, ...keys]]),
    ]),
    ...listed(edits, "edits"),
  ];
}

/** Reads and analyses every sound that a shot names. */
export function loadSounds(given: LoadedShot): Promise<Sounds> {
  const loaded = withAssetCache(given);
  const analysed = oncePerContent(loadSpeechAnalysis);
  return Mistakes.gather(async (mistakes) => {
    const sounds = new Map<string, Sound>();
    const read = async (name: string, offset: number, path: KeyPath): Promise<void> => {
      const file = await readNamedAsset(loaded, name, path);
      const sound = { ...(await analysed(file)), file };
      sounds.set(name, sound);
      const { seconds } = await loadMouth(sound);
      if (offset >= seconds)
        throw loaded.errorAt(
          [...path, "offset"],
          `It starts ${offset} s into ${name}, which lasts ${seconds.toFixed(2)} s.`,
          "Start it inside its length.",
        );
    };
    for (const [{ say = false }, speaker] of speakersIn(loaded.shot)) {
      const { files, offset = 0 } = speechOf(say);
      const path = [...speaker, "say"];
      for (const name of files) await mistakes.attempt(() => read(name, offset, path), loaded.placeOf(path));
    }
    return Object.fromEntries(sounds);
  });
}
