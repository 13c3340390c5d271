// Makes the sets, skies, clips and sound that the shots under shots/ name.
import { fs } from "zx";
import { writeBowl } from "./scenery/bowl.mjs";
import { chantWav } from "./scenery/chant.mjs";
import { BOTH_HANDS, HANDS_OVER_HEAD, ONE_HAND } from "./scenery/gestures.mjs";
import { logoPng } from "./scenery/logo.mjs";
import { writeMarket } from "./scenery/market.mjs";
import { skyHdr } from "./scenery/sky.mjs";
import { writeSquare } from "./scenery/square.mjs";
import { writeStand } from "./scenery/stand.mjs";
import { writeStreet } from "./scenery/street.mjs";

const FOLDER = "out/sets";
for (const [name, content] of Object.entries({
  "afternoon.hdr": skyHdr(42, 49),
  "chant.wav": chantWav(),
  "cower.bvh": HANDS_OVER_HEAD,
  "hello.bvh": ONE_HAND,
  "hello-take2.bvh": BOTH_HANDS,
  "logo.png": await logoPng(),
}))
  await fs.outputFile(`${FOLDER}/${name}`, content);
for (const write of [writeStreet, writeMarket, writeSquare, writeBowl, writeStand]) await write(FOLDER);
