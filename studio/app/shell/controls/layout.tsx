import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Titled {
  readonly title: string;
  readonly children?: ComponentChildren;
}

/** A part of a side panel, which folds away. */
export const Section = ({ title, folded, children }: Titled & { folded?: boolean }): JSX.Element => (
  <details class="section" open={!folded}>
    <summary>{title}</summary>
    <div class="contents">{children}</div>
  </details>
);

export const Hint = ({ children }: { children: ComponentChildren }): JSX.Element => <p class="hint">{children}</p>;

/** With no `value`, it shows only that work goes on. */
export const Progress = ({ label, value }: { label: string; value?: number }): JSX.Element =>
  value === undefined ? <progress key="busy" aria-label={label} /> : <progress aria-label={label} value={value} />;

/** Modal for as long as it is drawn. Without `onClose`, Escape does not dismiss it. */
export function Dialog({ title, onClose, children }: Titled & { onClose?(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={() => (onClose ? onClose() : dialog.current?.showModal())}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
