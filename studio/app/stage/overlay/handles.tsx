import type { JSX } from "preact";
import type { Triple } from "../lens.ts";
import { follow, type Pointer, pointerAt } from "../pointer.ts";
import type { View } from "../view.ts";

/** Something to drag, at a point of the world. The arrow keys drag it too. */
export interface Handle {
  readonly key: string;
  readonly label: string;
  readonly at: Triple;
  readonly color?: string;
  readonly chosen?: boolean;
  onPress?(): void;
  onDrag(pointer: Pointer): void;
  /** Only after `onDrag`. */
  onDrop?(): void;
  /** The Delete key. */
  onRemove?(): void;
}

const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const NUDGE_PIXELS = 4;
/** A press that strays less than this is a click. */
export const CLICK_PIXELS = 3;

function Knob({ view, handle }: { view: View; handle: Handle }): JSX.Element | null {
  const [{ x, y, depth }, [width, height]] = [view.project(handle.at), view.size.value];
  if (depth <= 0 || Math.abs(x - width / 2) > width || Math.abs(y - height / 2) > height) return null;
  const onPointerDown = (press: PointerEvent): void => {
    if (press.button !== 0) return;
    let dragged = false;
    handle.onPress?.();
    follow(
      press,
      ({ clientX, clientY, shiftKey }) =>
        pointerAt(view, x + clientX - press.clientX, y + clientY - press.clientY, shiftKey),
      {
        move(pointer) {
          dragged ||= Math.hypot(pointer.x - x, pointer.y - y) > CLICK_PIXELS;
          if (dragged) handle.onDrag(pointer);
        },
        end: () => dragged && handle.onDrop?.(),
      },
    );
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [arrow, pixels] = [ARROWS[event.key], NUDGE_PIXELS * (event.shiftKey ? 5 : 1)];
    if (arrow) {
      handle.onPress?.();
      handle.onDrag(pointerAt(view, x + arrow[0] * pixels, y + arrow[1] * pixels));
      handle.onDrop?.();
    } else if (handle.onRemove && /^(Delete|Backspace)$/.test(event.key)) handle.onRemove();
    else return;
    event.preventDefault();
  };
  return (
    <button
      type="button"
      class="handle"
      aria-label={handle.label}
      aria-pressed={handle.chosen}
      title={handle.label}
      style={{ left: `${x}px`, top: `${y}px`, "--colour": handle.color }}
      // It keeps the focus that other buttons give up, for the arrows and Delete.
      onClick={(event) => event.stopPropagation()}
      {...{ onPointerDown, onKeyDown }}
    />
  );
}

export const Handles = ({ view, handles }: { view: View; handles: readonly Handle[] }): JSX.Element => (
  <div class="layer">
    {handles.map((handle) => (
      <Knob key={handle.key} view={view} handle={handle} />
    ))}
  </div>
);
