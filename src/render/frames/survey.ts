import { upTo } from "../../core/math/scalar.ts";
import { hashData } from "../../core/storage/hash.ts";
import { type FrameKeys, keysOf } from "../plan/keys.ts";
import type { FramePlan, Planner } from "../plan/planner.ts";
import type { Staging } from "../staging.ts";
import { type Labels, labelsHash } from "./exr-labels.ts";
import { type FrameFile, type FrameHeader, readFrame } from "./frame-file.ts";
import { soundKeys } from "./speakers.ts";

export type WholeFrame = Extract<FrameFile, { state: "whole" }>;

/** Which of a frame's tiles are good somewhere already, and which must be drawn. */
export interface Survey {
  readonly labels: Labels;
  readonly plan: FramePlan;
  readonly keys: FrameKeys;
  /** The candidates as they were found. */
  readonly found: readonly FrameFile[];
  /** Each candidate that has good tiles, with those that it gives. */
  readonly kept: readonly { readonly from: WholeFrame; readonly tiles: readonly number[] }[];
  readonly stale: readonly number[];
}

export function sameKind(
  { quality, resolution }: FrameHeader,
  staging: Pick<Staging, "quality" | "resolution">,
): boolean {
  return quality === staging.quality && resolution.join() === staging.resolution.join();
}

export const sameOutput = (header: FrameHeader, { output }: Staging): boolean =>
  hashData(header.output) === hashData(output);

/**
 * Compares a frame's keys with those of earlier versions of it, best first. Only versions by that renderer count;
 * with none named, only those by the first one's.
 */
export async function surveyFrame(
  planner: Planner,
  labels: Labels,
  candidates: readonly string[],
  renderer: string | undefined,
): Promise<Survey> {
  const found = await Promise.all(candidates.map((file) => readFrame(file)));
  const plan = await planner.plan(labels.frame);
  const keys = { ...keysOf(planner, plan), ...soundKeys(planner, plan, labels.frame) };
  const usable = found.filter(
    (file): file is WholeFrame =>
      file.state === "whole" && sameKind(file.header, planner.staging) && sameOutput(file.header, planner.staging),
  );
  let stale = upTo(planner.grid.count);
  const kept = usable
    .filter(({ header }) => header.renderer.identity === (renderer ?? usable[0].header.renderer.identity))
    .flatMap((from) => {
      const good = (tile: number): boolean => from.header.keys.tiles[tile] === keys.tiles[tile];
      const tiles = stale.filter(good);
      stale = stale.filter((tile) => !good(tile));
      return tiles.length > 0 ? [{ from, tiles }] : [];
    });
  return { labels, plan, keys, found, kept, stale };
}

/** Whether the first candidate is already exactly what would be written. */
export function isCurrent({ found: [own], kept, stale, keys, labels }: Survey, staging: Staging): boolean {
  return (
    stale.length === 0 &&
    kept.length === 1 &&
    kept[0].from === own &&
    kept[0].from.header.labels === labelsHash(staging, labels) &&
    JSON.stringify(kept[0].from.header.keys) === JSON.stringify(keys)
  );
}
