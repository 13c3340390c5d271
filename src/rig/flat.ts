import type { Quaternion, Vector3 } from "three";

/** Vectors or rotations, one after another in one array. */
export function flatOf(values: readonly (Vector3 | Quaternion)[]): Float64Array {
  const numbers: number[] = [];
  for (const value of values) value.toArray(numbers, numbers.length);
  return new Float64Array(numbers);
}
