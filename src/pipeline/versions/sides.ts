// One side of a comparison: an approved version, or the current work.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { productIdentity } from "../../core/system/product.ts";
import type { Display } from "../../editorial/review/plate-bytes.ts";
import { createToneMapper, type ToneSettings } from "../../scene/look/tone.ts";
import type { LoadedShot } from "../../shot/load.ts";
import { readYaml } from "../../shot/yaml-file.ts";
import type { Listeners } from "../api.ts";
import type { WithArchive } from "../commands/runners.ts";
import { openRenderedShot } from "../job/as-rendered.ts";
import { openFrameSequences } from "../job/open-stages.ts";
import { type AgentDigests, decodeDigests, digestAgents } from "./agents.ts";
import { labelOfVersion, picturesOf, type Version, type VersionFile, verifiedPath } from "./record.ts";
import { hashInputs, readWork } from "./work.ts";

export interface ComparedSide extends Pick<Version, "release" | "inputs" | "flags"> {
  readonly label: string;
  /** The merged shot. */
  readonly keys: unknown;
  readonly pictures: ReadonlyMap<number, VersionFile>;
  readonly display: Display;
  read(file: VersionFile): Promise<Buffer>;
  /** Nothing for a frame that was stale, since the shot does not say who is in it. */
  agentsIn(frame: number): Promise<AgentDigests | undefined>;
}

export const displayOf = ({ tone }: Version): Display => createToneMapper(tone as ToneSettings);

export async function openVersionSide(version: Version): Promise<ComparedSide> {
  const { files, release, inputs, flags } = version;
  const read = async (file: VersionFile): Promise<Buffer> => readFile(await verifiedPath(version, file));
  const shot = files.find(({ kind }) => kind === "shot");
  const agents = new Map(files.flatMap((file) => (file.kind === "agents" ? [[file.frame, file] as const] : [])));
  return {
    label: labelOfVersion(version.version),
    release,
    inputs,
    flags,
    keys: shot && (await readYaml(await verifiedPath(version, shot))).data,
    pictures: picturesOf(version),
    display: displayOf(version),
    read,
    async agentsIn(frame) {
      const file = agents.get(frame);
      return file && decodeDigests(await read(file));
    },
  };
}

/** It must run within `withShotProtected`, which learns the shot's inputs. */
export async function withWorkSide<T>(
  withArchive: WithArchive,
  loaded: LoadedShot,
  { out, signal, onWarning }: Listeners & { readonly out: string },
  use: (side: ComparedSide) => Promise<T>,
): Promise<T> {
  const rendered = await openRenderedShot(loaded, out);
  const work = await readWork(withArchive, rendered, { signal });
  if (work.staleness.tiles > 0)
    onWarning?.("The current frames are stale, so they do not show every change to the inputs. Render the shot first.");
  const inputs = await hashInputs(loaded.file);
  return withArchive(work.job, { signal }, (archive) => {
    const [sequence] = openFrameSequences(work.job, archive);
    return use({
      label: "current",
      release: productIdentity(),
      inputs,
      flags: rendered.flags,
      keys: loaded.merged.data,
      pictures: picturesOf(work),
      display: createToneMapper(loaded.shot.look),
      read: ({ path }) => readFile(join(out, path)),
      agentsIn: async (frame) =>
        work.staleness.frames.has(frame) ? undefined : digestAgents(await sequence.planner(), frame),
    });
  });
}
