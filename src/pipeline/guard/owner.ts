// Results are named after a shot's or a cut's name, which two files may share. An output folder therefore notes which
// file each name belongs to. The note is not in the frames, so that equal frames have equal bytes wherever they lie.

import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { publish, readIfThere } from "../../core/storage/files.ts";
import { hashBytes } from "../../core/storage/hash.ts";
import { resolveFolderLinks } from "../../shot/include/files.ts";
import { Refusal } from "./loss.ts";

export interface OwnerClaim {
  readonly out: string;
  readonly kind: "shot" | "cut";
  readonly name: string;
  /** The shot's or cut's file. */
  readonly source: string;
  /** Names the note, for a result that has an owner of its own. By default `NAME.KIND`. */
  readonly result?: string;
}

/** Several ways to recognise the owning file, since it may have been moved, mounted elsewhere or edited. */
const ownerSchema = z.object({
  path: z.string(),
  fromOut: z.string(),
  /** Its folder's inode and time of birth, which a move within one disk keeps. */
  folder: z.string(),
  content: z.string(),
});
type OwnerRecord = z.infer<typeof ownerSchema>;

const ownerFileOf = ({ out, kind, name, result = `${name}.${kind}` }: OwnerClaim): string =>
  join(out, ".owners", `${result}.json`);

async function identifyOwner({ out, source }: OwnerClaim): Promise<OwnerRecord> {
  const path = await resolveFolderLinks(source);
  const folder = await stat(dirname(path), { bigint: true }).catch(() => undefined);
  return {
    path,
    fromOut: relative(await realpath(out).catch(() => out), path).replaceAll(sep, "/"),
    folder: `${folder?.ino}:${folder?.birthtimeNs}`,
    content: hashBytes((await readIfThere(path)) ?? ""),
  };
}

async function readOwner(claim: OwnerClaim): Promise<OwnerRecord | undefined> {
  try {
    return ownerSchema.parse(JSON.parse(String(await readIfThere(ownerFileOf(claim)))));
  } catch {
    return undefined;
  }
}

/**
 * Finds where the owner would be if it had moved together with the claimant. It tries the end of the owner's path under
 * each folder above the claimant.
 */
function findMovedOwner(owner: OwnerRecord, claimant: OwnerRecord): string | undefined {
  const names = owner.path.split(/[/\\]/).slice(1);
  for (let first = 0; first < names.length - 1; first++)
    for (let folder = dirname(claimant.path); ; folder = dirname(folder)) {
      const candidate = join(folder, ...names.slice(first));
      if (existsSync(candidate)) return candidate;
      if (folder === dirname(folder)) break;
    }
  return undefined;
}

/** Gives the owner's path if the owner is a different file from the claimant. */
async function findOtherOwner(owner: OwnerRecord, claim: OwnerClaim): Promise<string | undefined> {
  const claimant = await identifyOwner(claim);
  if (owner.path === claimant.path || owner.fromOut === claimant.fromOut) return undefined;
  const places = [resolve(await realpath(claim.out), owner.fromOut), owner.path];
  const found = places.find(existsSync) ?? findMovedOwner(owner, claimant);
  if (found !== undefined) return (await resolveFolderLinks(found)) === claimant.path ? undefined : found;
  return owner.folder === claimant.folder || owner.content === claimant.content ? undefined : owner.path;
}

/** Refuses to use a name whose results come from another file. `result` is the one to name in the error. */
export async function checkOwner(
  claim: OwnerClaim,
  result: string,
  otherwise = "replace it with --force",
): Promise<void> {
  const owner = await readOwner(claim);
  const rival = owner && (await findOtherOwner(owner, claim));
  if (rival === undefined) return;
  const { kind } = claim;
  const rename = kind === "shot" ? "Give one of them another `name`" : "Rename one of them";
  throw new Refusal(
    result,
    `This belongs to another ${kind}, ${rival}.`,
    `${rename}, choose another --out, or ${otherwise}. If the two are one ${kind}, delete ${ownerFileOf(claim)}.`,
  );
}

export async function recordOwner(claim: OwnerClaim): Promise<void> {
  const text = `${JSON.stringify(await identifyOwner(claim), null, 2)}\n`;
  if (String(await readIfThere(ownerFileOf(claim)).catch(() => "")) !== text) await publish(ownerFileOf(claim), text);
}
