import { createHash } from "node:crypto";

/** 128 bits of SHA-256, in hex. */
export function hashBytes(...parts: readonly (Uint8Array | string)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 32);
}

/** Hashes plain data by value: the order of an object's keys makes no difference. */
export function hashData(data: unknown): string {
  const sorted = (_: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hashBytes(JSON.stringify(data ?? null, sorted));
}
