// All that steering reads of paired clips. Lengths are in one leg length, which both partners must share.
import type { Placing } from "../animate/travel.ts";
import type { Travel } from "./carrying.ts";

export interface PairedClip {
  /** The clip of the other side. */
  readonly partner: string;
  /** Where the partner starts, as seen from where this side starts. */
  readonly placing: Placing;
  /** It lasts as long as the partner's. */
  readonly travel: Travel;
}

/** By clip name. Both sides of a pair are here. */
export type Pairs = Readonly<Record<string, PairedClip>>;
