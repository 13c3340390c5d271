import { castingOf } from "../../../farm/job/casting.ts";
import { featuresOf } from "../../../src/archive/casting.ts";
import { loadBodyTables } from "../../../src/character/kit/body-store.ts";
import { LEVEL_ERRORS_METRES } from "../../../src/character/person/kit-types.ts";
import { personOf } from "../../../src/character/person/person.ts";
import { meshOfPerson } from "../../../src/character/store.ts";
import { percentile, upTo } from "../../../src/core/math/scalar.ts";
import { benchShot } from "../scenes.ts";

const [PEOPLE, ROUNDS] = [60, 7];

/** A new person from seed to mesh, at full detail and at the coarsest level, with the kit already baked. */
export async function benchPeople(): Promise<void> {
  const [casting, tables] = [await castingOf(await benchShot("people", {})), await loadBodyTables()];
  const build = async (level: number, people: number): Promise<{ milliseconds: number; triangles: number }> => {
    let triangles = 0;
    const startedAt = performance.now();
    for (const agent of upTo(people))
      triangles +=
        (await meshOfPerson(personOf(tables, featuresOf(casting, 1, `extras/${agent % PEOPLE}`, null)), level)).indices
          .length / 3;
    return { milliseconds: (performance.now() - startedAt) / people, triangles: Math.round(triangles / people) };
  };
  const rounds = [];
  for (const _ of upTo(ROUNDS + 1))
    rounds.push([await build(0, PEOPLE), await build(LEVEL_ERRORS_METRES.length - 1, 20 * PEOPLE)]);
  const timed = rounds.slice(1);
  const [full, coarse] = [0, 1].map((k) =>
    percentile(
      timed.map((round) => round[k].milliseconds),
      0.5,
    ),
  );
  console.log(
    `people: ${full.toFixed(1)} ms at full detail (${timed[0][0].triangles} triangles), ${coarse.toFixed(2)} ms at the coarsest (${timed[0][1].triangles}): 1/${(full / coarse).toFixed(0)}`,
  );
}
