// A folder that holds this record is an approved version. Every write asks here, and no flag lifts the refusal.

import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../errors.ts";

export const VERSION_RECORD = "crowdfarm-version.json";

/** The nearest folder on the way to that one which exists, with its links followed. */
function nearestRealFolder(folder: string): Promise<string> {
  return realpath(folder).catch(() => (dirname(folder) === folder ? folder : nearestRealFolder(dirname(folder))));
}

export async function refuseIfApproved(file: string): Promise<void> {
  for (let folder = await nearestRealFolder(dirname(resolve(file))); ; folder = dirname(folder)) {
    if (existsSync(join(folder, VERSION_RECORD)))
      throw new InputError(
        { file },
        `This lies in an approved version, ${folder}, which nothing changes.`,
        "Write to another place.",
      );
    if (dirname(folder) === folder) return;
  }
}
