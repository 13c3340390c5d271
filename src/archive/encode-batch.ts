import type { Presence, Trajectory } from "../animate/curves.ts";
import { type Manoeuvres, packManoeuvres } from "../animate/manoeuvres/manoeuvres.ts";
import { type Program, usesOf } from "../animate/timeline/program.ts";
import { CHARACTER, GAITS, MANOEUVRES, PATH, PRESENCE, PROGRAM } from "../animate/tracks/table.ts";
import type { ConstantTrack } from "../animate/tracks/track.ts";
import { encloseBounds } from "./bounds.ts";
import { packSections, type Sections } from "./container.ts";
import { encodePathWindow, fitPath, type KeyedPath } from "./path/encode.ts";
import { type AgentTable, type BatchSummary, mergeTracks, mergeUses } from "./records.ts";
import { type Columns, encodeConstants } from "./tracks/constants.ts";
import { type EncodedTracks, encodeOptionalTracks, type TrackData, trackData } from "./tracks/optional.ts";
import { sectionName } from "./tracks/windowed.ts";
import { listWindows, samplesOf, type Windows } from "./windows.ts";

export interface ArchivedAgent {
  readonly id: string;
  readonly character: string | null;
  readonly program: Program;
  readonly present?: Presence;
  /** Whether anyone looks at it. */
  readonly watched: boolean;
  trajectory(firstSample: number, lastSample: number): Trajectory;
  /** In seconds. They are stored by the count of steps, which only the archive knows exactly. */
  readonly manoeuvres?: Manoeuvres;
  /** Its other optional tracks. */
  readonly tracks?: readonly TrackData[];
}

/** Joins records, none of which may overwrite another's. That would mean that a track has a name that is taken. */
function joinDistinct<Value>(records: readonly Readonly<Record<string, Value>>[]): Record<string, Value> {
  const joined: Record<string, Value> = {};
  for (const [name, value] of records.flatMap((record) => Object.entries(record))) {
    if (Object.hasOwn(joined, name)) throw new Error(`A batch cannot hold "${name}" twice. Rename the track.`);
    joined[name] = value;
  }
  return joined;
}

function tabulate(agents: readonly ArchivedAgent[], paths: readonly KeyedPath[], optional: EncodedTracks): AgentTable {
  const column = <Value>(
    track: ConstantTrack<Value>,
    pick: (agent: ArchivedAgent, index: number) => Value | null | undefined,
  ): Columns => encodeConstants(track, agents.map(pick));
  return joinDistinct<unknown>([
    { ids: agents.map(({ id }) => id) },
    column(CHARACTER, ({ character }) => character),
    column(PROGRAM, ({ program }) => program),
    column(GAITS, (_, index) => paths[index].gaits),
    column(PRESENCE, ({ present }) => present),
    { holders: optional.sections.length > 0 ? optional.holders : undefined },
    ...optional.columns,
  ]) as AgentTable;
}

function summarise(agents: readonly ArchivedAgent[], paths: readonly KeyedPath[], windows: Windows): BatchSummary {
  const scale = agents.reduce((most, { program }) => Math.max(most, program.recast?.scale ?? 1), 1);
  return {
    agents: agents.length,
    scale: scale > 1 ? scale : undefined,
    bounds: listWindows(windows).map((_, nth) => encloseBounds(paths.map(({ bounds }) => bounds[nth]))),
    uses: mergeUses(agents.flatMap(({ program, manoeuvres }) => usesOf(program, manoeuvres))),
    watched: agents.filter(({ watched }) => watched).map(({ id }) => id),
  };
}

function encodePaths(paths: readonly KeyedPath[], windows: Windows): Sections {
  return Object.fromEntries(
    listWindows(windows).map((window, nth) => [
      sectionName(PATH, window),
      encodePathWindow(paths.map((path) => path.windows[nth])),
    ]),
  );
}

function optionalTracksOf({ manoeuvres, tracks = [] }: ArchivedAgent, { clock }: KeyedPath): readonly TrackData[] {
  const stored = manoeuvres && packManoeuvres(manoeuvres, (seconds) => clock.stepsAt(seconds));
  return stored ? [...tracks, trackData(MANOEUVRES, stored)] : tracks;
}

/** Returns the bytes of a batch's file. `partners` are the other batches that hold its agents' partners. */
export function encodeBatch(
  agents: readonly ArchivedAgent[],
  windows: Windows,
  partners: readonly number[] = [],
): Buffer {
  const paths = agents.map((agent) => fitPath(agent.program, agent.trajectory(...samplesOf(windows)), windows));
  const tracks = agents.map((agent, index) => optionalTracksOf(agent, paths[index]));
  const optional = encodeOptionalTracks(tracks, windows);
  const summary: BatchSummary = {
    ...summarise(agents, paths, windows),
    partners: partners.length > 0 ? partners : undefined,
    tracks: mergeTracks(optional.listed),
  };
  return packSections(
    joinDistinct([
      { summary: JSON.stringify(summary), agents: JSON.stringify(tabulate(agents, paths, optional)) },
      encodePaths(paths, windows),
      ...optional.sections,
    ]),
  );
}
