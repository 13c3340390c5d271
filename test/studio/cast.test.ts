import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { PARTS, ZONES } from "../../src/character/catalogue.ts";
import { character } from "../../src/shot/schema/characters.ts";
import { crowdfarm, scratch, until, write, writeShot } from "../support/workspace.ts";
import { openStudio, serve } from "./support/harness.ts";

const SMALL = { width: 860, height: 480, env: { CROWDFARM_LIBRARY: "" } };
const FANS = { fans: { place: { points: [[0, 0]] } } };
const badge = (background) =>
  sharp({ create: { width: 8, height: 8, channels: 3, background } })
    .png()
    .toBuffer();

async function stringsOf(who, file, ...flags) {
  const { stdout, stderr } = await crowdfarm(
    ["kit", "show", who, "--shot", file, "--step", "strings", "--json", ...flags],
    SMALL,
  );
  expect(stderr).toBe("");
  return JSON.parse(stdout).strings;
}

/** Waits until the document's data passes the check. */
const written = (studio) => expect.poll(async () => (await studio.state()).written, { timeout: 30_000 });

/** How many of the fitting room's pixels are a strong green. */
const greenPixels = ({ page }) =>
  page.$eval(".cast-preview canvas.picture", (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter(
      (green, at) => at % 4 === 1 && green > 60 && green > 2 * data[at - 1] && green > 2 * data[at + 1],
    ).length;
  });

test("a character is dressed, saved and published, and the command line finds the same person", async () => {
  const file = writeShot(scratch(), { crowds: FANS });
  const studio = await openStudio(file, SMALL);
  await studio.click("Cast");
  await studio.choose("Population", "adults");
  await written(studio).toMatchObject({ characters: { person: { population: "adults" } } });
  await studio.type("Character's name", "striker");
  await studio.control("striker");
  await studio.click("Always this one");
  await written(studio).toHaveProperty("characters.striker.seed");
  await studio.type("Seed", 7);
  await studio.type("fans value", 100);
  await studio.click("Body");
  await studio.type("Height value", 1.91);
  await studio.click("Clothes");
  await studio.click("Jersey");
  await (await studio.control("Colour")).evaluate((input) => {
    input.value = "#00c000";
    for (const kind of ["input", "change"]) input.dispatchEvent(new Event(kind, { bubbles: true }));
  });
  await until(async () => (await greenPixels(studio)) > 1000, "the green jersey in the picture");

  await studio.click("Decals");
  await studio.click("Back");
  await studio.type("Lettering", "007");
  await studio.click("Left chest");
  await (await studio.page.$("input[type=file]")).uploadFile(write(scratch(), "badge.png", await badge("red")));
  await written(studio).toHaveProperty("characters.striker.decals.top.leftChest.image");
  await studio.click("Steps");
  await studio.sees("Triangles");
  await studio.sees("back leftChest");
  await studio.click("Publish");
  await studio.click("Publish version 1");
  const card = await studio.control("striker in the library");
  await card.scrollIntoView();
  await until(() => card.$eval("img", (image) => image.naturalHeight > 0), "the thumbnail");
  await studio.save();

  const { characters, crowds } = parse(readFileSync(file, "utf8"));
  expect(crowds.fans.cast).toBe("striker");
  expect(characters).toEqual({
    striker: {
      ...{ population: "adults", seed: 7, height: 1.91, top: "jersey", topColor: "#00c000" },
      decals: { top: { back: { text: "007" }, leftChest: { image: "badge.png" } } },
    },
  });
  const [agent, published] = await Promise.all([stringsOf("fans/0", file), stringsOf("striker@1", file)]);
  expect(agent).toMatchObject({ height: "1.91", top: "jersey" });
  expect(published).toEqual(agent);

  await studio.page.reload();
  await studio.click("Cast");
  await studio.click("striker in the library");
  await studio.click("Add to the shot");
  await written(studio).toMatchObject({ characters: { "striker-2": { from: "striker" } } });
  expect(studio.errors).toEqual([]);
});

test("trying on and randomising change nothing, a clash gives way, and casts follow a rename", async () => {
  const odd = "<img onerror=alert(1) src=x>";
  const shot = {
    characters: { [odd]: { hair: "afro", age: 30 } },
    crowds: { fans: { ...FANS.fans, cast: { [odd]: 1, winter: 3 } } },
    edits: [{ agents: "fans/0", cast: odd }],
  };
  const studio = await openStudio(writeShot(scratch(), shot), SMALL);
  await studio.click("Cast");
  await studio.sees(odd);
  expect(await studio.page.$$(".cast-preview img")).toEqual([]);
  const asked = (part) =>
    studio.page.waitForRequest((each) => each.url().endsWith("cast/preview") && part(each.postData()));
  await studio.click("Clothes");
  await studio.click("Hat");
  await Promise.all([asked((body) => body.includes("fedora")), (await studio.control("Fedora")).hover()]);
  await Promise.all([asked((body) => JSON.parse(body).seeds[0] !== 3), studio.press("r")]);
  expect((await studio.state()).unsaved).toBe(false);

  await studio.click("Cap");
  await written(studio).toHaveProperty("characters", { [odd]: { age: 30, hat: "cap" } });
  await studio.press("Control+z");
  await written(studio).toHaveProperty("characters", shot.characters);

  await studio.click("Decals");
  await studio.type("Lettering", "你");
  await studio.sees("The fonts have no");
  expect((await studio.state()).written.characters).toEqual(shot.characters);

  await studio.type("Character's name", "mayor");
  await written(studio).toMatchObject({
    crowds: { fans: { cast: { mayor: 1, winter: 3 } } },
    edits: [{ cast: "mayor" }],
  });
  await studio.click("Remove the character");
  await written(studio).not.toHaveProperty("characters");
  const { crowds, edits } = (await studio.state()).shot;
  expect([crowds.fans.cast, edits]).toEqual(["winter", []]);
  expect(studio.errors).toEqual([]);
});

describe("the server", () => {
  const root = scratch();
  write(
    root,
    "shot/extras.yaml",
    "version: 1\nwardrobes: { staff: { top: polo } }\npopulations: { elders: { age: { 70-80: 1 } } }\n",
  );
  const file = writeShot(join(root, "shot"), { tables: "extras.yaml", characters: { mayor: { seed: 12 } } });
  const serving = serve(file, SMALL);
  const call = async (path, body) => (await serving).call(path, body);
  const trying = (keys) => ({
    name: "guest",
    seeds: [5],
    trialPatches: [{ op: "set", path: ["characters", "guest"], value: keys }],
  });

  test("offers every key, every part, and what the shot's tables add", async () => {
    const form = await call("cast/form");
    const fields = [form.draw, form.body, form.head, form.print, ...form.zones.map(({ fields }) => fields)].flat();
    const offered = [...fields.map(({ key }) => key), ...form.zones.map(({ zone }) => zone)];
    expect(Object.keys(character.shape).filter((key) => !offered.includes(key))).toEqual(
      "from seed snapshot face decals team file nodes variants joints hide vary vehicle color dye front length speed retarget".split(
        " ",
      ),
    );
    for (const zone of ZONES)
      expect(form.zones.find((each) => each.zone === zone).parts).toEqual(
        expect.arrayContaining(Object.keys(PARTS[zone])),
      );
    expect(fields.find(({ key }) => key === "wardrobe").choices).toContain("staff");
    expect(fields.find(({ key }) => key === "population").choices).toContain("elders");
    expect(fields.find(({ key }) => key === "height")).toMatchObject({ kind: "number", min: 0.8, max: 2.4 });
  });

  test("draws by seed, tier and population as the command line does", async () => {
    const { strings } = await call("cast/steps", trying({ population: "elders", tier: 3 }));
    expect(Number(strings.age)).toBeGreaterThanOrEqual(70);
    expect(strings).toEqual(await stringsOf("5", file, "--set", "population=elders", "--set", "tier=3"));
    expect(strings).not.toEqual((await call("cast/steps", trying({ population: "elders" }))).strings);
  });

  test("reads and writes nothing outside the shot's folder at the browser's word", async () => {
    const base64 = (await badge("red")).toString("base64");
    write(root, "secret.png", Buffer.from(base64, "base64"));
    for (const image of ["../secret.png", join(root, "secret.png")])
      await expect(call("cast/steps", trying({ decals: { top: { chest: { image } } } }))).rejects.toThrow(/outside/);
    const mayor = { name: "mayor", seeds: [1], trialPatches: [] };
    await expect(call("cast/publish", { ...mayor, as: "../../escaped" })).rejects.toThrow(/cannot be published/);
    await expect(call(`cast/thumbnail/${encodeURIComponent("../../../secret.png")}`)).rejects.toThrow(/library has no/);
    expect(readdirSync(root).sort()).toEqual(["secret.png", "shot"]);
    expect(readdirSync(dirname(file)).sort()).toEqual(["extras.yaml", "shot.yaml"]);
  });

  test("lists a damaged entry with its fault, and offers a published garment", async () => {
    const publish = (...flags) =>
      crowdfarm(["kit", "publish", "mayor", "--shot", file, "--no-thumbnail", ...flags], SMALL);
    await Promise.all([publish("--as", "edited"), publish("--as", "livery", "--only", "top")]);
    const body = join(dirname(file), "library/characters/edited/v001/body.yaml");
    expect(existsSync(body)).toBe(true);
    writeFileSync(body, readFileSync(body, "utf8").replace("human", "robot"));
    expect(await call("cast/library")).toMatchObject([
      { name: "edited", fault: expect.stringContaining("has changed since it was published") },
      { name: "livery", zone: "top", versions: [1], hasThumbnail: false },
    ]);
    expect((await call("cast/form")).zones.find(({ zone }) => zone === "top").parts).toContain("livery");
  });
});
