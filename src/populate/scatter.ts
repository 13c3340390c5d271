import type { Spot } from "../scene/places.ts";
import { type Site, visitSites } from "../scene/sites.ts";
import { MOST_PEOPLE_A_SQUARE_METRE } from "../shot/schema/placing.ts";
import type { Region } from "./regions.ts";

/** One coat of people over a region. A later coat replaces an earlier one; a density of 0 erases. */
export interface Coat {
  readonly region: Region;
  readonly density: number;
}

const PERSONAL_SPACE_METRES = 0.45;

/** What earlier crowds own. A later crowd takes the next ranks up, so overlapping crowds mingle. */
export class Claims {
  private readonly crowds: (readonly Coat[])[] = [];
  private readonly spots = new Map<string, Spot[]>();

  addCoats(coats: readonly Coat[]): void {
    this.crowds.push(coats);
  }

  addSpot(spot: Spot): void {
    const cell = `${Math.floor(spot.x)} ${Math.floor(spot.z)}`;
    this.spots.set(cell, [...(this.spots.get(cell) ?? []), spot]);
  }

  /** No place has more than this claimed. */
  get ceiling(): number {
    return this.crowds.reduce((sum, coats) => sum + Math.max(0, ...coats.map(({ density }) => density)), 0);
  }

  /** The site's rank above what is claimed there, or a negative number if it is taken. */
  freeRank({ x, z, rank }: Site, y: () => number | undefined): number {
    let free = rank;
    const sameFloor = (other: number | undefined): boolean =>
      other === undefined || Math.abs((y() ?? other) - other) < 1.8;
    for (const coats of this.crowds) {
      const coat = coats.findLast(({ region }) => region.holds(x, z));
      if (coat && sameFloor(coat.region.heightAt(x, z))) free -= coat.density;
    }
    if (this.spots.size > 0)
      for (const cell of [-1, 0, 1].flatMap((i) => [-1, 0, 1].map((j) => `${Math.floor(x) + i} ${Math.floor(z) + j}`)))
        if (
          this.spots
            .get(cell)
            ?.some((spot) => Math.hypot(spot.x - x, spot.z - z) < PERSONAL_SPACE_METRES && sameFloor(spot.y))
        )
          return -1;
    return free;
  }
}

/** The region's unclaimed sites up to that density, ranked as if nothing were claimed. */
function freeSites(seed: number, { region, density }: Coat, claims: Claims): Site[] {
  const sites: Site[] = [];
  visitSites(seed, region.box, density + claims.ceiling, (site) => {
    if (!region.holds(site.x, site.z)) return;
    const rank = claims.freeRank(site, () => region.heightAt(site.x, site.z));
    if (rank >= 0 && rank < density) sites.push({ ...site, rank });
  });
  return sites.sort((a, b) => a.rank - b.rank);
}

/** The density at which the region holds exactly `count` people, and how many are left over even at the highest. */
export function densityFor(
  seed: number,
  region: Region,
  count: number,
  claims: Claims,
): { density: number; unplaced: number } {
  for (let density = (1.3 * count + 8) / Math.max(region.area, 1e-3); ; density *= 2) {
    const sites = freeSites(seed, { region, density: Math.min(density, MOST_PEOPLE_A_SQUARE_METRE) }, claims);
    if (sites.length > count)
      return { density: count > 0 ? (sites[count - 1].rank + sites[count].rank) / 2 : 0, unplaced: 0 };
    if (density >= MOST_PEOPLE_A_SQUARE_METRE)
      return { density: MOST_PEOPLE_A_SQUARE_METRE, unplaced: count - sites.length };
  }
}

/** The sites that the coats leave occupied, each with its floor. */
export function scatter(seed: number, coats: readonly Coat[], claims: Claims): (Site & Spot)[] {
  return coats.flatMap((coat, index) =>
    (coat.density > 0 ? freeSites(seed, coat, claims) : [])
      .filter(({ x, z }) => !coats.some((later, i) => i > index && later.region.holds(x, z)))
      .map((site) => ({ ...site, y: coat.region.heightAt(site.x, site.z) })),
  );
}
