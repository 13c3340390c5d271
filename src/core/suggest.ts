import { distance } from "fastest-levenshtein";

const MOST_LISTED = 24;

/** A remedy for an unknown name: the likely one where there is one, else the choices. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known].sort();
  if (names.length === 0) return "None is defined.";
  const letters = (text: string): string => [...text.toLowerCase()].sort().join("");
  // Swapped letters are one slip of the hand, but two edits.
  const slips = (other: string): number =>
    letters(other) === letters(name) ? 0.5 : distance(name.toLowerCase(), other.toLowerCase());
  const nearest = names.reduce((best, other) => (slips(other) < slips(best) ? other : best));
  if (slips(nearest) <= Math.max(1, name.length / 3)) return `Did you mean "${nearest}"?`;
  return `Choose from: ${names.slice(0, MOST_LISTED).join(", ")}${names.length > MOST_LISTED ? ", ..." : "."}`;
}
