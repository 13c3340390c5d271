// Who is next to whom, told from an ID's token alone, so that the answer never depends on who else is in the shot.
import { below, randomAt } from "../core/random.ts";
import { betterSitesAround } from "./sites.ts";

/** People further apart than this are not side by side, even with nobody between them. */
const SIDE_BY_SIDE_METRES = 1.5;
/** In spacings of the crowd that a site's rank stands for. It takes in the ring of about six around the site. */
const RING_SPACINGS = 1.4;

/** The token of a place in rows, a formation or a stand. Both numbers count from 1. */
export const seatToken = (row: number, seat: number): string => `${row}-${seat}`;

/**
 * The tokens of the better-ranked places next to this one, occupied or not: about six at most. Of two places side by
 * side, exactly one lists the other. Points count as neighbours when their numbers are consecutive.
 */
export function betterNeighbours(seed: number, token: string): string[] {
  const rankOf = (other: string): number => randomAt(below(seed, "place rank"), other);
  const better = (others: string[]): string[] => others.filter((other) => rankOf(other) < rankOf(token));
  const [, row, seat] = /^(\d+)-(\d+)$/.exec(token)?.map(Number) ?? [];
  if (row !== undefined) return better([-1, 0, 1].flatMap((i) => [-1, 0, 1].map((j) => seatToken(row + i, seat + j))));
  const sites = betterSitesAround(seed, token, (rank) =>
    Math.min(SIDE_BY_SIDE_METRES, RING_SPACINGS / Math.sqrt(rank)),
  );
  // A token of digits alone may be a site's or a point's.
  return /^\d+$/.test(token) ? [...sites, ...better([-1, 1].map((step) => `${Number(token) + step}`))] : sites;
}
