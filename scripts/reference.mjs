// Writes docs/reference.md from the shot's schema.
import { fs } from "zx";
import { importSource } from "./run.mjs";

const { referencePage } = await importSource("scripts/manual/reference.ts");
await fs.writeFile("docs/reference.md", referencePage());
