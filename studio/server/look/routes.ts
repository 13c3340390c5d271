import { dirname, relative, sep } from "node:path";
import * as z from "zod";
import { isCopy } from "../../../src/shot/folder.ts";
import { look } from "../../../src/shot/schema/look.ts";
import { readYaml } from "../../../src/shot/yaml-file.ts";
import type { Studio } from "../studio.ts";
import { LOOK_FIELDS, rebaseLookPaths } from "./sharing.ts";

/** The files that the shot could take its look from, and the one that it does. */
export interface LookFiles {
  readonly files: readonly string[];
  readonly current?: string;
}

export function addLookRoutes({ document, get, post }: Studio): void {
  get("look/form", () => LOOK_FIELDS);
  get("look/files", async (): Promise<LookFiles> => {
    const { lookFile } = document.loaded;
    const current = lookFile && relative(dirname(document.file), lookFile).replaceAll(sep, "/");
    const files = new Set(current ? [current] : []);
    for (const name of await document.files(["yaml", "yml"])) {
      if (isCopy(name)) continue;
      const yaml = await readYaml(document.readable(name)).catch(() => undefined);
      if (look.safeParse(yaml?.data).success) files.add(name);
    }
    return { files: [...files].sort(), current };
  });
  post("look/keep", z.unknown(), () => {
    const value = rebaseLookPaths(
      document.state.written.look,
      document.loaded.lookFile ?? document.file,
      document.file,
    );
    return document.edit("Keep the look in the shot", [{ op: "set", path: ["look"], value }]);
  });
}
