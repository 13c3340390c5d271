/** Words as a POSIX shell must be given them, so that none is split, expanded or run. */
export function shellWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w./:+@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
