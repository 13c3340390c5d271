import { packedBodyTables, packedMorphTable } from "../../src/character/kit/body-store.ts";

/** Bakes the tables once, before several test processes would each start on them. */
export async function setup() {
  await Promise.all([packedBodyTables(), packedMorphTable()]);
}
