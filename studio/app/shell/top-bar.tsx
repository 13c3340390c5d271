import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Button, Dialog, ICONS } from "./controls/index.ts";
import { documentState, sendChange } from "./document.ts";
import { notify } from "./notices.ts";
import { addShortcut, keysText, shortcuts } from "./shortcuts.ts";
import { ShotChooser } from "./shot-chooser.tsx";
import { currentPanel, openPanel, panels } from "./slots.ts";

const showsKeys = signal(false);

const save = (): Promise<unknown> =>
  sendChange("save").then((saved) => saved && notify(`Saved. ${documentState.value.notice ?? ""}`.trim()));

const group = "Everywhere";
addShortcut({ group, label: "Save", keys: "Mod+S", whileTyping: true, run: save });
addShortcut({ group, label: "Undo", keys: "Mod+Z", run: () => sendChange("undo") });
addShortcut({ group, label: "Redo", keys: ["Mod+Shift+Z", "Mod+Y"], run: () => sendChange("redo") });
addShortcut({ group, label: "Shortcuts", keys: "?", run: () => (showsKeys.value = true) });

function ShortcutList(): JSX.Element {
  const close = (): boolean => (showsKeys.value = false);
  const groups = [...new Set([group, ...shortcuts.map((each) => each.group)])];
  return (
    <Dialog title="Shortcuts" onClose={close}>
      <div class="keys">
        {groups.map((name) => (
          <section key={name}>
            <h3>{name}</h3>
            {shortcuts
              .filter((each) => each.group === name)
              .map(({ label, keys }) => (
                <p key={label}>
                  {label} <kbd>{keysText([keys].flat()[0])}</kbd>
                </p>
              ))}
          </section>
        ))}
      </div>
      <div class="ending">
        <Button label="Close" onClick={close} />
      </div>
    </Dialog>
  );
}

function Tabs(): JSX.Element {
  useEffect(() => {
    for (const [index, { id, title }] of panels.entries())
      addShortcut({ group: "Panels", label: title, keys: `Alt+${index + 1}`, run: () => (openPanel.value = id) });
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const index = (panels.indexOf(currentPanel()) + by + panels.length) % panels.length;
    openPanel.value = panels[index].id;
    ((event.currentTarget as Element).children[index] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Panels" onKeyDown={onKeyDown}>
      {panels.map(({ id, title }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          title={keysText(`Alt+${index + 1}`)}
          aria-selected={id === currentPanel().id}
          tabIndex={id === currentPanel().id ? 0 : -1}
          onClick={() => (openPanel.value = id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

export function TopBar({ children }: { children: ComponentChildren }): JSX.Element {
  const { file, shot, unsaved, undo, redo } = documentState.value;
  useEffect(() => {
    document.title = `${unsaved ? "• " : ""}${shot.name} – crowdfarm`;
  }, [unsaved, shot.name]);
  const stepButton = (label: "Undo" | "Redo", step: string | undefined, keys: string): JSX.Element => {
    const action = label === "Undo" ? "undo" : "redo";
    const hint = step ? `${label}: ${step}` : label;
    return (
      <Button
        label={label}
        hint={hint}
        keys={keys}
        icon={ICONS[action]}
        disabled={!step}
        onClick={() => sendChange(action)}
      />
    );
  };
  return (
    <header class="top">
      <h1 title={file}>
        <span class="brand">crowdfarm</span>
        <ShotChooser name={shot.name} />
        {unsaved && <span class="unsaved">unsaved</span>}
      </h1>
      <Tabs />
      <div class="actions">
        {children}
        <Button label="Shortcuts" icon={ICONS.keyboard} keys="?" onClick={() => (showsKeys.value = true)} />
        {stepButton("Undo", undo, "Mod+Z")}
        {stepButton("Redo", redo, "Mod+Shift+Z")}
        <Button label="Save" keys="Mod+S" onClick={save} />
      </div>
      {showsKeys.value && <ShortcutList />}
    </header>
  );
}
