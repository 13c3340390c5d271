/** What the product refuses to go past. Each is well above real use; docs/limits.md lists them for users. */
export const LIMITS = {
  shotBytes: 32 * 2 ** 20,
  assetBytes: 1024 * 2 ** 20,
  cutBytes: 128 * 2 ** 20,
  unpackedBytes: 1024 * 2 ** 20,
  /** A string in V8 ends at 512 MB. */
  textBytes: 500 * 2 ** 20,
  csvRows: 4_000_000,
  /** Lines and list items, with aliases written out. The parser takes about a kilobyte for each. */
  yamlValues: 1_000_000,
  /** With instances. */
  gltfNodes: 500_000,
  /** With instances, and with skeletons' joints. */
  usdPrims: 500_000,
  usdLayers: 50_000,
  /** References, payloads, classes and variants that make up one prim. */
  usdArcs: 2000,
  /** About one for each opinion that is weighed. */
  usdCompositionSteps: 50_000_000,
  /** Meshes that point instancers place. */
  usdCopies: 2_000_000,
  /** Each of those that move or blink is a node of its own. The rest stand still. */
  usdMovingCopies: 2000,
  usdInstancerNesting: 16,
  /** All of a stage's binary layers and packages, as far as they are read. */
  usdUnpackedBytes: 2 * 2 ** 30,
  /** The arrays that are read from one FBX file, unpacked. A triangle takes up to 250 bytes. */
  fbxArrayBytes: 2560 * 2 ** 20,
  fbxNodes: 500_000,
  /** In one polygon. Cutting a concave one can take the square of this. */
  fbxPolygonCorners: 20_000,
  /** The lengths of all a cut's events, on every track. */
  cutEventFrames: 5_000_000,
  aliases: 10_000,
  /** In one shot, counting a file each time that it is reached. */
  includes: 1000,
  nesting: 200,

  agents: 2_000_000,
  /** The table of ranked sites is made this dense, so another value would move everyone in every shot. */
  peopleASquareMetre: 5,
  metresFromCentre: 50_000,
  corners: 2000,
  /** In one `tiers`: twice the largest stadium. */
  seats: 250_000,
  tierRows: 200,
  /** And columns. */
  formationRows: 1000,

  frames: 200_000,
  secondsFromOrigin: 2 * 3600,
  /** Frames at each end of a shot in a cut. */
  handles: 1000,
  /** Movers times samples in one simulation. Each takes 12 to 20 bytes, all in memory. */
  steeredSamples: 600e6,

  /** In a crowd's timeline, in its triggers, and in its speed keys. */
  entries: 500,
  /** Timeline entries and triggers of one crowd that show at once. */
  entriesAtOnce: 8,
  /** The states that one agent goes through, with the clips that its stations and partners have it play. */
  visits: 4000,
  filters: 16,
  /** Each one multiplies the work of those before it by five. */
  smoothingFilters: 2,
  keyedJoints: 64,
  joints: 2000,
  clipSeconds: 1200,
  /** Files in one `motion`, and in a folder of clips or models. */
  captures: 2000,

  weight: 1e9,
  /** An alias can make a table endless. */
  tableNesting: 6,
  /** Steps by which a character evolves. */
  tiers: 100,
  modelTriangles: 2_000_000,
  partTriangles: 100_000,
  /** In one file, counting a mesh once for each node that shows it. */
  setTriangles: 10_000_000,
  sheetPeople: 1000,
  sheetPixels: 2 ** 27,

  /** In a picture that is read: 32K by 16K. */
  picturePixels: 2 ** 29,
  pictureSide: 2 ** 16,
  /** In one part. */
  exrChannels: 4096,
  pixelsAcross: 8192,
  lights: 24,
  lampMaps: 24,
  materials: 200,
  /** Users' own. A vertex names its texture in one byte. */
  texturesAFrame: 256,
  /** Each one opens the archive again, and holds its own people. */
  layers: 32,
  /** A GLB cannot pass 4 GB, and is built in memory. */
  glbBytes: 2 * 2 ** 30,
} as const;
