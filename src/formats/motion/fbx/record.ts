import { InputError } from "../../../core/errors.ts";

/** Object IDs take all 64 bits, so whole numbers too large for a double are kept as their digits. */
export type FbxValue = number | string | Float64Array | Uint8Array;

/** Binary and text FBX are two spellings of one tree of these. */
export interface FbxRecord {
  readonly name: string;
  readonly values: FbxValue[];
  readonly children: FbxRecord[];
  /** In a text file. */
  readonly line?: number;
}

export const EXPORT_AGAIN = "Copy or export it again.";

export function checkVersion(version: number, file: string): void {
  if (!(version >= 7000 && version < 8000))
    throw new InputError(
      { file },
      `It is FBX version ${version}, and only versions 7000 to 7999 are read.`,
      "Export it as FBX 2011 to 2020, or as GLB.",
    );
}

export function childrenNamed(record: FbxRecord | undefined, name: string): FbxRecord[] {
  return record?.children.filter((child) => child.name === name) ?? [];
}

export function childNamed(record: FbxRecord | undefined, name: string): FbxRecord | undefined {
  return record?.children.find((child) => child.name === name);
}

/** The numbers of an array, which a text file puts one level down. */
export function arrayNamed(record: FbxRecord, name: string): Float64Array {
  const holder = childNamed(record, name);
  const { values = [] } = childNamed(holder, "a") ?? holder ?? {};
  return values[0] instanceof Float64Array ? values[0] : Float64Array.from(values, Number);
}

/** A record's properties by name. Each is written as its name, two types and flags, and then its values. */
export function propertiesOf(record: FbxRecord | undefined): Map<string, number[]> {
  return new Map(
    childrenNamed(childNamed(record, "Properties70"), "P").map(({ values }) => [
      String(values[0]),
      values.slice(4).map(Number),
    ]),
  );
}
