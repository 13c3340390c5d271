// How code is bundled for Node.
import { fs } from "zx";

const { dependencies } = await fs.readJson("package.json");

/** Node scans the text of whatever CommonJS is imported, which costs more than running it. These are required instead. */
const REQUIRED = /^(bullmq|cli-progress|commander|draco3dgltf|fluent-ffmpeg|ioredis|papaparse|puppeteer-core)$/;

const requiring = {
  name: "requiring",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: REQUIRED }, ({ path, namespace }) =>
      namespace === "required" ? { path, external: true } : { path, namespace: "required" },
    );
    onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

/**
 * Only the dependencies stay outside. The libraries that every command loads are devDependencies and are bundled, since
 * reading their hundreds of files is a fifth of the time that a process takes to start.
 */
export const FOR_NODE = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies),
  plugins: [requiring],
  // Names are kept, for stack traces.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 500,
  metafile: true,
  logLevel: "warning",
  // yaml is CommonJS, and requires Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; var require = requireFrom(import.meta.url);',
  },
};
