import { createServer } from "node:http";
import { expect, test } from "vitest";
import { analyseSpeech } from "../../../src/animate/speech/analyse.ts";
import { MOUTH, MOUTH_SIZE } from "../../../src/animate/speech/mouth.ts";
import { InputError } from "../../../src/core/errors.ts";
import { mean, upTo } from "../../../src/core/math/scalar.ts";
import { randomAt } from "../../../src/core/random.ts";
import { encodePng } from "../../../src/formats/png.ts";
import { bursts, converted, spoken, wav } from "../../support/outside/voices.ts";
import { scratch, write } from "../../support/workspace.ts";

const LINE = "Who moved my cheese? Bob, maybe. She should choose two.";

async function curvesOf(bytes) {
  const { rows } = await analyseSpeech(bytes, "line.wav");
  const curve = (k) => upTo(rows.length / MOUTH_SIZE).map((row) => rows[row * MOUTH_SIZE + k] / 255);
  return Object.fromEntries(Object.entries(MOUTH).map(([name, k]) => [name, curve(k)]));
}

/** The mean of a curve while the jaw is open. */
const voiced = (curves, name) => mean(curves[name].filter((_, row) => curves.jaw[row] > 0.2));

test.for(["en", "en-us", "en+f3"])("in the voice %s, oo puckers, ee widens and ah opens", async (voice, context) => {
  for (const [word, shape] of Object.entries({ oo: "pucker", ee: "wide", ah: "open" })) {
    const curves = await curvesOf(spoken(context, word, voice));
    for (const other of ["pucker", "wide", "open"])
      if (other === shape) expect(voiced(curves, other), word).toBeGreaterThan(0.5);
      else expect(voiced(curves, other), `${other} in ${word}`).toBeLessThan(0.1);
  }
});

test("ch is an affricate, and the lips meet in the m between two vowels", async (context) => {
  const [cha, ama, ah] = await Promise.all(["cha", "[[A:mA:]]", "ah"].map((word) => curvesOf(spoken(context, word))));
  const loud = upTo(ama.jaw.length).filter((row) => ama.jaw[row] > 0.6);
  expect(Math.max(...cha.affricate)).toBeGreaterThan(0.5);
  expect(Math.max(...ah.affricate)).toBeLessThan(0.05);
  expect(Math.max(...ama.closed.slice(loud[0], loud.at(-1)))).toBeGreaterThan(0.6);
});

test.for([
  ["stereo", "wav", "-ac 2 -ar 48000"],
  ["one-sided", "wav", "-af pan=stereo|c1=c0"],
  ["out-of-phase", "wav", "-af pan=stereo|c0=c0|c1=-1*c0"],
  ["8 kHz", "wav", "-ar 8000"],
  ["quiet", "wav", "-af volume=-36dB"],
  ["MP3", "mp3", "-b:a 96k"],
  ["M4A", "m4a", ""],
  ["Opus", "ogg", "-c:a libopus"],
  ["24-bit AIFF", "aiff", "-c:a pcm_s24be"],
])("the %s version of a line gives nearly the same curves", async ([, ending, options], context) => {
  const line = spoken(context, LINE);
  const [plain, other] = await Promise.all([line, converted(line, ending, options)].map(curvesOf));
  expect(Math.abs(other.jaw.length - plain.jaw.length)).toBeLessThanOrEqual(5);
  for (const name of Object.keys(MOUTH)) {
    const gaps = plain[name].map((value, row) => Math.abs(value - (other[name][row] ?? 0)));
    expect(mean(gaps), name).toBeLessThan(0.015);
    expect(Math.max(...gaps), name).toBeLessThan(name === "jaw" ? 0.1 : 0.3);
  }
});

test("a WAV file that was streamed, and so states no length, is read", async () => {
  const streamed = bursts(1, [0, 1]).fill(255, 4, 8).fill(255, 40, 44);
  expect((await analyseSpeech(streamed, "line.wav")).seconds).toBe(1);
});

test("the jaw shuts between words over a steady background", async () => {
  const { jaw } = await curvesOf(wav(2, (time) => (time % 1 < 0.5 ? 0.5 : 0.07) * Math.sin(2 * Math.PI * 800 * time)));
  expect([jaw[25] > 0.8, jaw[75], jaw[125] > 0.8, jaw[175]]).toEqual([true, 0, true, 0]);
});

test.each([
  ["silent", () => wav(1, () => 0), /It is silent/],
  ["dithered", () => wav(1, (time) => Math.sin(1e9 * time * time) / 32767), /It is silent/],
  ["empty", () => Buffer.alloc(0), /The file is empty/],
  ["headed but empty", () => wav(0, () => 0), /sound track is empty/],
  ["cut off", () => bursts(1, [0, 1]).subarray(0, 9000), /cut off: it promises 32044 bytes and holds 9000/],
  ["cut-off M4A", () => converted(bursts(1, [0, 1]), "m4a").subarray(0, 3000), /cannot be read as sound/],
  ["scrambled", () => Uint8Array.from(upTo(50_000), (i) => 256 * randomAt(1, i)), /cannot be read as sound/],
  ["text", () => Buffer.from("Hello there.\n".repeat(200)), /cannot be read as sound: it is damaged/],
  ["picture", () => encodePng({ width: 2, height: 2, pixels: new Uint8Array(12) }), /no sound track/],
  ["pointer", () => Buffer.from("version https://git-lfs.github.com/spec/v1\n"), /git lfs pull/],
  ["endless", () => wav(1300, () => 0, 100), /limit of 1200 s/],
])("the %s file gets a message that names it", async (_, make, message) => {
  const error = await analyseSpeech(await make(), "takes/line.wav").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/^takes\/line\.wav/);
  expect(error.message).toMatch(message);
});

test("a playlist leads ffmpeg to no other file, and to no address", async () => {
  const segment = converted(bursts(1, [0, 1]), "ts");
  const file = write(scratch(), "other.ts", segment);
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.end(segment);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    expect((await analyseSpeech(segment, "line.wav")).seconds).toBeGreaterThan(0.9);
    for (const target of [file, `file:${file}`, `cache:${file}`, `http://127.0.0.1:${server.address().port}/other.ts`])
      for (const list of [
        `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${target}\n#EXT-X-ENDLIST\n`,
        `ffconcat version 1.0\nfile '${target}'\n`,
      ])
        await expect(analyseSpeech(Buffer.from(list), "line.wav"), list).rejects.toThrow(/cannot be read as sound/);
    expect(requests).toBe(0);
  } finally {
    server.close();
  }
});
