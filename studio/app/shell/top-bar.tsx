import type { ComponentChildren, JSX } from "preact";
import { Button, ICONS } from "./controls/index.ts";
import { change, documentState } from "./document.ts";
import { addShortcut } from "./shortcuts.ts";
import { currentPanel, openPanel, panels } from "./slots.ts";

addShortcut({ group: "File", label: "Save", keys: "Mod+S", whileTyping: true, run: () => change("save") });
addShortcut({ group: "File", label: "Undo", keys: "Mod+Z", run: () => change("undo") });
addShortcut({ group: "File", label: "Redo", keys: ["Mod+Shift+Z", "Mod+Y"], run: () => change("redo") });

export function TopBar({ children }: { children: ComponentChildren }): JSX.Element {
  const { shot, unsaved, undo, redo } = documentState.value;
  return (
    <header class="top">
      <h1>{shot.name}</h1>
      <div class="tabs" role="tablist">
        {panels.map(({ id, title }) => (
          <button
            key={id}
            type="button"
            role="tab"
            aria-selected={id === currentPanel().id}
            onClick={() => (openPanel.value = id)}
          >
            {title}
          </button>
        ))}
      </div>
      <div class="actions">
        {children}
        <Button label="Undo" icon={ICONS.undo} keys="Mod+Z" disabled={!undo} onClick={() => change("undo")} />
        <Button label="Redo" icon={ICONS.redo} keys="Mod+Shift+Z" disabled={!redo} onClick={() => change("redo")} />
        <Button label="Save" keys="Mod+S" primary={unsaved} onClick={() => change("save")} />
      </div>
    </header>
  );
}
