// The shot's files as they are on disk. They are polled, for the reasons that farm/watch.ts gives.
import { constants, existsSync } from "node:fs";
import { access, open, stat } from "node:fs/promises";
import { format, parse } from "node:path";
import { companionsOf, stampOf } from "../../../farm/watch.ts";
import type { Place } from "../../../src/core/errors.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import { publishWith, readInput } from "../../../src/core/storage/files.ts";
import { realPath } from "./folder.ts";
import { Source } from "./source.ts";

export const readSource = async (file: string, namedAt?: Place): Promise<Source> =>
  Source.of(file, await readInput(file, namedAt, LIMITS.shotBytes));

/** Whole or not at all. A link stays a link, the file keeps its permissions, and one that is read-only is refused. */
export async function writeSource({ file, bytes }: Source, path = realPath(file)): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  await publishWith(path, async (draft) => {
    if (old) await access(path, constants.W_OK);
    const handle = await open(draft, "wx");
    try {
      await handle.writeFile(bytes);
      if (old) await handle.chmod(old.mode);
      if (old) await handle.chown(old.uid, old.gid).catch(() => undefined);
      await handle.sync();
    } finally {
      await handle.close();
    }
  });
}

/** Keeps a version beside its file, as in `plaza.unsaved.yaml`, and gives the copy's path. */
export async function keepCopy(source: Source, label: string): Promise<string> {
  const { dir, name, ext } = parse(source.file);
  for (let count = 1; ; count++) {
    const path = format({ dir, name: `${name}.${label}${count > 1 ? `-${count}` : ""}`, ext });
    if (!existsSync(path)) return writeSource(source, path).then(() => path);
  }
}

export class Stamps {
  private readonly stamps = new Map<string, string>();

  /** Call it before the file is read, so that a save in between is seen as a change. */
  follow(file: string): string {
    if (this.stamps.has(file)) return file;
    for (const each of [file, ...companionsOf(file)]) this.stamps.set(each, this.stamps.get(each) ?? stampOf(each));
    return file;
  }

  /** Those that have changed since it was last asked. */
  changed(): string[] {
    const files = [...this.stamps].filter(([file, stamp]) => stampOf(file) !== stamp).map(([file]) => file);
    for (const file of files) {
      this.stamps.delete(file);
      this.follow(file);
    }
    return files;
  }
}
