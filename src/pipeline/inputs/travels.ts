// Measures the clips that carry agents, and the legs of those whom they may carry.

import { CURSOR } from "../../animate/clip.ts";
import { loadClip } from "../../animate/clip-store.ts";
import { type ClipSources, sourceOf } from "../../animate/clip-table.ts";
import { MOMENT, SAMPLES_A_SECOND } from "../../animate/curves.ts";
import { playedSeconds, playOf, seekByClock } from "../../animate/timeline/play.ts";
import { type Cue, isLayer } from "../../animate/timeline/program.ts";
import { goesSomewhere, isUprightAt, type Placing, placingAt, rootOf } from "../../animate/travel.ts";
import { InputError } from "../../core/errors.ts";
import { upTo } from "../../core/math/scalar.ts";
import { clipsOf, type Entry, type Travel, type Travels, travelKey } from "../../direct/carrying.ts";

/** A clip that is slowed or warped to last longer than this carries nobody further. */
const LONGEST_SECONDS = 600;

export async function measureTravel(cue: Cue, clips: ClipSources): Promise<Travel | undefined> {
  if (isLayer(cue) || cue.carry === false) return undefined;
  // A clip that cannot be played so is reported with the crowd that plays it.
  const imported = await loadClip(sourceOf(clips, cue)).catch((error) =>
    error instanceof InputError ? undefined : Promise.reject(error),
  );
  if (!imported || imported.clip.loops) return undefined;
  const { clip } = imported;
  const root = rootOf(clip);
  if (!cue.carry && !goesSomewhere(clip, root)) return undefined;
  const play = playOf({ clip, number: 0 }, cue, { offset: cue.offset, tempo: cue.speed });
  const cursor = new Float64Array(CURSOR.size);
  const moment = new Float64Array(MOMENT.size);
  const side = cue.mirror ? -1 : 1;
  const samples = Math.ceil(Math.min(LONGEST_SECONDS, playedSeconds(play)) * SAMPLES_A_SECOND);
  const placings = upTo(samples + 1).map((sample): Placing => {
    seekByClock(cursor, play, moment.with(MOMENT.seconds, sample / SAMPLES_A_SECOND));
    const [x, z, heading] = placingAt(root, cursor[CURSOR.frame]).map((value) => Math.round(value * 1e4) / 1e4);
    return [side * x + 0, z, side * heading + 0];
  });
  return { placings, endsUpright: cue.hold === undefined && isUprightAt(clip, clip.frames) };
}

export async function measureTravels(entries: readonly Entry[], clips: ClipSources): Promise<Travels> {
  const travels: Record<string, Travel> = {};
  const measured = new Set<string>();
  for (const entry of entries)
    for (const clip of clipsOf(entry)) {
      const key = travelKey(clip, entry);
      const travel = measured.has(key) ? undefined : await measureTravel({ ...entry, clip }, clips);
      measured.add(key);
      if (travel) travels[key] = travel;
    }
  return travels;
}
