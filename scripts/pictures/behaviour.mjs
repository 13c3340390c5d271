// Renders the strips of a cafe and a battle in the docs. Build first.
import { fs } from "zx";
import { importSource } from "../run.mjs";
import { OUT, writeStrips } from "./frame.mjs";

const { armies, cafe } = await importSource("test/direct/behaviour/scenes.ts");
await fs.ensureDir(OUT);
const battle = armies(3, 10);
for (const { states } of Object.values(battle.crowds)) states.fight.play = "fight";
await writeStrips("behaviour", [
  [
    { ...(await cafe(OUT, 24)), camera: { position: [8, 3, 8], target: [-1, 0.4, 0], focalLength: 36 } },
    [1100, 1230, 1330, 1520],
  ],
  [{ ...battle, camera: { position: [3, 4, 15], target: [0, 0.6, 0], focalLength: 32 } }, [1050, 1075, 1130, 1330]],
]);
