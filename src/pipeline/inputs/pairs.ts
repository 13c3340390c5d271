// Paired clips: ties the two sides of each to one clock and one space, and measures them for steering.
import { channelAt, pelvisChannel } from "../../animate/clip.ts";
import { type ClipSource, type FileSource, loadClip, loadPairSurvey } from "../../animate/clip-store.ts";
import type { ClipSources } from "../../animate/clip-table.ts";
import { type Placing, rootOf, seenFrom } from "../../animate/travel.ts";
import { DEGREE, unwrapAngle } from "../../core/math/scalar.ts";
import type { Mistakes } from "../../core/mistakes.ts";
import { suggest } from "../../core/suggest.ts";
import type { Travel } from "../../direct/carrying.ts";
import type { PairedClip, Pairs } from "../../direct/pairs.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { measureTravel } from "./travels.ts";

/** Leg lengths. Two performers who start nearer than this were each moved to the origin on export. */
const LEAST_APART = 0.15;
const UNEVEN_SECONDS = 0.5;

function checkPartner({ shot: { clips }, errorAt }: LoadedShot, name: string, partner: string): void {
  const refuse = (problem: string, remedy: string): Error => errorAt(["clips", name, "partner"], problem, remedy);
  if (!Object.hasOwn(clips, partner))
    throw refuse(`There is no clip "${partner}" under \`clips\`.`, suggest(partner, Object.keys(clips)));
  if (partner === name) throw refuse("A clip cannot be its own partner.", "Name the clip of the other performer.");
  const rival = Object.keys(clips).find(
    (other) => other !== name && (clips[other].partner === partner || clips[partner].partner === other),
  );
  if (rival)
    throw refuse(`The clip "${partner}" is also paired with "${rival}".`, "List its file again under another name.");
  for (const side of [name, partner])
    for (const key of ["loop", "travel", "speed"] as const)
      if (clips[side][key])
        throw errorAt(["clips", side, key], "A paired clip plays once, as it was captured.", `Leave \`${key}\` out.`);
}

async function tieSides(
  { errorAt }: LoadedShot,
  names: readonly string[],
  clips: Record<string, ClipSource>,
  warnings: string[],
): Promise<void> {
  const sources = names.map((name) => clips[name] as FileSource);
  const { kept, trim, sides } = await loadPairSurvey(sources);
  const refuse = (problem: string, remedy: string): Error => errorAt(["clips", names[0], "partner"], problem, remedy);
  const spans = kept.map((span) => span.map((seconds) => seconds.toFixed(2)).join(" to ")).join(" s and ");
  if (sides.length === 0)
    throw refuse(`The two sides have no time in common: they cover ${spans} s.`, "Give both the same `trim`.");
  if (Math.hypot(sides[0].start[0] - sides[1].start[0], sides[0].start[1] - sides[1].start[1]) < LEAST_APART)
    throw refuse(
      "The two sides start in the same place, so they do not share one space.",
      "Export both performers where they were captured, or set each one's `performer`.",
    );
  const isTrimmed = sources.some(({ options }) => options.trim);
  if (!isTrimmed && Math.abs(kept[0][1] - kept[1][1]) > UNEVEN_SECONDS)
    warnings.push(
      `The clips "${names[0]}" and "${names[1]}" cover ${spans} s, so they may not be of one take. Only what both cover is played.`,
    );
  for (const [index, source] of sources.entries())
    clips[names[index]] = {
      ...source,
      options: { ...source.options, trim: [...trim], loop: false, travel: false, facing: sides[index].start[2] },
      pair: { ...sides[index], partner: names[1 - index] },
    };
}

/** Changes the sources of both sides of each pair, so that they are imported alike. */
export async function tiePairs(
  loaded: LoadedShot,
  clips: Record<string, ClipSource>,
  mistakes: Mistakes,
  warnings: string[],
): Promise<void> {
  for (const [name, { partner }] of Object.entries(loaded.shot.clips)) {
    if (partner === undefined || loaded.hasMistakeAt(["clips", name]) || loaded.hasMistakeAt(["clips", partner]))
      continue;
    await mistakes.attempt(
      async () => {
        checkPartner(loaded, name, partner);
        if (clips[name] && clips[partner] && !clips[name].pair)
          await tieSides(loaded, [name, partner], clips, warnings);
      },
      loaded.placeOf(["clips", name]),
    );
  }
}

type PairedSource = ClipSource & Required<Pick<ClipSource, "pair">>;

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4 + 0;

/** Where the side's path begins in the files. A path is smoothed, so that is not quite under the pelvis. */
async function findStart(source: PairedSource): Promise<Placing> {
  const { clip } = await loadClip(source);
  const { start, scale } = source.pair;
  const heading = start[2] * DEGREE;
  const pelvis = [0, 2].map((axis) => channelAt(clip, pelvisChannel(clip.rig) + axis, 0));
  const [x, z] = seenFrom([pelvis[0], pelvis[1], -heading], rootOf(clip)[0]);
  return [start[0] + scale * x, start[1] + scale * z, heading];
}

export async function measurePairs(clips: ClipSources): Promise<Pairs> {
  const pairs: Record<string, PairedClip> = {};
  for (const [name, source] of Object.entries(clips)) {
    if (!source.pair || !Object.hasOwn(clips, source.pair.partner)) continue;
    const { partner, scale } = source.pair;
    const start = await findStart(source as PairedSource);
    const [x, z, heading] = seenFrom(start, await findStart(clips[partner] as PairedSource));
    const { placings, endsUpright } = (await measureTravel({ clip: name, carry: true }, clips)) as Travel;
    const scaled = placings.map((each): Placing => [rounded(scale * each[0]), rounded(scale * each[1]), each[2]]);
    pairs[name] = {
      partner,
      placing: [rounded(x), rounded(z), rounded(unwrapAngle(heading, 0))],
      travel: { placings: scaled, endsUpright },
    };
  }
  // Files of different rates can differ by a sample.
  for (const [name, { partner, travel }] of Object.entries(pairs)) {
    const placings = travel.placings.slice(0, pairs[partner].travel.placings.length);
    pairs[name] = { ...pairs[name], travel: { ...travel, placings } };
  }
  return pairs;
}
