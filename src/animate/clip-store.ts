import type { Asset } from "../core/storage/assets.ts";
import { cached } from "../core/storage/cache.ts";
import { hashData } from "../core/storage/hash.ts";
import { unpack } from "../core/storage/pack.ts";
import { codeHash } from "../core/system/product.ts";
import type { Expression } from "../shot/schema/faces.ts";
import type { ImportOptions } from "../shot/schema/motion.ts";
import { type ImportedClip, importTake } from "./import/import-take.ts";
import { readTake } from "./import/read-take.ts";
import { BUILT_IN, type BuiltIn } from "./library/built-in.ts";
import { recordPerformance } from "./library/puppet.ts";
import { type PairSide, type PairSurvey, surveyPair } from "./pairs/survey.ts";
import { withoutTravel } from "./travel.ts";

/** Where a clip comes from: a file, known by its content, or the built-in library. */
export type ClipSource = ({ readonly asset: Asset } | { readonly builtIn: string }) & {
  readonly options: ImportOptions;
  /** Set where its travel has become an agent's path, and so is taken out of it. */
  readonly carries?: true;
  /** The face that goes with it. It is no part of the clip, so a change leaves those too small to show it alone. */
  readonly expression?: Expression;
  /** For a side of a paired action, with the name of the other. It is no part of the clip either. */
  readonly pair?: PairSide & { readonly partner: string };
};

export type FileSource = Extract<ClipSource, { asset: Asset }>;

/** Changes with the file's bytes, the options and the importer, and with nothing else. */
export function clipHash(source: ClipSource): string {
  return hashData([
    codeHash("clip"),
    "asset" in source ? source.asset.hash : source.builtIn,
    source.options,
    source.carries,
  ]);
}

/** Imports a clip, or takes it from this machine's cache. */
export async function loadClip(source: ClipSource): Promise<ImportedClip> {
  if (source.carries) {
    const { clip, findings } = await loadClip({ ...source, carries: undefined });
    return { clip: withoutTravel(clip), findings };
  }
  const packed = await cached("clip", clipHash(source), async () => {
    if ("builtIn" in source) {
      const { perform, options } = BUILT_IN.get(source.builtIn) as BuiltIn;
      const take = recordPerformance(source.builtIn, perform());
      return importTake(take, source.builtIn, { ...options, ...source.options });
    }
    const { asset, options } = source;
    return importTake(await readTake(asset, options.take), asset.name, options);
  });
  return unpack(packed);
}

/** Surveys the two sides of a paired action, or takes that from this machine's cache. */
export async function loadPairSurvey(sources: readonly FileSource[]): Promise<PairSurvey> {
  const packed = await cached("clip", ["pair", ...sources.map(clipHash)], async () => {
    const takes = sources.map(async ({ asset, options }) => ({
      take: await readTake(asset, options.take),
      file: asset.name,
      options,
    }));
    return surveyPair(await Promise.all(takes));
  });
  return unpack(packed);
}
