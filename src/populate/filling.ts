// Decides which of a crowd's places are taken, and says by how much it falls short.

import { type Address, childAddress, randomAt } from "../core/random.ts";
import { counted } from "../core/text.ts";
import { areaRegion } from "../scene/regions.ts";
import type { Placing } from "../shot/schema/placing.ts";
import type { CrowdPlacing } from "./input.ts";
import { occupancyRank } from "./marks/marks.ts";
import { type PaintLayer, PaintStack } from "./paint.ts";
import type { Mark, PlacedAgent } from "./placed.ts";
import { fitDensity, type ScatterContext, scatter } from "./scatter/scatter.ts";

/** What lies under a crowd's strokes: a base layer at its fitted density, or the marks that the crowd has claimed. */
export interface CrowdBase {
  readonly base?: PaintLayer;
  readonly claimed?: readonly Mark[];
}

export interface CrowdFill {
  readonly crowdBase: CrowdBase;
  readonly marks: readonly Mark[];
  readonly paintStack: PaintStack;
  /** Where the places are seats: all of them, taken or not. */
  readonly seats?: readonly Mark[];
  /** What the crowd fell short by, as the end of a sentence about it. */
  readonly shortfalls: readonly (string | false)[];
}

const tooFew = (room: number, more: number, remedy: string): string | false =>
  more > 0 && `has room for ${room}. ${remedy} for the other ${more}.`;

export function fillByScatter(
  context: ScatterContext,
  { count }: Placing,
  base: PaintLayer | undefined,
  strokes: readonly PaintLayer[],
): CrowdFill {
  const fitted = base && count !== undefined ? fitDensity(context, base, count) : undefined;
  const crowdBase = { base: base && { ...base, density: fitted?.density ?? base.density } };
  const paintStack = new PaintStack(crowdBase.base ? [crowdBase.base, ...strokes] : strokes, context.floors);
  const { marks, crowdedOut } = scatter(context, paintStack);
  const unplaced = fitted?.unplaced ?? crowdedOut;
  const empty = marks.length + unplaced === 0 && count === undefined;
  return {
    crowdBase,
    marks,
    paintStack,
    shortfalls: [
      tooFew(count === undefined ? marks.length : count - unplaced, unplaced, "Widen it"),
      empty && "is empty. Widen it, raise its density, or give the height of its floor.",
    ],
  };
}

const seatingAddress = (seed: number, crowd: string): Address => childAddress(childAddress(seed, "occupancy"), crowd);

/** Leaves out the marks that a crowd's strokes erase. */
export function dropErased(
  { seed, floors }: ScatterContext,
  crowd: string,
  marks: readonly Mark[],
  paintStack: PaintStack,
): Mark[] {
  const address = childAddress(seatingAddress(seed, crowd), "erase");
  return marks.filter(
    (mark) => randomAt(address, mark.token) < paintStack.densityAt(mark, floors.storeyOf(mark), { beneath: 1 }),
  );
}

export function fillMarks(
  context: ScatterContext,
  name: string,
  place: Placing,
  all: Mark[],
  paintStack: PaintStack,
): CrowdFill {
  const { seed, floors, claims } = context;
  const { count, occupancy = 1 } = place;
  const area = place.area && areaRegion(place.area);
  const holes = (place.holes ?? []).map(areaRegion);
  const within = all.filter(({ x, z }) => (area?.holds(x, z) ?? true) && !holes.some((hole) => hole.holds(x, z)));
  // A place that was given by name is used as long as it is not inside something, however tight it is.
  const exact = place.points !== undefined || place.nodes !== undefined;
  const isBlocked = (mark: Mark): boolean =>
    mark.seat ? floors.inPolygon(mark) : exact ? floors.isInside(mark) : !floors.hasRoom(mark);
  const blocked = new Set(within.filter(isBlocked));
  const open = within.filter(
    (mark) => !blocked.has(mark) && ((exact && !mark.seat) || !claims.isBesideMark(mark, 0.3)),
  );
  const address = seatingAddress(seed, name);
  const ranked = open.map((mark) => ({ mark, rank: occupancyRank(address, mark) }));
  const chosen =
    count === undefined
      ? ranked.filter(({ rank }) => rank < occupancy)
      : ranked.sort((a, b) => a.rank - b.rank).slice(0, count);
  const claimed = chosen.map(({ mark }) => mark);
  // Erased marks stay claimed, so that erasing changes no later crowd.
  for (const mark of claimed) claims.marks.add(mark);
  const contested = within.length - blocked.size - open.length;
  const named = [...blocked].slice(0, 3).map(({ token }) => `${name}/${token}`);
  return {
    crowdBase: { claimed },
    seats: all[0]?.seat && all,
    marks: dropErased(context, name, claimed, paintStack),
    paintStack,
    shortfalls: [
      blocked.size > 0 &&
        `leaves out ${counted(blocked.size, "place")} in obstacles: ${named.join(", ")}${blocked.size > 3 ? ", ..." : "."}`,
      // Crowds often share seats on purpose, but a hole in a formation is worth a warning.
      contested > 0 &&
        !all[0].seat &&
        count === undefined &&
        `leaves out ${counted(contested, "place")} that earlier crowds have.`,
      tooFew(open.length, (count ?? 0) - open.length, "Add places"),
      open.length + blocked.size === 0 &&
        !count &&
        `is empty: ${place.seats && all.length === 0 ? "no seats were found on the set" : "it has no free place"}.`,
    ],
  };
}

const SITTING_CLIPS = { sit: 3, "sit-back": 4, "sit-forward": 2 };

/** Makes an agent for each of a crowd's marks, with the cast, clip and facing that its strokes paint there. */
export function createAgents(
  { marks, paintStack }: Pick<CrowdFill, "marks" | "paintStack">,
  seed: number,
  crowd: string,
  spec: CrowdPlacing,
): PlacedAgent[] {
  const address = childAddress(childAddress(seed, "place"), crowd);
  return marks.map((mark) => {
    const { x, y, z, heading, cast, play, seat } = paintStack.applyTo(
      mark,
      childAddress(address, mark.token),
      spec.place.jitter,
    );
    const clips = play ?? (seat && (spec.play ?? SITTING_CLIPS));
    return { id: `${crowd}/${mark.token}`, crowd, x, y, z, heading, cast, play: clips, seat };
  });
}
