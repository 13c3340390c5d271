import { render } from "preact";
import "./shell/styles/base.css";
import "./shell/styles/controls.css";
import "./shell/styles/layout.css";
import "./areas.ts";
import { App } from "./shell/app.tsx";

render(<App />, document.body);
