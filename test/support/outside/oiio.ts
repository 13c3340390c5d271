// OpenImageIO, as a reader and writer of pictures that we did not make.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

export const hasOiio = spawnSync("oiiotool", ["--help"]).status === 0;
if (!hasOiio) console.warn("oiiotool is not installed, so the tests that read EXR files with it are skipped.");

export const oiio = (...words) => execFileSync("oiiotool", words, { encoding: "utf8", maxBuffer: 2 ** 30 });

/** The header's lines as OpenImageIO names them, with quotes removed. */
const headerIn = (info): Record<string, string> =>
  Object.fromEntries([...info.matchAll(/^ {4}(.+?): "?(.*?)"?$/gm)].map(([, name, value]) => [name, value]));

export const headerOf = (file) => headerIn(oiio("--info", "-v", file));

/** The header, and every channel of the data window, as OpenImageIO reads it and stores it again without compression. */
export function channelsOf(file) {
  const plain = `${file}.plain.exr`;
  const info = oiio("--info", "-v", file, "-d", "float", "--compression", "none", "-o", plain);
  const [header, [, width, height]] = [headerIn(info), /: +(\d+) x +(\d+)/.exec(info).map(Number)];
  const names = header["channel list"]
    .replace(/ \(\w+\)/g, "")
    .split(", ")
    .sort();
  const [bytes, line] = [readFileSync(plain), 8 + names.length * width * 4];
  const planes = names.map((name, channel) => {
    const values = new Float32Array(width * height).map((_, i) =>
      bytes.readFloatLE(
        bytes.length - (height - Math.floor(i / width)) * line + 8 + (channel * width + (i % width)) * 4,
      ),
    );
    return [name, values];
  });
  return { header, width, height, planes: Object.fromEntries(planes) as Record<string, Float32Array> };
}
