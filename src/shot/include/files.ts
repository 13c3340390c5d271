// Reads a shot's file and all that it includes, at any depth.

import { realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError, type Place } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { isMapping, type Mapping } from "../../core/mapping.ts";
import { Mistakes } from "../../core/mistakes.ts";
import { resolveName } from "../../formats/file-names.ts";
import { expandVariables } from "../file-values.ts";
import { SHOT_VERSION } from "../schema/shot.ts";
import type { ReadYaml, YamlFile } from "../yaml-file.ts";

export interface IncludedFile {
  readonly file: string;
  readonly yaml: YamlFile;
}

/** A file that is a link has its own files beside the link, so only the folders' links are followed. */
export async function resolveFolderLinks(file: string): Promise<string> {
  return join(await realpath(dirname(file)).catch(() => resolve(dirname(file))), basename(file));
}

function checkVersion({ data, placeOf }: YamlFile, isIncluded: boolean): void {
  if (!isMapping(data))
    throw isIncluded
      ? new InputError(placeOf([]), "This cannot be included: it holds no keys.", "Give it some of a shot's keys.")
      : new InputError(
          placeOf([]),
          "This is not a shot: it holds no keys.",
          "`crowdfarm init DIR` writes one to start from.",
        );
  if (typeof data.version === "number" && data.version > SHOT_VERSION)
    throw new InputError(
      placeOf(["version"]),
      `This shot has format ${data.version}, and this crowdfarm reads format ${SHOT_VERSION}.`,
      "Update crowdfarm.",
    );
}

function includedPath(file: string, name: unknown, place: Place): string {
  if (typeof name !== "string" || name === "")
    throw new InputError(place, "That is not a file to include.", "Write it as in include: [cast.yaml, ../set.yaml].");
  return resolveName(
    file,
    expandVariables(name, () => place),
  );
}

/**
 * The files in the order in which they are merged, so the shot's own is last. A file that is reached twice is merged
 * only the first time, or it would undo the changes of the files in between.
 */
export async function readIncludedFiles(shot: string, read: ReadYaml): Promise<IncludedFile[]> {
  const files: IncludedFile[] = [];
  const mistakes = new Mistakes();
  /** How many inclusions lie below each file that has been read. */
  const counts = new Map<string, number>();
  let inclusions = 0;
  let values = 0;

  const visit = async (file: string, chain: readonly string[], namedAt?: Place): Promise<void> => {
    const identity = await resolveFolderLinks(file);
    if (chain.includes(identity)) {
      const circle = [...chain.slice(chain.indexOf(identity)), identity].map((each) => basename(each));
      throw new InputError(namedAt, `The includes go round in a circle: ${circle.join(" > ")}.`, "Remove one of them.");
    }
    if (namedAt) inclusions += 1 + (counts.get(identity) ?? 0);
    if (inclusions > LIMITS.includes)
      throw new InputError(
        namedAt,
        `That passes the limit of ${LIMITS.includes} includes, in which a file counts each time that it is reached.`,
        "Include each file once.",
      );
    if (counts.has(identity)) return;
    const yaml = await read(file, namedAt);
    checkVersion(yaml, namedAt !== undefined);
    values += yaml.size;
    if (namedAt && values > LIMITS.yamlValues)
      throw new InputError(
        namedAt,
        `With this file, the shot passes the limit of ${LIMITS.yamlValues.toLocaleString("en-US")} lines and list items.`,
        "Move long lists of points to a CSV file.",
      );
    const before = inclusions;
    const { include = [] } = yaml.data as Mapping;
    for (const [index, name] of [include].flat().entries()) {
      if (inclusions > LIMITS.includes || values > LIMITS.yamlValues || mistakes.count >= LIMITS.includes) break;
      const place = yaml.placeOf(Array.isArray(include) ? ["include", index] : ["include"]);
      await mistakes.attempt(async () => visit(includedPath(file, name, place), [...chain, identity], place));
    }
    counts.set(identity, inclusions - before);
    files.push({ file, yaml });
  };
  await visit(shot, []);
  mistakes.throwIfAny();
  return files;
}
