/** Reads `-1.5`, `.5` or `1e-3`. Anything else is NaN, also what `Number` would take: nothing, `0x10` or `Infinity`. */
export function parseDecimal(word: string): number {
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(word) ? Number(word) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}
