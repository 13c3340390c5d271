import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMap, type Scalar, type YAMLMap } from "yaml";
import { InputError } from "../../../src/core/errors.ts";
import { isMapping, type Mapping } from "../../../src/core/mapping.ts";
import { weakMemo } from "../../../src/core/memo.ts";
import { resolveName } from "../../../src/formats/file-names.ts";
import { expandVariables } from "../../../src/shot/file-values.ts";
import { rebaseLookPaths } from "../look/sharing.ts";
import { checkFileName } from "./folder.ts";
import { Source } from "./source.ts";
import { columnOf, endOf, lineEnd } from "./splice/spans.ts";

/** The name is `null` where the text is no shot at all. */
const lookNameIn = weakMemo((shot: Source): { name?: string | null; isInherited?: boolean } => {
  try {
    const { data } = shot.yaml;
    if (isMapping(data))
      return typeof data.look === "string"
        ? { name: expandVariables(data.look) }
        : { isInherited: data.look === undefined };
  } catch {
    // It is not YAML, or a variable is not set.
  }
  return { name: null };
});

/**
 * The file that the shot takes its look from, if any, or `null` if the shot is too broken to say. `inherited` is the
 * one that its included files name.
 */
export function lookFileOf(shot: Source, inherited?: string): string | undefined | null {
  const { name, isInherited } = lookNameIn(shot);
  if (isInherited) return inherited;
  return typeof name === "string" ? resolveName(shot.file, name) : name;
}

/** The shot's own lines for its look, comments and all, if they can stand alone. */
function linesOfLook({ text, yaml }: Source): string {
  const { items = [] } = yaml.document.contents as YAMLMap<Scalar>;
  const { key, value: node } = items.find((pair) => pair.key.value === "look") ?? {};
  if (!key || !isMap(node) || node.flow || !node.range) return "";
  const lines = text.slice(lineEnd(text, key.range?.[1] ?? 0) + 1, lineEnd(text, endOf(text, node)));
  return /[&*]/.test(lines) ? "" : `${lines.replace(new RegExp(`^ {0,${columnOf(text, node.range[0])}}`, "gm"), "")}\n`;
}

/**
 * A new file beside the shot that holds the look, and the shot as it is once it names that file. `merged` is the shot
 * with all that it includes.
 */
export function withLookFile(shot: Source, shared: Source | undefined, given: string, merged?: Mapping): Source[] {
  if (given === "") throw new InputError(undefined, "The look has no name.", "Type one.");
  const name = /\.ya?ml$/i.test(given) ? given : `${given}.yaml`;
  checkFileName(name);
  const file = join(dirname(shot.file), name);
  if (existsSync(file) || file === shot.file)
    throw new InputError(undefined, `${name} is already there.`, "Choose another name.");
  const data = shot.yaml.data as Mapping;
  const look = shared ? rebaseLookPaths(shared.yaml.data, shared.file, file) : ((merged ?? data).look ?? {});
  return [shot.withData({ ...data, look: name }), new Source(file, shared?.text ?? linesOfLook(shot)).withData(look)];
}
