import type { JSX } from "preact";

/** `path` is SVG path data, stroked on a grid of 24. */
export const Icon = ({ path }: { path: string }): JSX.Element => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);

export const ICONS = {
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  remove: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  undo: "M9 6L4 11l5 5M4 11h10a5 5 0 0 1 5 5v2",
  redo: "M15 6l5 5-5 5M20 11H10a5 5 0 0 0-5 5v2",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  dice: "M4 4h16v16H4zM8 8h1v1H8zM15 8h1v1h-1zM11.5 11.5h1v1h-1zM8 15h1v1H8zM15 15h1v1h-1z",
  keyboard: "M3 7h18v11H3zM7 11h.1M11 11h.1M15 11h.1M8 14.5h8",
} as const;
