export type Mapping = Readonly<Record<string, unknown>>;

export const isMapping = (data: unknown): data is Mapping =>
  typeof data === "object" && data !== null && !Array.isArray(data);

export const valueIn = (data: Mapping, key: string): unknown => (Object.hasOwn(data, key) ? data[key] : undefined);

/** Every text in the data, keys too. */
export function textsIn(data: unknown, found: Set<string> = new Set()): Set<string> {
  if (typeof data === "string") found.add(data);
  else if (Array.isArray(data)) for (const each of data) textsIn(each, found);
  else if (isMapping(data)) for (const [key, each] of Object.entries(data)) textsIn(each, found.add(key));
  return found;
}
