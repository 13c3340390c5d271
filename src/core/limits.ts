/** What the product refuses to go past. Each is well above real use; docs/limits.md lists them for users. */
export const LIMITS = {
  shotBytes: 32 * 2 ** 20,
  assetBytes: 1024 * 2 ** 20,
  aliases: 1000,
  nesting: 200,
  agents: 2_000_000,
  frames: 200_000,
  secondsFromOrigin: 2 * 3600,
  metresFromCentre: 50_000,
  pixelsAcross: 8192,
  /** In a crowd's timeline, in its triggers, and in its speed keys. */
  entries: 500,
  /** Timeline entries and triggers of one crowd that show at once. */
  entriesAtOnce: 8,
  filters: 16,
  /** Each one multiplies the work of those before it by five. */
  smoothingFilters: 2,
  keyedJoints: 64,
  joints: 2000,
  modelTriangles: 2_000_000,
  partTriangles: 100_000,
  clipSeconds: 1200,
  unpackedBytes: 1024 * 2 ** 20,
} as const;
