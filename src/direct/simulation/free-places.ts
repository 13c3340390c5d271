import type { GroundPoint } from "../../scene/places.ts";
import { boxAround } from "../../scene/regions.ts";

/** A metre up or down counts as this many on the level, so that the floor above does not pass for near. */
const CLIMB_FACTOR = 3;

/** A k-d tree of places that finds the nearest free one. A node is the middle of a run of `places`. */
export class FreePlaces<Place extends GroundPoint> {
  private readonly places: Place[];
  private readonly numbers: Map<Place, number>;
  private readonly isFree: Uint8Array;
  /** For each node, how many of its run are free, and the least and greatest x and z there. */
  private readonly counts: Int32Array;
  private readonly boxes: Float64Array;

  constructor(places: readonly Place[]) {
    this.places = [...places];
    this.isFree = new Uint8Array(places.length).fill(1);
    this.counts = new Int32Array(places.length);
    this.boxes = new Float64Array(4 * places.length);
    this.split(0, places.length);
    this.numbers = new Map(this.places.map((place, number) => [place, number]));
  }

  get count(): number {
    return this.countIn(0, this.places.length);
  }

  private countIn(from: number, to: number): number {
    return to > from ? this.counts[(from + to) >> 1] : 0;
  }

  private split(from: number, to: number): void {
    if (to <= from) return;
    const run = this.places.slice(from, to);
    const middle = (from + to) >> 1;
    const { minX, minZ, maxX, maxZ } = boxAround(run, 0);
    run.sort(maxX - minX > maxZ - minZ ? (a, b) => a.x - b.x : (a, b) => a.z - b.z);
    for (const [index, place] of run.entries()) this.places[from + index] = place;
    this.boxes.set([minX, minZ, maxX, maxZ], 4 * middle);
    this.counts[middle] = to - from;
    this.split(from, middle);
    this.split(middle + 1, to);
  }

  /** A place that is not in the tree is passed over. */
  setFree(place: Place, isFree: boolean): void {
    const number = this.numbers.get(place);
    if (number === undefined || this.isFree[number] === Number(isFree)) return;
    this.isFree[number] = Number(isFree);
    for (let from = 0, to = this.places.length; ; ) {
      const middle = (from + to) >> 1;
      this.counts[middle] += isFree ? 1 : -1;
      if (middle === number) return;
      if (number < middle) to = middle;
      else from = middle + 1;
    }
  }

  /** The free place that is that far through them all, from 0 up to 1. */
  at(share: number): Place | undefined {
    let left = Math.floor(share * this.count);
    for (let from = 0, to = this.places.length; to > from; ) {
      const middle = (from + to) >> 1;
      const before = this.countIn(from, middle);
      if (left === before && this.isFree[middle]) return this.places[middle];
      if (left < before) to = middle;
      else {
        left -= before + this.isFree[middle];
        from = middle + 1;
      }
    }
    return undefined;
  }

  nearest({ x, y = 0, z }: GroundPoint, accepts: (place: Place) => boolean = () => true): Place | undefined {
    const { places, boxes } = this;
    let best: Place | undefined;
    let least = Number.POSITIVE_INFINITY;
    const gapTo = (from: number, to: number): number => {
      if (this.countIn(from, to) === 0) return Number.POSITIVE_INFINITY;
      const at = 4 * ((from + to) >> 1);
      return (
        Math.max(0, boxes[at] - x, x - boxes[at + 2]) ** 2 + Math.max(0, boxes[at + 1] - z, z - boxes[at + 3]) ** 2
      );
    };
    const search = (from: number, to: number): void => {
      if (gapTo(from, to) >= least) return;
      const middle = (from + to) >> 1;
      const place = places[middle];
      const squared = (place.x - x) ** 2 + (place.z - z) ** 2 + (CLIMB_FACTOR * ((place.y ?? y) - y)) ** 2;
      if (squared < least && this.isFree[middle] && accepts(place)) {
        least = squared;
        best = place;
      }
      const isLowerNearer = gapTo(from, middle) <= gapTo(middle + 1, to);
      if (isLowerNearer) search(from, middle);
      search(middle + 1, to);
      if (!isLowerNearer) search(from, middle);
    };
    search(0, places.length);
    return best;
  }
}
