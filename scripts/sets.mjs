// Makes the sets and the sky that the shots in shots/film name.
import { fs } from "zx";
import { skyHdr } from "./scenery/sky.mjs";
import { writeStadium } from "./scenery/stadium.mjs";
import { writeStreet } from "./scenery/street.mjs";

const FOLDER = "out/sets";
await fs.outputFile(`${FOLDER}/afternoon.hdr`, skyHdr(42, 49));
await writeStreet(FOLDER);
await writeStadium(FOLDER);
