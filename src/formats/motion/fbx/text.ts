import { InputError } from "../../../core/errors.ts";
import { LIMITS } from "../../../core/limits.ts";
import { decodeText } from "../../../core/text.ts";
import { checkVersion, childNamed, EXPORT_AGAIN, type FbxRecord, type FbxValue } from "./record.ts";

/** A comment, a string, a record's name, a brace or line end, or a bare value. Commas and spaces only part them. */
const TOKEN = /;[^\n]*|"([^"]*)"|([A-Za-z][\w|]*):|([{}\n])|([^\s,{}";]+)/g;

function bareValue(word: string): FbxValue {
  const value = Number(word);
  return Number.isNaN(value) || (/^-?\d+$/.test(word) && !Number.isSafeInteger(value)) ? word : value;
}

export function parseTextFbx(bytes: Uint8Array, file: string): FbxRecord {
  const text = decodeText(bytes, file);
  if (!/^\s*FBXHeaderExtension:/m.test(text.slice(0, 4096)))
    throw new InputError({ file, line: 1 }, "This is not an FBX file: it has no FBX header.", EXPORT_AGAIN);
  const root: FbxRecord = { name: "", values: [], children: [] };
  const open = [root];
  let [line, current] = [1, undefined as FbxRecord | undefined];
  const refuse = (problem: string): InputError => new InputError({ file, line }, problem, EXPORT_AGAIN);
  for (const [, string, name, mark, word] of text.matchAll(TOKEN)) {
    if (mark === "\n") line++;
    else if (name !== undefined) {
      current = { name, values: [], children: [], line };
      open[open.length - 1].children.push(current);
    } else if (mark === "}") {
      if (open.length === 1) throw refuse("This brace closes nothing.");
      open.pop();
      current = undefined;
    } else if (mark === "{") {
      if (!current) throw refuse("This brace follows no name.");
      if (open.push(current) > LIMITS.nesting) throw refuse(`It is nested deeper than the limit of ${LIMITS.nesting}.`);
    } else if (string !== undefined) current?.values.push(string.replaceAll("&quot;", '"'));
    else if (word !== undefined) current?.values.push(bareValue(word));
  }
  if (open.length > 1) {
    const { name, line: begun } = open[open.length - 1];
    throw refuse(`The file is cut off: the ${name} of line ${begun} is never closed.`);
  }
  checkVersion(Number(childNamed(childNamed(root, "FBXHeaderExtension"), "FBXVersion")?.values[0]), file);
  return root;
}
