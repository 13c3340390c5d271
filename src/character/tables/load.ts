import { join } from "node:path";
import { once } from "../../core/memo.ts";
import { PRODUCT_ROOT } from "../../core/system/product.ts";
import { readYaml } from "../../shot/yaml-file.ts";
import { extendTables, kitParts, NO_TABLES } from "./extend.ts";
import { tablesFile } from "./schema.ts";
import type { Tables } from "./tables.ts";

export const DEFAULT_FILES: readonly string[] = ["bodies", "palettes", "wardrobes"].map((name) =>
  join(PRODUCT_ROOT, "tables", `${name}.yaml`),
);

export const defaultTables: () => Promise<Tables> = once(async () => {
  let tables = { ...NO_TABLES, parts: kitParts() };
  for (const file of DEFAULT_FILES) tables = extendTables(tables, (await readYaml(file)).checked(tablesFile));
  return tables;
});
