// Other users of the machine can reach the port, and so can any page that the artist's browser has open.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { HttpError } from "../faults.ts";

export const REQUEST_BYTES = 16 * 2 ** 20;

/** Any port, since a tunnel may arrive by another. A name that an outsider's DNS controls is what must fail. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();

export const hasToken = (url: string, token: string): boolean =>
  timingSafeEqual(digestOf(url.slice(0, token.length + 2)), digestOf(`/${token}/`));

/** Gives the part of the address that follows the token, or refuses the request. */
export function authorise({ headers, url = "" }: IncomingMessage, token: string): string {
  const { host = "", origin } = headers;
  if (!LOOPBACK.test(host)) throw new HttpError(403, "The studio answers only as 127.0.0.1 or localhost.");
  if (origin !== undefined && origin !== `http://${host}`)
    throw new HttpError(403, "The studio answers only its own page.");
  if (!hasToken(url, token)) throw new HttpError(403, "Open the whole address that `crowdfarm studio` printed.");
  return url.slice(token.length + 2);
}

export async function readBody(request: IncomingMessage): Promise<Buffer> {
  const tooLarge = new HttpError(413, `A request may hold ${REQUEST_BYTES / 2 ** 20} MB at most.`);
  if (Number(request.headers["content-length"]) > REQUEST_BYTES) throw tooLarge;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > REQUEST_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export const SAFE_HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
} as const;
