/** A file, with the line and column (both from 1) where they are known. */
export interface Place {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

export function formatPlace({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}

/** The input is wrong, so trying again cannot help. Commands exit with status 2. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(
    readonly place: Place | undefined,
    readonly problem: string,
    readonly remedy: string,
  ) {
    super([place && formatPlace(place), problem, remedy].filter(Boolean).join(" "));
  }
}

/** The work failed for a reason that we can name, such as a full disk. Commands exit with status 1. */
export class WorkError extends Error {
  override readonly name = "WorkError";

  constructor(
    problem: string,
    remedy: string,
    /** Whether another try, on a fresh browser or another machine, could succeed. */
    readonly curable = false,
  ) {
    super(`${problem} ${remedy}`.trim());
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system call's error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
