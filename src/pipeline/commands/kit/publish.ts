import { COMPONENTS, type Components, featuresIn, garmentZoneOf } from "../../../character/library/components.ts";
import {
  componentText,
  ENTRY_NAME,
  type Entry,
  entryFolder,
  entryNames,
  parseReference,
  readEntry,
  writeEntry,
} from "../../../character/library/entries.ts";
import { versionFolder, versionsIn } from "../../../character/library/folder.ts";
import { kindsCastByName, sourceFor } from "../../../character/sources.ts";
import { kitParts } from "../../../character/tables/extend.ts";
import { defaultTables } from "../../../character/tables/load.ts";
import { ESSENTIAL, entryOf, NONE } from "../../../character/tables/tables.ts";
import { InputError } from "../../../core/errors.ts";
import { suggest } from "../../../core/suggest.ts";
import type { Listeners } from "../../api.ts";
import type { RenderShot } from "../runners.ts";
import { drawSheet } from "./sheet.ts";
import type { Subject } from "./subjects.ts";

export interface PublishOptions extends Listeners {
  /** Takes only these components. Any others are kept from the latest version. */
  readonly only?: readonly string[];
  /** Takes that zone alone, as a garment, and keeps nothing from the latest version. */
  readonly garment?: string;
  /** The version that the user agreed to add. If somebody else has added it since, nothing is published. */
  readonly agreedVersion?: number;
  readonly note?: string;
  readonly thumbnail?: boolean;
}

export interface Published {
  readonly name: string;
  readonly version: number;
  readonly folder: string;
  /** The components that differ from the version before. With none, no version was added. */
  readonly changed: readonly string[];
}

const THUMBNAIL_PIXELS = 384;

async function checkName(library: string, name: string): Promise<void> {
  const refuse = (problem: string): InputError => new InputError(undefined, problem, "Publish it under another name.");
  if (!ENTRY_NAME.test(name))
    throw refuse(`"${name}" cannot be published: a name is a letter, then letters, digits, - and _.`);
  const { parts, wardrobes, populations, heads } = await defaultTables();
  if (
    [NONE, "bald", ...kindsCastByName(), ...[parts, wardrobes, populations, heads].flatMap(Object.keys)].includes(name)
  )
    throw refuse(`"${name}" already names something in the kit.`);
  // Some file systems cannot tell the two apart.
  const twin = (await entryNames(library)).find(
    (other) => other !== name && other.toLowerCase() === name.toLowerCase(),
  );
  if (twin) throw refuse(`The library already has "${twin}".`);
}

/** Checks that components taken from two people can be worn together, and leave nobody undressed. */
function checkMixture(components: Components): void {
  const kit = kitParts();
  const worn = Object.entries(components).flatMap(([zone, { features, rules }]) => {
    const { tags = [], excludes = [] } = rules ?? entryOf(kit, features[zone] ?? "") ?? {};
    return features[zone] ? [{ zone, name: features[zone], words: [zone, features[zone], ...tags], excludes }] : [];
  });
  const remedy = "List both zones in --only.";
  for (const part of worn) {
    const other = worn.find((each) => each !== part && part.excludes.some((word) => each.words.includes(word)));
    if (other)
      throw new InputError(
        undefined,
        `The ${part.zone} "${part.name}" cannot be worn with the ${other.zone} "${other.name}".`,
        remedy,
      );
  }
  const bare = ESSENTIAL.find(
    (zone) => !worn.some(({ words, excludes }) => words[0] === zone || excludes.includes(zone)),
  );
  if (bare && components.body && sourceFor(components.body.features).outfit?.dressesAsPeople)
    throw new InputError(undefined, `That would leave the character with no ${bare}.`, remedy);
}

function combineComponents(subject: Subject, only: readonly string[], latest: Components = {}): Components {
  for (const each of only)
    if (!COMPONENTS.includes(each))
      throw new InputError(undefined, `No component is called "${each}".`, suggest(each, COMPONENTS));
  const entries = COMPONENTS.map((each) => [each, (only.includes(each) ? subject.components : latest)[each]]);
  const components: Components = Object.fromEntries(entries.filter(([, component]) => component));
  if (Object.keys(components).length === 0)
    throw new InputError(
      undefined,
      `${subject.label} has no ${only.join(" or ")}.`,
      "`crowdfarm kit show` says what is worn.",
    );
  checkMixture(components);
  return components;
}

/** Shots and tables follow a name's latest version, so they must be able to use it as they used the one before. */
function checkSameKind(components: Components, latest: Entry): void {
  const garment = garmentZoneOf(latest.components);
  const zones = Object.keys(latest.components);
  const refuse = (kind: string): InputError =>
    new InputError(
      undefined,
      `"${latest.name}" is ${kind} in the library, and shots that use it need it to stay so.`,
      "Publish this under another name.",
    );
  if (latest.components.body) {
    if (!components.body) throw refuse("a whole person");
  } else if (garment) {
    if (garmentZoneOf(components) !== garment) throw refuse(`one garment (${garment})`);
  } else if (zones.some((zone) => !components[zone])) throw refuse(`an outfit (${zones.join(", ")})`);
}

function componentsToPublish(subject: Subject, options: PublishOptions, latest: Entry | undefined): Components {
  if (options.garment !== undefined) return combineComponents(subject, [options.garment]);
  const only = options.only ?? (subject.zone === undefined ? undefined : [subject.zone]);
  return only ? combineComponents(subject, only, latest?.components) : subject.components;
}

/** Says what publishing would do now, or throws what it would throw. Nothing is written. */
export async function proposeVersion(
  library: string,
  subject: Subject,
  asked: string,
  options: PublishOptions,
): Promise<Omit<Published, "folder"> & { readonly components: Components }> {
  const name = parseReference(asked)?.name ?? asked;
  await checkName(library, name);
  if (subject.features.type?.startsWith("vehicle:"))
    throw new InputError(
      undefined,
      `${subject.label} is a vehicle, and libraries hold people.`,
      "Copy its keys to each shot.",
    );
  // A damaged version is mended by publishing another, unless that would be made of its components.
  const keepsComponents = options.garment === undefined && (options.only ?? subject.zone) !== undefined;
  const latest = await readEntry(library, name).catch((error) => {
    if (keepsComponents || !(error instanceof InputError)) throw error;
    return undefined;
  });
  const lastVersion = latest?.version ?? (await versionsIn(entryFolder(library, name))).at(-1) ?? 0;
  const components = componentsToPublish(subject, options, latest);
  if (latest) checkSameKind(components, latest);
  const textOf = (all: Components | undefined, each: string) => all?.[each] && componentText(all[each]);
  const changed = COMPONENTS.filter((each) => textOf(components, each) !== textOf(latest?.components, each));
  const version = lastVersion + (changed.length > 0 ? 1 : 0);
  if (changed.length > 0 && version !== (options.agreedVersion ?? version))
    throw new InputError(
      undefined,
      `The library has changed, so this would be version ${version} of "${name}", and not version ${options.agreedVersion}.`,
      "Publish it again if that is what you want.",
    );
  return { name, version, changed, components };
}

export async function publishSubject(
  renderShot: RenderShot,
  library: string,
  subject: Subject,
  asked: string,
  options: PublishOptions,
): Promise<Published> {
  const first = await proposeVersion(library, subject, asked, options);
  // A garment alone is shown on the person whom it came from.
  const shown = first.components.body
    ? { ...subject, components: first.components, features: featuresIn(first.components) }
    : subject;
  const thumbnail =
    options.thumbnail === false || first.changed.length === 0
      ? undefined
      : await drawSheet(renderShot, [shown], { ...options, size: THUMBNAIL_PIXELS, labels: false });

  // Drawing takes seconds, in which the user may give up, and somebody else may publish.
  const proposal = thumbnail ? await proposeVersion(library, subject, asked, options) : first;
  options.signal?.throwIfAborted();
  const { name, changed, components } = proposal;
  const version =
    changed.length > 0
      ? await writeEntry(library, name, { components, note: options.note }, thumbnail)
      : proposal.version;
  return { name, version, folder: versionFolder(entryFolder(library, name), version), changed };
}
