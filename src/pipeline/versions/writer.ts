// Fills the hidden draft of a version's folder. The folder then appears by one rename, whole or not at all.

import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { chmod, copyFile, link, mkdir, open, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { WorkError } from "../../core/errors.ts";
import { VERSION_RECORD } from "../../core/storage/approved.ts";
import { sha256Of, type Version, type VersionFile, type VersionRecord } from "./record.ts";

const READ_ONLY = 0o444;

async function seal(file: string): Promise<void> {
  const handle = await open(file, "r+");
  await handle.sync().finally(() => handle.close());
  await chmod(file, READ_ONLY);
}

export class VersionWriter {
  private readonly files: VersionFile[] = [];
  /** The files of earlier versions, by their hashes. */
  private readonly known: ReadonlyMap<string, string>;

  constructor(
    private readonly draft: string,
    earlier: readonly Version[],
  ) {
    this.known = new Map(
      earlier.flatMap(({ folder, files }) => files.map(({ sha256, path }) => [sha256, join(folder, path)] as const)),
    );
  }

  /** Links to an earlier version's file with the same bytes if it can, and otherwise lets `write` make the file. */
  private async store(entry: VersionFile, write: (file: string) => Promise<void>): Promise<void> {
    const file = join(this.draft, entry.path);
    const twin = this.known.get(entry.sha256);
    await mkdir(dirname(file), { recursive: true });
    const isLinked =
      twin !== undefined &&
      (await sha256Of(twin)) === entry.sha256 &&
      (await link(twin, file).then(
        () => true,
        () => false,
      ));
    if (!isLinked) {
      await write(file);
      await seal(file);
    }
    this.files.push(entry);
  }

  /** A working file is never linked to, since another program may save over it in place. It is cloned, or else copied. */
  addFile(source: string, entry: VersionFile): Promise<void> {
    return this.store(entry, async (file) => {
      await copyFile(source, file, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      await chmod(file, 0o600);
      if ((await sha256Of(file)) !== entry.sha256)
        throw new WorkError(`${source} changed while it was being approved.`, "Run the command again.");
    });
  }

  addContent(content: Uint8Array | string, entry: Omit<VersionFile, "sha256">): Promise<void> {
    const sha256 = createHash("sha256").update(content).digest("hex");
    return this.store({ ...entry, sha256 }, (file) => writeFile(file, content, { flag: "wx" }));
  }

  async finish(facts: Omit<VersionRecord, "files">): Promise<VersionRecord> {
    const record = { ...facts, files: this.files };
    await writeFile(join(this.draft, VERSION_RECORD), `${JSON.stringify(record, null, 2)}\n`);
    await seal(join(this.draft, VERSION_RECORD));
    return record;
  }
}
