/** Decodes text as editors save it (UTF-8, UTF-16 or Windows-1252, with or without a mark), with `\n` line ends. */
export function decodeText(bytes: Uint8Array): string {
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
      text = new TextDecoder("windows-1252").decode(bytes);
    }
  // Some DOS tools end a file with Ctrl-Z.
  if (text.endsWith("\x1a")) text = text.slice(0, -1);
  return text.replace(/^\ufeff+/, "").replace(/\r+\n|\r/g, "\n");
}

/** "1 agent", "3 agents". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}
