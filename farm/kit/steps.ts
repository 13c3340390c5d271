// What each of the kit's three steps makes of one person.
import type { Features } from "../../src/character/features.ts";
import { hashData } from "../../src/core/storage/hash.ts";
import type { Subject } from "./subjects.ts";

export const STEPS = ["strings", "parts", "mesh"] as const;
export type Step = (typeof STEPS)[number];
export type Row = Readonly<Record<string, string | number>>;

export interface Steps {
  readonly hash: string;
  readonly strings?: Features;
  readonly parts?: readonly Row[];
  readonly mesh?: readonly Row[];
}

export async function stepsOf({ features }: Subject, _steps: readonly Step[]): Promise<Steps> {
  return { hash: hashData(features), strings: features };
}
