import { join } from "node:path";
import * as z from "zod";
import { InputError, type Place } from "../../core/errors.ts";
import type { Tables } from "../tables/tables.ts";
import { addVersion, checksumOf, readSealed, sealed, versionFolder, versionsIn } from "./folder.ts";

export const snapshotsFolder = (library: string): string => join(library, "snapshots");
const FILE = "tables.yaml";

export async function readSnapshot(library: string, version: number | "latest", namedAt?: Place): Promise<Tables> {
  const versions = await versionsIn(snapshotsFolder(library));
  const wanted = version === "latest" ? versions.at(-1) : version;
  if (wanted === undefined || !versions.includes(wanted))
    throw new InputError(
      namedAt,
      `The library ${library} has no snapshot${version === "latest" ? "" : ` ${version}`}.`,
      versions.length > 0 ? `Choose from: ${versions.join(", ")}.` : "Make one with `crowdfarm kit snapshot`.",
    );
  const file = join(versionFolder(snapshotsFolder(library), wanted), FILE);
  return readSealed(file, namedAt, z.looseObject({ order: z.array(z.string()) }));
}

/** Freezes the tables, unless the latest snapshot already holds them. */
export async function writeSnapshot(library: string, tables: Tables): Promise<{ version: number; added: boolean }> {
  const latest = (await versionsIn(snapshotsFolder(library))).at(-1);
  if (latest !== undefined && checksumOf(await readSnapshot(library, latest)) === checksumOf(tables))
    return { version: latest, added: false };
  return { version: await addVersion(snapshotsFolder(library), { [FILE]: sealed(tables) }), added: true };
}
