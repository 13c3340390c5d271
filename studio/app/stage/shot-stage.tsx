import { fill } from "../shell/slots.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { shotView } from "./view.ts";
import { Viewport } from "./viewport.tsx";

fill("viewport", () => <Viewport view={shotView} />);
fill("timeline", () => <Timeline view={shotView} />);
