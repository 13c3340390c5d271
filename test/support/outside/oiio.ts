// OpenImageIO, as a reader and writer of pictures that we did not make.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

export const hasOiio = spawnSync("oiiotool", ["--help"]).status === 0;
if (!hasOiio) console.warn("oiiotool is not installed, so the tests that read EXR files with it are skipped.");

export const oiio = (...words) => execFileSync("oiiotool", words, { encoding: "utf8", maxBuffer: 2 ** 30 });

/** The header's lines as OpenImageIO names them, with quotes removed. */
export function headerOf(file): Record<string, string> {
  const lines = [...oiio("--info", "-v", file).matchAll(/^ {4}(.+?): "?(.*?)"?$/gm)];
  return Object.fromEntries(lines.map(([, name, value]) => [name, value]));
}

/** Every channel of the data window, as OpenImageIO reads it and stores it again without compression. */
export function channelsOf(file) {
  const plain = `${file}.plain.exr`;
  const [, width, height] = /: +(\d+) x +(\d+)/.exec(oiio("--info", file)).map(Number);
  oiio(file, "-d", "float", "--compression", "none", "-o", plain);
  const names = headerOf(plain)["channel list"].split(", ").sort();
  const [bytes, line] = [readFileSync(plain), 8 + names.length * width * 4];
  const planes = names.map((name, channel) => {
    const values = new Float32Array(width * height).map((_, i) =>
      bytes.readFloatLE(
        bytes.length - (height - Math.floor(i / width)) * line + 8 + (channel * width + (i % width)) * 4,
      ),
    );
    return [name, values];
  });
  return { width, height, planes: Object.fromEntries(planes) as Record<string, Float32Array> };
}
