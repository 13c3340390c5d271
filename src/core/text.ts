import { InputError } from "./errors.ts";
import { LIMITS } from "./limits.ts";

/** Decodes text as editors save it (UTF-8, UTF-16 or Windows-1252, with or without a mark), with `\n` line ends. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  if (bytes.length > LIMITS.textBytes)
    throw new InputError(
      file === undefined ? undefined : { file },
      `It is over the limit of ${LIMITS.textBytes / 2 ** 20} MB for text.`,
      "Split it, or export it in a binary format.",
    );
  const [first, second] = bytes;
  let text: string;
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0))
    text = new TextDecoder("utf-16le").decode(bytes);
  else if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0))
    text = new TextDecoder("utf-16be").decode(bytes);
  else
    try {
      text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      // Unless it streams, Node takes this for Latin-1, and loses curly quotes and dashes.
      text = new TextDecoder("windows-1252").decode(bytes, { stream: true });
    }
  // Some DOS tools end a file with Ctrl-Z.
  if (text.endsWith("\x1a")) text = text.slice(0, -1);
  return text.replace(/^\ufeff+/, "").replace(/\r{1,3}\n|\r/g, "\n");
}

/** "1 agent", "3 agents". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale takes 30 ms, which most commands can do without.
  const digits = Number.isInteger(count) && count < 1000 ? count : count.toLocaleString("en-US");
  return `${digits} ${count === 1 ? noun : plural}`;
}
