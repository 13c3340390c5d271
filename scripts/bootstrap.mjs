// Installs the npm packages if they are missing or out of date. It runs before zx exists, so it uses only Node.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`crowdfarm needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

const read = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {});
const { dependencies, devDependencies } = read("package.json");
const lacking = Object.entries({ ...dependencies, ...devDependencies }).filter(
  ([name, version]) => read(`node_modules/${name}/package.json`).version !== version,
);
if (lacking.length > 0) {
  console.error("Installing the npm packages (about 130 MB to download, most of it the body data)...");
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--ignore-scripts"], {
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  process.exit(status ?? 1);
}
