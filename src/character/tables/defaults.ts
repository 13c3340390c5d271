// The tables that ship. The build reads and checks their YAML, which would take a fifth of every command's start.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PRODUCT_ROOT } from "../../core/system/product.ts";
import { readYaml } from "../../shot/yaml-file.ts";
import { type TablesFile, tablesFile } from "./schema.ts";

export const DEFAULT_FILES: readonly string[] = ["bodies", "palettes", "wardrobes"].map((name) =>
  join(PRODUCT_ROOT, "tables", `${name}.yaml`),
);

export const parseDefaults = (): Promise<TablesFile[]> =>
  Promise.all(DEFAULT_FILES.map(async (file) => (await readYaml(file)).checked(tablesFile)));

export const builtDefaults = async (): Promise<TablesFile[]> =>
  JSON.parse(await readFile(join(PRODUCT_ROOT, "dist", "tables.json"), "utf8"));
