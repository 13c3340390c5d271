import { inflateSync } from "node:zlib";
import { InputError } from "../../../core/errors.ts";
import { LIMITS } from "../../../core/limits.ts";
import { openingOf } from "../../opening.ts";
import { checkVersion, EXPORT_AGAIN, type FbxRecord, type FbxValue } from "./record.ts";

const MAGIC = "Kaydara FBX Binary";
const VERSION_AT = 23;
/** From this version on, offsets and counts have 64 bits. */
const WIDE_VERSION = 7500;
/** These hold most of a character file's bytes, and nothing of its motion. */
const MESH_RECORDS = new Set(["Geometry", "Video", "Texture", "Material"]);

const NUMBERS: Readonly<Record<string, readonly [size: number, read: (bytes: Buffer, at: number) => number]>> = {
  b: [1, (bytes, at) => bytes.readUInt8(at) & 1],
  c: [1, (bytes, at) => bytes.readUInt8(at) & 1],
  z: [1, (bytes, at) => bytes.readInt8(at)],
  y: [2, (bytes, at) => bytes.readInt16LE(at)],
  i: [4, (bytes, at) => bytes.readInt32LE(at)],
  f: [4, (bytes, at) => bytes.readFloatLE(at)],
  d: [8, (bytes, at) => bytes.readDoubleLE(at)],
  l: [8, (bytes, at) => Number(bytes.readBigInt64LE(at))],
};

export const isBinaryFbx = (bytes: Uint8Array, file: string): boolean => openingOf(bytes, file).startsWith(MAGIC);

export function parseBinaryFbx(given: Uint8Array, file: string, withMeshes = false): FbxRecord {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  let [at, unpacked] = [VERSION_AT, 0];
  const refuse = (problem: string): InputError => new InputError({ file }, problem, EXPORT_AGAIN);
  const cutOff = (wanted: number): InputError =>
    refuse(`The file is cut off: it promises at least ${wanted} bytes and holds ${bytes.length}.`);
  const take = (size: number): number => {
    if (at + size > bytes.length) throw cutOff(at + size);
    at += size;
    return at - size;
  };
  const word = (): number => bytes.readUInt32LE(take(4));
  const run = (size: number): Buffer => bytes.subarray(take(size), at);
  const version = word();
  checkVersion(version, file);
  const offset = (): number => (version >= WIDE_VERSION ? Number(bytes.readBigUInt64LE(take(8))) : word());

  const readArray = ([size, read]: (typeof NUMBERS)[string]): Float64Array => {
    const [count, packed, start] = [word(), word(), at];
    unpacked += count * 8;
    if (unpacked > LIMITS.unpackedBytes)
      throw new InputError(
        { file },
        `It unpacks to more than the limit of ${LIMITS.unpackedBytes / 2 ** 20} MB.`,
        "Export only the takes that are needed.",
      );
    let data: Buffer | undefined = run(word());
    try {
      if (packed) data = inflateSync(data, { maxOutputLength: count * size + 1 });
    } catch {
      data = undefined;
    }
    if (data?.length !== count * size) throw refuse(`The array at byte ${start} is damaged.`);
    return new Float64Array(count).map((_, i) => read(data, i * size));
  };
  const readValue = (): FbxValue => {
    const type = run(1).toString("latin1");
    if (type === "S") return run(word()).toString("utf8");
    if (type === "R") return run(word());
    const number = NUMBERS[type.toLowerCase()];
    if (!number) throw refuse(`The value at byte ${at - 1} is damaged.`);
    if (type in NUMBERS) return readArray(number);
    const value = number[1](bytes, take(number[0]));
    return type === "L" && !Number.isSafeInteger(value) ? String(bytes.readBigInt64LE(at - 8)) : value;
  };
  const readRecords = (until: number, depth: number): FbxRecord[] => {
    if (depth > LIMITS.nesting) throw refuse(`It is nested deeper than the limit of ${LIMITS.nesting}.`);
    const records: FbxRecord[] = [];
    while (at < until) {
      const [start, end, count] = [at, offset(), offset(), offset()];
      const name = run(bytes[take(1)]).toString("latin1");
      if (end === 0) break;
      if (end > bytes.length) throw cutOff(end);
      if (end < at || end > until || count > end - at) throw refuse(`The record at byte ${start} is damaged.`);
      if (withMeshes || !MESH_RECORDS.has(name))
        records.push({ name, values: Array.from({ length: count }, readValue), children: readRecords(end, depth + 1) });
      at = end;
    }
    return records;
  };
  // The top list must reach its closing record, or a cut between two sections would pass.
  return { name: "", values: [], children: readRecords(Number.POSITIVE_INFINITY, 0) };
}
