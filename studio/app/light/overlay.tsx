import type { JSX } from "preact";
import { currentPanel } from "../shell/slots.ts";
import { Drawing } from "../stage/overlay/drawing.tsx";
import { Handles } from "../stage/overlay/handles.tsx";
import { shotView } from "../stage/view.ts";
import { drawLights, lightHandles } from "./handles.ts";

export function LightOverlay(): JSX.Element | null {
  if (currentPanel().id !== "light") return null;
  return (
    <>
      <Drawing view={shotView} draw={drawLights} />
      <Handles view={shotView} handles={lightHandles()} />
    </>
  );
}
