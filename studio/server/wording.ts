// Errors and warnings are written for a terminal. Whatever the server sends to a page is put into the studio's words here.
import { sep } from "node:path";
import { isMapping } from "../../src/core/mapping.ts";
import { look } from "../../src/shot/schema/look.ts";
import { shotFile } from "../../src/shot/schema/shot.ts";

/** The keys under which a text is a message. Under any other it is data, such as a name or lettering. */
const MESSAGE_KEYS = new Set(["problem", "remedy", "error", "warnings", "replaces", "summary", "trouble", "hint"]);
/** What users wrote, where a key may be any name. */
const WRITTEN_KEYS = new Set(["shot", "written", "shotInfo", "features", "recipe"]);

/** Advice for which the studio has a way of its own. Any other that needs a terminal is left out. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/\bRun the command again\b/g, "Try again"],
  [/\brun the command again\b/g, "try again"],
  [/Change them back, or remove the file to thaw the paths\./, "To change either, thaw everyone in Direct first."],
  [/Thaw its crowd: `[^`]*`\./, "Thaw its crowd in Direct first."],
  [/`crowdfarm freeze --thaw` removes them\./, "Saving removes those of a crowd that was deleted here."],
  [/Give some of them a `target`, or `shadows: false`\./, "Turn off the shadows of some, or use spots."],
  [/Publish it with `crowdfarm kit publish`[^.]*\./, "Publish it in Cast first."],
  [/Start one with `crowdfarm worker`\./, "Ask whoever runs the farm to start one."],
  [/`crowdfarm farm resume [^`]*` lets it go on\./, "Resume lets it go on."],
  [/Run `crowdfarm (archive` or `render|render)` to make it again\./, "Render again to make it anew."],
  [/Correct its name or its `offset`, or render with --no-movie\./, "Choose another plate, or change its offset."],
  [/Add `origin: (-?\d+)`\./, "Set the origin to $1."],
  [/: choose another --out, or add --force\./, "."],
  [/, (leave it out of --frames, )?choose another --out, or [^.]*--force\./, "."],
  [/(^|\s)--(\w+): /g, "$1"],
  [/\bIts length must be /, "It must be "],
  [/ --proxy would/, " this render would"],
];

const NEEDS_TERMINAL = /`(crowdfarm|git|npm|vulkaninfo) |(^|[\s(`])--[a-z]{2}|\bCROWDFARM_[A-Z]/;
const QUOTED = /"[^"\n]*"/g;
/** Private-use characters, which stand in for quoted text while the rest is reworded. */
const MASKED = /\ue000(\d+)\ue001/g;
const FOLDERS = /(?<=^|[\s(])(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+(?: [^\s/\\]+(?<![.,:]))*?[/\\])+(?=\S)/g;
/** A host and its port look much the same, so a place has a column or is in a file of text. */
const PLACE = /^(.*?\.(?:\w+(?=:\d+:\d+ )|ya?ml|json|csv|bvh|chan|edl|usda|fbx)):(\d+)(?::\d+)? /;

const TOP_KEYS = [...Object.keys(shotFile.shape), ...Object.keys(look.shape)].filter((key) => /^\w+$/.test(key));
const KEY_PATH = new RegExp(`^(${TOP_KEYS.join("|")})([.[].*?)?(?= is | cannot be | has the wrong |: )`);
/** What one of each is called. */
const NAMED: Readonly<Record<string, string>> = {
  crowds: "crowd",
  paths: "path",
  clips: "clip",
  characters: "character",
  parts: "part",
};
const ENTRIES: Readonly<Record<string, string>> = { paint: "stroke", timeline: "timeline entry" };

const wordsOf = (key: string): string =>
  key
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace("color", "colour");

/** `crowds.left.triggers[0].delay` is "The delay of trigger 1 of the crowd "left"". */
function describeKey(_: string, top: string, rest = ""): string {
  const steps = [top, ...rest.split(/\.|(?=\[\d+\])/).filter(Boolean)];
  const phrases: string[] = [];
  if (Object.hasOwn(NAMED, top) && steps.length > 1) phrases.push(`the ${NAMED[top]} "${steps.splice(0, 2)[1]}"`);
  for (const [index, step] of steps.entries()) {
    const number = /^\[(\d+)\]$/.exec(steps[index + 1] ?? "")?.[1];
    const isList = Object.hasOwn(ENTRIES, step) || step.endsWith("s");
    if (step.startsWith("[") || (["look", "place"].includes(step) && index < steps.length - 1)) continue;
    if (number === undefined || !isList) phrases.push(`the ${wordsOf(step)}`);
    else phrases.push(`${ENTRIES[step] ?? wordsOf(step).slice(0, -1)} ${Number(number) + 1}`);
  }
  return phrases.reverse().join(" of ");
}

const plainCode = (_: string, code: string): string => (/^\w+$/.test(code) ? wordsOf(code) : `"${code}"`);

/** Keeps the ways out that need no terminal. A sentence with none goes, unless it is all that says what is wrong. */
function withoutCommands(text: string, isAdvice: boolean): string {
  const sentences = text.split(/(?<=[.?])\s+(?=[A-Z`-])/).flatMap((sentence, index) => {
    if (!NEEDS_TERMINAL.test(sentence)) return sentence;
    if (index === 0 && !isAdvice) return sentence.replace(/(^|\s)--(?=[a-z])/g, "$1");
    const ways = sentence.replace(/\.$/, "").split(", or ");
    const kept = ways.filter((way) => !NEEDS_TERMINAL.test(way)).join(", or ");
    // What is left of a list of three needs its "or" back.
    return kept ? `${capitalised(kept.replace(/^([^,]+), (?!or )([^,]+)$/, "$1, or $2"))}.` : [];
  });
  return sentences.join(" ");
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Files in `folder` are named from there, and others by their own names. Whatever is in quotes stays as it is. */
export function inStudioWords(message: string, folder: string, isAdvice = false): string {
  // Each of a shot's mistakes has a line of its own.
  if (message.includes("\n")) return message.replace(/.+/g, (line) => inStudioWords(line, folder, isAdvice));
  const quotes: string[] = [];
  const masked = message.replace(QUOTED, (quote) => `\ue000${quotes.push(quote) - 1}\ue001`);
  const local = masked.replaceAll(folder.endsWith(sep) ? "\0" : folder + sep, "").replace(FOLDERS, "");
  const [place = "", file, line] = PLACE.exec(local) ?? [];
  const advised = ADVICE.reduce((text, [old, own]) => text.replace(old, own), local.slice(place.length));
  const plain = withoutCommands(advised, isAdvice)
    .replace(KEY_PATH, (...found: [string, string, string]) => capitalised(describeKey(...found)))
    .replace(
      /^(\w)(.*) has the wrong length\./,
      (_, first, rest) => `The length of ${first.toLowerCase()}${rest} is out of range.`,
    )
    .replace(/(^|[.?] )`([^`]*)`/g, (whole, lead, code) => lead + capitalised(plainCode(whole, code)))
    .replace(/`([^`]*)`/g, plainCode);
  return `${place && `${file}, line ${line}: `}${plain}`.replace(MASKED, (_, index) => quotes[index] ?? "");
}

/** Plain data, with every message in it reworded. */
export function withStudioWords(data: unknown, folder: string, key = ""): unknown {
  if (typeof data === "string") return MESSAGE_KEYS.has(key) ? inStudioWords(data, folder, key === "remedy") : data;
  if (WRITTEN_KEYS.has(key)) return data;
  if (Array.isArray(data)) return data.map((each) => withStudioWords(each, folder, key));
  if (!isMapping(data)) return data;
  // A line of a job's log has a time and a text.
  const keyFor = (inner: string): string => (inner === "text" && "time" in data ? "problem" : inner);
  return Object.fromEntries(
    Object.entries(data).map(([inner, each]) => [inner, withStudioWords(each, folder, keyFor(inner))]),
  );
}
