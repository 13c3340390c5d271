/** A shot that is cheap to draw, and in which every frame differs plainly from the next. */
export const walkers = (heading, more = {}) => ({
  camera: { position: [0, 1.2, 5], target: [0, 1, 0], focalLength: 35 },
  characters: { extra: { seed: 1 } },
  crowds: {
    pair: {
      cast: "extra",
      place: {
        points: [
          [-0.5, 0],
          [0.5, 1],
        ],
      },
      move: { heading, speed: 1.6, avoid: false },
    },
  },
  ...more,
});
