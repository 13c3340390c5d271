// Installs the committed package in empty folders, from its tarball and from git, and renders a new shot with each.
import { pathToFileURL } from "node:url";
import { $, fs, path, tmpdir } from "zx";

const folder = tmpdir();
try {
  await $`npm pack --silent --pack-destination ${folder}`;
  const tarball = path.join(folder, (await fs.readdir(folder))[0]);
  for (const [name, source] of Object.entries({ tarball, git: `git+${pathToFileURL(process.cwd())}` })) {
    const cwd = path.join(folder, name);
    await fs.outputJson(path.join(cwd, "package.json"), { private: true, type: "module" });
    const there = $({ cwd, quiet: true, env: { ...process.env, CROWDFARM_FARM: "" } });
    await there`npm install --prefer-offline ${source}`;
    await there`npx --no crowdfarm init street`;
    const { tiles } = JSON.parse(
      (await there`npx --no -- crowdfarm render street/street.yaml --frames 1001,1040 --resolution 320x180 --json`)
        .stdout,
    );
    const script =
      'import { loadShot, populate } from "crowdfarm"; console.log((await populate(await loadShot("street/street.yaml"))).length)';
    const agents = Number((await there`node --input-type=module -e ${script}`).stdout);
    if (!(tiles.rendered > 0 && agents > 0 && (await fs.stat(path.join(cwd, "out/street/street.mp4"))).size > 0))
      throw new Error(`The install from ${name} rendered nothing.`);
    console.log(`Installed from ${name}: init, render and the API work.`);
  }
} finally {
  await fs.remove(folder);
}
