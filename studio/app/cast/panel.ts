import { addShortcut } from "../shell/shortcuts.ts";
import { addPanel, currentPanel } from "../shell/slots.ts";
import "./cast.css";
import { shuffle } from "./character.ts";
import { view } from "./fitting.ts";
import { CastRoom } from "./room/room.tsx";
import { CastSide } from "./side/side.tsx";

addPanel({ id: "cast", title: "Cast", order: 30, Side: CastSide, Main: CastRoom });

const inCast = { group: "Cast", when: () => currentPanel().id === "cast" };
addShortcut({ ...inCast, keys: "R", label: "Another seed", run: shuffle });
addShortcut({
  ...inCast,
  keys: "Space",
  label: "Play the clip",
  run: () => (view.playing.value = !view.playing.value),
});
