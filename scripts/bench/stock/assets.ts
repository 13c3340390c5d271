import sharp from "sharp";
import { MOMENT } from "../../../src/animate/curves.ts";
import { findPhase, visitPhase } from "../../../src/animate/timeline/performer.ts";
import type { Troupe } from "../../../src/archive/troupe.ts";
import { TEXTURE_SIZE } from "../../../src/character/person/kit-types.ts";
import { loadTexture, meshOfPerson } from "../../../src/character/store.ts";
import { upTo } from "../../../src/core/math/scalar.ts";

import { recordMotion } from "../../../src/export/recording.ts";
import type { Selected, Selection } from "../../../src/export/selection.ts";
import { ATLAS, STOCK_LEVELS, type StockPerson, type StockScene, type StockWalk } from "./scene.ts";

const STOCK_PEOPLE = 50;
const KEYS_A_CYCLE = 32;

/** One cycle of an agent's finished walk, as a bare clip. */
export async function walkOf(troupe: Troupe, { hold }: Selection, selected: Selected): Promise<StockWalk> {
  const actor = troupe.actor(selected.batch, selected.agent);
  const moment = new Float64Array(MOMENT.size);
  findPhase(moment, actor);
  moment[MOMENT.phase]++;
  visitPhase(moment, actor, moment);
  const cycleSeconds = moment[MOMENT.seconds];
  const times = upTo(KEYS_A_CYCLE + 1).map((key) => (key * cycleSeconds) / KEYS_A_CYCLE);
  const [{ hips, rotations }] = await recordMotion(troupe, { agents: [selected], hold }, times, 0);
  return { times: Float32Array.from(times), hips, rotations };
}

async function atlasOf(textures: readonly string[]): Promise<Uint8Array> {
  const { cell, columns, rows } = ATLAS;
  const atlas = new Uint8Array(cell * cell * columns * rows * 4);
  for (const [index, name] of textures.entries()) {
    const small = await sharp((await loadTexture(name)).colour, {
      raw: { width: TEXTURE_SIZE, height: TEXTURE_SIZE, channels: 4 },
    })
      .resize(cell)
      .raw()
      .toBuffer();
    if (/^(cloth|quilt|swatch)/.test(name))
      for (let at = 0; at < small.length; at += 4) small.fill(small[at], at, at + 3);
    for (const row of upTo(cell))
      atlas.set(
        small.subarray(row * cell * 4, (row + 1) * cell * 4),
        ((Math.floor(index / columns) * cell + row) * columns + (index % columns)) * cell * 4,
      );
  }
  return atlas;
}

export async function stockCast(
  troupe: Troupe,
  selection: Selection,
): Promise<Pick<StockScene, "people" | "textures" | "atlas">> {
  const people: StockPerson[] = [];
  for (const selected of selection.agents.slice(0, STOCK_PEOPLE)) {
    const { person } = troupe.actor(selected.batch, selected.agent);
    people.push({
      anatomy: person.anatomy,
      levels: await Promise.all(STOCK_LEVELS.map((level) => meshOfPerson(person, level))),
      walk: await walkOf(troupe, selection, selected),
    });
  }
  const textures = [
    ...new Set(people.flatMap(({ levels }) => levels[0].pieces.flatMap(({ texture }) => texture ?? []))),
  ];
  return { people, textures, atlas: await atlasOf(textures) };
}
