// An archive file: "CFRM", a version, a checked table of contents, then sections that are each gzipped alone, so
// that a reader takes only those it needs. gzip's own CRC guards each section.
import { open } from "node:fs/promises";
import { crc32, gunzipSync, gzipSync } from "node:zlib";
import { codeOf, InputError, WorkError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import { ARCHIVE_VERSION } from "./records.ts";

const MAGIC = "CFRM";
const PREAMBLE_BYTES = 16;
const GZIP_SYSTEM_BYTE = 9;
const UNKNOWN_SYSTEM = 255;

export function packSections(sections: Readonly<Record<string, Uint8Array | string>>): Buffer {
  const blocks = Object.values(sections).map((section) =>
    gzipSync(section, { level: 9 }).fill(UNKNOWN_SYSTEM, GZIP_SYSTEM_BYTE, GZIP_SYSTEM_BYTE + 1),
  );
  const contents = Buffer.from(JSON.stringify(Object.keys(sections).map((name, i) => [name, blocks[i].length])));
  const preamble = Buffer.alloc(PREAMBLE_BYTES, MAGIC);
  preamble.writeUInt32LE(ARCHIVE_VERSION, 4);
  preamble.writeUInt32LE(contents.length, 8);
  preamble.writeUInt32LE(crc32(contents), 12);
  return Buffer.concat([preamble, contents, ...blocks]);
}

/** Each section's name and length, if that is what the table holds. */
function entriesIn(contents: Buffer): [string, number][] | undefined {
  try {
    const entries: [string, number][] = JSON.parse(contents.toString());
    return entries.every(([, bytes]) => Number.isInteger(bytes) && bytes >= 0) ? entries : undefined;
  } catch {
    return undefined;
  }
}

export async function readSections(file: string, names: readonly string[]): Promise<Buffer[]> {
  const damaged = (how: string): WorkError =>
    new WorkError(`The archive file ${file} ${how}.`, "Run `crowdfarm archive` or `render` to make it again.");
  const handle = await open(file).catch((error) => {
    throw codeOf(error) === "ENOENT" ? damaged("is missing") : error;
  });
  try {
    const { size } = await handle.stat();
    const read = async (position: number, length: number): Promise<Buffer> => {
      if (position + length > size) throw damaged("is cut off");
      return (await handle.read(Buffer.alloc(length), 0, length, position)).buffer;
    };
    const preamble = await read(0, PREAMBLE_BYTES);
    if (preamble.toString("latin1", 0, 4) !== MAGIC) throw damaged("is not one of crowdfarm's");
    const version = preamble.readUInt32LE(4);
    if (version !== ARCHIVE_VERSION)
      throw new InputError(
        { file },
        `It has archive format ${version}, and this crowdfarm reads format ${ARCHIVE_VERSION}.`,
        "Update crowdfarm, or remove the archive to have it made again.",
      );
    const contents = await read(PREAMBLE_BYTES, preamble.readUInt32LE(8));
    if (crc32(contents) !== preamble.readUInt32LE(12)) throw damaged("is damaged");
    const entries = entriesIn(contents);
    if (!entries) throw damaged("is damaged");
    const sections: Buffer[] = [];
    for (const name of names) {
      const index = entries.findIndex(([own]) => own === name);
      if (index < 0) throw damaged(`lacks its section "${name}"`);
      const block = await read(
        entries.slice(0, index).reduce((at, [, bytes]) => at + bytes, PREAMBLE_BYTES + contents.length),
        entries[index][1],
      );
      try {
        sections.push(gunzipSync(block, { maxOutputLength: LIMITS.unpackedBytes }));
      } catch {
        throw damaged("is damaged");
      }
    }
    return sections;
  } finally {
    await handle.close();
  }
}
