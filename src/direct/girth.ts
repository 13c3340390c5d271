// How much floor a body takes.

import { type Physique, sampleStature } from "../character/casting/stature.ts";
import type { Stature } from "../character/features.ts";
import type { Address } from "../core/random.ts";

/** The ellipse that a trunk covers from above, in metres. Its middle is at the agent's place. */
export interface Girth {
  /** Across the shoulders. */
  readonly width: number;
  /** From the back to the chest or belly. */
  readonly depth: number;
}

/** Fitted to the kit's dressed bodies. A man of 1.75 m with a BMI of 23 is 0.46 m wide and 0.30 m deep. */
export function girthOfStature({ sex, height, bmi }: Stature): Girth {
  const width = height * (0.205 + 0.0026 * bmi);
  const depth = Math.sqrt(height) * ((sex === "female" ? 0.076 : 0.06) + 0.0072 * bmi);
  return { width, depth: Math.min(width, depth) };
}

/** The girth of the person who plays an agent. It takes a plan. */
export function girthOf({ person, physique }: { readonly person: Address; readonly physique: Physique }): Girth {
  return girthOfStature(sampleStature(person, physique));
}

/**
 * How far a body reaches from its middle in a direction, which is given by the cosine of its angle from the heading.
 * Two bodies are clear of each other if their reaches along the line between them sum to less than its length.
 */
export function reachOf(width: number, depth: number, cosine: number): number {
  return 0.5 * Math.sqrt(width * width + (depth * depth - width * width) * cosine * cosine);
}
