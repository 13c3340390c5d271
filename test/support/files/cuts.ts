// Small cut lists for tests, built as editing programs write them.
export const time = (value, rate = 24) => ({ OTIO_SCHEMA: "RationalTime.1", value, rate });
export const range = (start, length, rate = 24) => ({
  OTIO_SCHEMA: "TimeRange.1",
  start_time: time(start, rate),
  duration: time(length, rate),
});
export const clip = (name, start, length, more = {}) => ({
  OTIO_SCHEMA: "Clip.2",
  name,
  source_range: range(start, length),
  ...more,
});
export const gap = (length) => ({ OTIO_SCHEMA: "Gap.1", source_range: range(0, length) });
export const dissolve = (before, after) => ({
  OTIO_SCHEMA: "Transition.1",
  transition_type: "SMPTE_Dissolve",
  in_offset: time(before),
  out_offset: time(after),
});
export const warp = (scalar) => ({ effects: [{ OTIO_SCHEMA: "LinearTimeWarp.1", time_scalar: scalar }] });
export const track = (children, more = {}) => ({ OTIO_SCHEMA: "Track.1", kind: "Video", children, ...more });
export const stack = (children, more = {}) => ({ OTIO_SCHEMA: "Stack.1", children, ...more });
export const timeline = (tracks, more = {}) =>
  JSON.stringify({ OTIO_SCHEMA: "Timeline.1", tracks: stack(tracks), ...more }, null, 2);

const HOUR = 86400;

/** Three frames of `east`, a gap of two, `east` dissolving into `west` over four, `west` at 200%, and a stranger. */
export const REEL_EDL = `TITLE: Reel 1
FCM: NON-DROP FRAME

001  EAST     V     C        01:00:00:00 01:00:00:03 10:00:00:00 10:00:00:03
* FROM CLIP NAME:  east_v003.mov
002  EAST     V     C        01:00:00:06 01:00:00:08 10:00:00:05 10:00:00:07
* FROM CLIP NAME:  east_v003.mov
003  EAST     V     C        01:00:00:08 01:00:00:08 10:00:00:07 10:00:00:07
003  WEST     V     D    004 00:00:41:17 00:00:41:22 10:00:00:07 10:00:00:12
* FROM CLIP NAME:  east_v003.mov
* TO CLIP NAME:  west
004  WEST     V     C        00:00:42:01 00:00:42:07 10:00:00:12 10:00:00:15
M2   WEST       048.0                00:00:42:01
* FROM CLIP NAME:  west
005  A007C003 V     C        14:20:10:00 14:20:10:02 10:00:00:15 10:00:00:17
* FROM CLIP NAME:  Café 12B (take 3)
`;

/** The same cut. */
export const REEL_OTIO = timeline(
  [
    track([
      clip("east_v003.mov", HOUR, 3),
      gap(2),
      clip("east_v003.mov", HOUR + 6, 3),
      dissolve(1, 3),
      clip("west", 1002, 4),
      clip("west", 1009, 3, warp(2)),
      clip("Café 12B (take 3)", 14 * HOUR + 1210 * 24, 2),
    ]),
  ],
  { global_start_time: time(10 * HOUR) },
);

/** Each frame's layers, top first, as `NAME FRAME` with the share of any that is not whole. */
export const shownBy = ({ frames }) =>
  frames.map((layers) =>
    layers
      .map(
        ({ entry, frame, weight }) =>
          `${entry.shot?.name ?? "slate"} ${frame ?? ""}`.trim() + (weight < 1 ? ` x${weight}` : ""),
      )
      .join(" + "),
  );

/** A shot whose timecode is its frame number. */
export const timing = (name, more = {}) => ({
  name,
  fps: [24, 1],
  origin: 1001,
  timecode: { count: 1001, drop: false },
  frames: "1001-1048",
  ...more,
});
