function matches(pieces: readonly string[], id: string): boolean {
  if (pieces.length === 1) return id === pieces[0];
  if (!id.startsWith(pieces[0])) return false;
  let at = pieces[0].length;
  for (const piece of pieces.slice(1, -1)) {
    at = id.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return id.slice(at).endsWith(pieces[pieces.length - 1]);
}

/** Tests IDs against patterns in which a star matches anything, and every other character only itself. */
export function idMatcher(patterns: readonly string[]): (id: string) => boolean {
  const split = patterns.map((pattern) => pattern.split("*"));
  return (id) => split.some((pieces) => matches(pieces, id));
}

export const crowdOf = (id: string): string => id.slice(0, id.indexOf("/"));
