// The JSON sections of an archive. They hold references only: no pose, mesh, clip or colour.
import { type ClipUse, useKey } from "../animate/timeline/program.ts";
import type { Bounds } from "./bounds.ts";
import type { Columns } from "./tracks/constants.ts";
import type { ListedTrack } from "./tracks/manifest.ts";
import type { Windows } from "./windows.ts";

export const INDEX_FILE = "index.cfa";

/** What never changes about a batch's agents. Each constant track adds its columns. */
export interface AgentTable extends Columns {
  readonly ids: readonly string[];
  /** For each optional track of events or curves, by name: the agents that have it, in the order of its rows. */
  readonly holders?: Readonly<Record<string, readonly number[]>>;
}

export interface BatchSummary {
  readonly agents: number;
  /** Where its agents go in each window. */
  readonly bounds: readonly Bounds[];
  /** The most that edits enlarge any of its agents. It is left out where they enlarge nobody. */
  readonly scale?: number;
  readonly uses: readonly ClipUse[];
  /** Those of its agents at whom others look. */
  readonly watched: readonly string[];
  /** The other batches that hold its agents' partners. It is left out where there are none. */
  readonly partners?: readonly number[];
  /** The optional tracks that any of its agents has. It is left out where there are none. */
  readonly tracks?: readonly ListedTrack[];
}

export interface BatchEntry extends Omit<BatchSummary, "uses" | "tracks"> {
  readonly file: string;
  readonly checksum: string;
}

export interface ArchiveIndex {
  /** The hash of everything that decided who goes where, and of the batch size. */
  readonly key: string;
  readonly seed: number;
  readonly windows: Windows;
  readonly uses: readonly ClipUse[];
  /** The optional tracks that any batch holds. It is left out where there are none. */
  readonly tracks?: readonly ListedTrack[];
  readonly batches: readonly BatchEntry[];
  /** The collisions that were to be mended and could not be, the worst first. */
  readonly unmended: readonly { readonly a: string; readonly b: string; readonly seconds: number }[];
}

/** Keeps one item for each key, in the order of the keys, so that the bytes do not depend on the order of the agents. */
function sortDistinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as Item);
}

export const mergeUses = (uses: readonly ClipUse[]): ClipUse[] => sortDistinct(uses, useKey);

export const mergeTracks = (tracks: readonly ListedTrack[]): ListedTrack[] | undefined =>
  tracks.length > 0 ? sortDistinct(tracks, ({ name, layout }) => `${name} ${layout}`) : undefined;
