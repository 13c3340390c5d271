// The shot's library, as the studio browses it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { summaryOf } from "../../../farm/kit/listing.ts";
import {
  type Entry,
  entryFolder,
  entryNames,
  readEntry,
  THUMBNAIL_FILE,
} from "../../../src/character/library/entries.ts";
import { versionsIn } from "../../../src/character/library/folder.ts";
import { InputError } from "../../../src/core/errors.ts";
import { readInput } from "../../../src/core/storage/files.ts";

export interface Shelved {
  readonly name: string;
  /** In rising order. The rest describes the last. */
  readonly versions: readonly number[];
  readonly summary: string;
  readonly note?: string;
  /** Whether it can be cast. */
  readonly whole?: boolean;
  /** The zone that wears it, if it is one garment. */
  readonly zone?: string;
  readonly pictured?: boolean;
  /** Why it cannot be read. */
  readonly fault?: string;
}

function described(entry: Entry): Omit<Shelved, "name" | "versions"> {
  const zones = Object.keys(entry.components);
  return {
    summary: summaryOf(entry),
    note: entry.note,
    whole: zones.includes("body"),
    zone: zones.length === 1 && zones[0] !== "body" ? zones[0] : undefined,
    pictured: existsSync(join(entry.folder, THUMBNAIL_FILE)),
  };
}

/** A damaged entry is listed with its fault, and does not hide the others. */
export async function shelfOf(library: string): Promise<Shelved[]> {
  const shelf: Shelved[] = [];
  for (const name of await entryNames(library)) {
    const versions = await versionsIn(entryFolder(library, name));
    try {
      const entry = await readEntry(library, name);
      if (entry) shelf.push({ name, versions, ...described(entry) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      shelf.push({ name, versions, summary: "damaged", fault: error.message });
    }
  }
  return shelf;
}

/** `reference` is a name, and never a path. */
export async function thumbnailOf(library: string, reference: string): Promise<Uint8Array> {
  const entry = await readEntry(library, reference);
  if (!entry) throw new InputError(undefined, `The library has no "${reference}".`, "Choose one that it lists.");
  return readInput(join(entry.folder, THUMBNAIL_FILE));
}
