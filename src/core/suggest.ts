import { distance } from "fastest-levenshtein";

const MOST_LISTED = 32;

/** A remedy for an unknown name: the likely one where there is one, else the choices that are most like it. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known].sort();
  if (names.length === 0) return "None is defined.";
  const letters = (text: string): string => [...text.toLowerCase()].sort().join("");
  // Swapped letters are one slip of the hand, but two edits.
  const slips = (other: string): number =>
    letters(other) === letters(name) ? 0.5 : distance(name.toLowerCase(), other.toLowerCase());
  const likeliest = names.map((other) => [other, slips(other)] as const).sort((a, b) => a[1] - b[1]);
  const [[nearest, fewest]] = likeliest;
  if (fewest <= Math.max(1, name.length / 3)) return `Did you mean "${nearest}"?`;
  if (names.length <= MOST_LISTED) return `Choose from: ${names.join(", ")}.`;
  const listed = likeliest.slice(0, MOST_LISTED).map(([other]) => other);
  return `Choose from: ${listed.sort().join(", ")} and ${names.length - MOST_LISTED} more.`;
}
