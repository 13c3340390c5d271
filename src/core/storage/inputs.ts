// A piece of work never writes over a file that it depends on. `readInput` notes each file that the work reads, and
// `publishWith` asks here before it replaces anything, so no command has a list of its own to keep.

import { AsyncLocalStorage } from "node:async_hooks";
import { realpath, stat } from "node:fs/promises";
import { InputError } from "../errors.ts";
import { refuseIfApproved } from "./approved.ts";

/** The names of the work's inputs by each of their identities, and then the same for each work that it is part of. */
const inputs = new AsyncLocalStorage<readonly Map<string, string>[]>();

/**
 * The inode finds a file through hard links and second mounts. The real path finds it after an editor has saved it
 * anew.
 */
async function identitiesOf(file: string): Promise<string[]> {
  try {
    const { dev, ino } = await stat(file, { bigint: true });
    return [await realpath(file), `${dev}:${ino}`];
  } catch {
    return [];
  }
}

/**
 * Runs `work`, whose inputs no write within it may replace. Any work that it is part of shares that protection, both
 * ways.
 */
export function withInputsProtected<T>(work: () => Promise<T>): Promise<T> {
  return inputs.run([new Map(), ...(inputs.getStore() ?? [])], work);
}

export async function noteInput(file: string): Promise<void> {
  const scopes = inputs.getStore();
  if (scopes) for (const identity of await identitiesOf(file)) for (const known of scopes) known.set(identity, file);
}

/** The files that the innermost work has noted so far. */
export const listInputs = (): string[] => [...new Set(inputs.getStore()?.[0].values())];

/** The name of the input that `file` is, or leads to. */
export async function inputAt(file: string): Promise<string | undefined> {
  const known = inputs.getStore()?.at(-1);
  if (!known) return undefined;
  for (const identity of await identitiesOf(file)) {
    const input = known.get(identity);
    // An input that has been saved anew has given up its inode, which another file may have by now.
    if (input !== undefined && (await identitiesOf(input)).includes(identity)) return input;
  }
  return undefined;
}

/** It refuses any place in an approved version too, so that a command hears of that before it does its work. */
export async function refuseIfInput(file: string): Promise<void> {
  await refuseIfApproved(file);
  const input = await inputAt(file);
  if (input === undefined) return;
  throw new InputError(
    { file },
    `Writing this would destroy an input${input === file ? "" : `, ${input}`}.`,
    "Write to another place, or move the input.",
  );
}
