import { InputError } from "../../core/errors.ts";
import { crowdOf } from "../../core/id-patterns.ts";
import { type Asset, readAsset } from "../../core/storage/assets.ts";
import { counted } from "../../core/text.ts";
import type { PlacedAgent } from "../../populate/placed.ts";
import type { SimulationInput } from "../input.ts";
import type { SceneContext } from "../scene.ts";
import { lineUpVehicles } from "../traffic/line-up.ts";
import { emitAgents } from "./emitters.ts";
import { type FrozenPath, readFrozen, wasSeated } from "./frozen.ts";
import { type ImportedCrowd, importPaths } from "./imported.ts";
import type { Spawn } from "./spawn.ts";

export interface SpawnList {
  readonly spawns: readonly Spawn[];
  readonly imported: readonly ImportedCrowd[];
  readonly warnings: readonly string[];
}

function attachPath(spawn: Spawn, path: FrozenPath | undefined, file: string): Spawn {
  if (!path) return spawn;
  if (path.pace && spawn.seat && !wasSeated(path))
    throw new InputError(
      { file },
      `${spawn.id} was frozen walking, and is now seated.`,
      `Thaw its crowd: \`crowdfarm freeze SHOT --thaw --agents '${spawn.crowd}/*'\`.`,
    );
  return { ...spawn, ...path.start, frozen: path };
}

/** Gives the spawns their frozen paths. A frozen agent stays in the shot even if its place has been erased. */
async function attachFrozenPaths(list: SpawnList, input: SimulationInput, frozen: Asset): Promise<SpawnList> {
  const paths = readFrozen(await readAsset(frozen), frozen.name, input);
  const known = new Set(list.spawns.map(({ id }) => id));
  const erased = [...paths]
    .filter(([id]) => !known.has(id))
    .map(([id, { start }]): Spawn => ({ ...start, id, crowd: crowdOf(id) }));
  const hasCrowd = ({ crowd }: Spawn): boolean => Object.hasOwn(input.crowds, crowd);
  const spawns = [...list.spawns, ...erased.filter(hasCrowd)].map((spawn) =>
    attachPath(spawn, paths.get(spawn.id), frozen.name),
  );
  const orphans = erased.filter((spawn) => !hasCrowd(spawn));
  if (orphans.length === 0) return { ...list, spawns };
  const warning = `${counted(orphans.length, "frozen path")} such as ${orphans[0].id} went with a crowd that the shot no longer has. \`crowdfarm freeze --thaw\` removes them.`;
  return { ...list, spawns, warnings: [...list.warnings, warning] };
}

/** Lists everyone in the shot: those who were placed, then those who are emitted, imported or frozen. */
export async function listSpawns(
  input: SimulationInput,
  placed: readonly PlacedAgent[],
  scene: SceneContext,
): Promise<SpawnList> {
  const emitted = Object.entries(input.crowds).flatMap(([name, { emit, move }]) =>
    emit ? emitAgents(name, emit, move, input.seed, input) : [],
  );
  const imported: ImportedCrowd[] = [];
  for (const [name, asset] of input.imports)
    imported.push(importPaths(name, await readAsset(asset), asset.name, scene));
  const lined = lineUpVehicles(input, [...placed, ...emitted], scene);
  const list: SpawnList = {
    spawns: [...lined.spawns, ...imported.flatMap(({ spawns }) => spawns)],
    imported,
    warnings: [lined, ...imported].flatMap(({ warnings }) => warnings),
  };
  return input.frozen ? attachFrozenPaths(list, input, input.frozen) : list;
}
