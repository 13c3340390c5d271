/** Pairs of x and value, in rising x. */
export type Keys = readonly (readonly [number, number])[];

/** Straight lines between the keys, and level beyond them. */
export function linearAt(keys: Keys, x: number): number {
  let next = 0;
  while (next < keys.length && keys[next][0] <= x) next++;
  if (next === 0 || next === keys.length) return keys[Math.max(0, next - 1)][1];
  const from = keys[next - 1];
  const to = keys[next];
  return from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]);
}

function chordSlope(keys: Keys, first: number): number {
  return (keys[first + 1][1] - keys[first][1]) / (keys[first + 1][0] - keys[first][0]);
}

/** The harmonic mean of the slopes on either side (Fritsch and Butland 1984), which cannot overshoot. */
function keySlope(keys: Keys, key: number, easeEnds: boolean): number {
  if (key === 0 || key === keys.length - 1) return easeEnds ? 0 : chordSlope(keys, Math.max(0, key - 1));
  const before = chordSlope(keys, key - 1);
  const after = chordSlope(keys, key);
  return before * after > 0 ? (2 * before * after) / (before + after) : 0;
}

/** A smooth curve through the keys that never overshoots them, and is level beyond them. */
export function smoothAt(keys: Keys, x: number, easeEnds = true): number {
  let next = 0;
  while (next < keys.length && keys[next][0] <= x) next++;
  if (next === 0 || next === keys.length) return keys[Math.max(0, next - 1)][1];
  const span = keys[next][0] - keys[next - 1][0];
  const rise = keys[next][1] - keys[next - 1][1];
  const u = (x - keys[next - 1][0]) / span;
  const leaving = keySlope(keys, next - 1, easeEnds) * span;
  const arriving = keySlope(keys, next, easeEnds) * span;
  return (
    keys[next - 1][1] + u * (leaving + u * (3 * rise - 2 * leaving - arriving + u * (leaving + arriving - 2 * rise)))
  );
}
