#!/usr/bin/env node
import { existsSync } from "node:fs";

const program = new URL("../dist/cli.js", import.meta.url);
if (existsSync(program)) await import(program.href);
else {
  console.error(
    "crowdfarm is not built. In a checkout, run `npm run build`. Otherwise install the tarball that `npm pack` makes, which needs no install script.",
  );
  process.exitCode = 1;
}
