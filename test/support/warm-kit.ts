import { loadBodyTables, loadMorphTable } from "../../src/character/kit/store.ts";

/** Bakes the tables once, before several test processes would each start on them. */
export async function setup() {
  await Promise.all([loadBodyTables(), loadMorphTable()]);
}
