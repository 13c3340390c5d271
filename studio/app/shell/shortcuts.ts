export interface Shortcut {
  /** As in `B`, `Space`, `Shift+ArrowLeft` or `Mod+Z`, where Mod is Ctrl or Command. Modifiers go Mod, Alt, Shift. */
  readonly keys: string | readonly string[];
  /** For the list of shortcuts, under the heading `group`. */
  readonly label: string;
  readonly group: string;
  run(): unknown;
  when?(): boolean;
  /** Works in a text field too, whose value is committed first. */
  readonly whileTyping?: boolean;
}

export const shortcuts: Shortcut[] = [];

export function addShortcut(shortcut: Shortcut): void {
  shortcuts.push(shortcut);
}

export const keysText = (keys: string): string =>
  keys.replace("Mod", /Mac/.test(navigator.platform) ? "Cmd" : "Ctrl").replace("Arrow", "");

function keysOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // Option types other letters on a Mac, and so does any key of a Cyrillic or Greek keyboard.
  const placed = altKey || /^(?!\p{Script=Latin})\p{L}$/u.test(key) ? /^(?:Key|Digit)(.)$/.exec(code)?.[1] : undefined;
  const name = placed ?? (key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key);
  // Shift is how some keyboards reach a digit or a sign.
  const shifted = shiftKey && /^[A-Z]/.test(name);
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", shifted && "Shift", name].filter(Boolean).join("+");
}

/** Whether the focused control has its own use for the key. */
function isTaken(target: Element, keys: string): boolean {
  if (target.matches("textarea, input:not([type=range], [type=checkbox], [type=color])")) return true;
  if (target.matches("select")) return !keys.startsWith("Mod");
  if (/^(Arrow|Home|End|Page)/.test(keys)) return target.matches("input, [role=tab]");
  return /^(Space|Enter)$/.test(keys) && target.matches("button, summary, a, [type=checkbox], [type=color]");
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !event.key || document.querySelector("dialog[open]")) return;
  const [keys, target] = [keysOf(event), event.target as HTMLElement];
  const found = shortcuts.findLast((each) => [each.keys].flat().includes(keys) && (each.when?.() ?? true));
  if (!found) return;
  if (isTaken(target, keys)) {
    if (!found.whileTyping) return;
    target.blur();
  }
  event.preventDefault();
  found.run();
});

// A control that was clicked gives up the focus, so that Space plays and does not press it again.
addEventListener("click", ({ detail, target }) => {
  if (detail > 0) (target as Element).closest<HTMLElement>("button, summary, [type=checkbox]")?.blur();
});
