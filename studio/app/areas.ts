// Each area puts itself into the shell's slots as it loads.

// The shot
import "./settings/panel.tsx";

// The stage
import "./tools/shot-stage.tsx";

// Casting and light
import "./cast/panel.ts";
import "./light/panel.tsx";

// Rendering
import "./render/panel.tsx";
