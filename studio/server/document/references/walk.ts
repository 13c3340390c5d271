// Ways to reach the names in a written shot, which may not be valid yet. What does not change is given back as it is.
import { isMapping, type Mapping } from "../../../../src/core/mapping.ts";

/** Gives the value as it should now be, or `undefined` if nothing is left of it. */
export type Rewriter = (value: unknown) => unknown;

export const hasAny = (mapping: Mapping, keys: readonly string[]): boolean =>
  keys.some((key) => mapping[key] !== undefined);

export const without = (mapping: Mapping, keys: readonly string[]): Mapping =>
  Object.fromEntries(Object.entries(mapping).filter(([key]) => !keys.includes(key)));

/** One value, or each of a list. */
export function inEach(rewrite: Rewriter): Rewriter {
  return (value) => {
    if (!Array.isArray(value)) return rewrite(value);
    const rewritten = value.map(rewrite);
    if (rewritten.every((each, index) => each === value[index])) return value;
    const kept = rewritten.filter((each) => each !== undefined);
    return kept.length > 0 ? kept : undefined;
  };
}

/** Some keys of a mapping. If any is lost, `tidy` says what becomes of the rest. */
export function inKeys(
  rewriters: Readonly<Record<string, Rewriter>>,
  tidy: (rest: Mapping, lost: readonly string[]) => Mapping | undefined = (rest) => rest,
): Rewriter {
  return (value) => {
    if (!isMapping(value)) return value;
    const entries = Object.entries(value).map(
      ([key, each]) => [key, Object.hasOwn(rewriters, key) ? rewriters[key](each) : each] as const,
    );
    if (entries.every(([key, each]) => each === value[key])) return value;
    const lost = entries.filter(([, each]) => each === undefined).map(([key]) => key);
    const rest = without(Object.fromEntries(entries), lost);
    return lost.length > 0 ? tidy(rest, lost) : rest;
  };
}

/** Every value of a mapping of names. */
export function inValues(rewriterFor: (name: string) => Rewriter): Rewriter {
  return (value) => {
    const rewriters = Object.keys(isMapping(value) ? value : {}).map((name) => [name, rewriterFor(name)]);
    return inKeys(Object.fromEntries(rewriters), (rest) => (Object.keys(rest).length > 0 ? rest : undefined))(value);
  };
}

/** A name, a list of names, or names with weights. */
export function inChoice(rename: (name: string) => string | undefined): Rewriter {
  return inEach((value) => {
    if (typeof value === "string") return rename(value);
    if (!isMapping(value) || Object.keys(value).every((name) => rename(name) === name)) return value;
    const weights = new Map<string, number>();
    for (const [name, weight] of Object.entries(value)) {
      const now = rename(name);
      if (now !== undefined) weights.set(now, (weights.get(now) ?? 0) + Number(weight));
    }
    return [...weights.values()].some((weight) => weight > 0) ? Object.fromEntries(weights) : undefined;
  });
}
