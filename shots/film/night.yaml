# A stand under floodlights. `npx zx scripts/sets.mjs` makes the set.
version: 1
seed: 5
frames: 1001-1048
resolution: 1920x1080
camera: { position: [13, 2.3, 6.5], target: [0, 4.2, -7], focalLength: 30 }
look:
  sun: { intensity: 0 }
  sky: { color: "#22335c", intensity: 0.6 }
  haze: 2.5
  lights:
    - { position: [-30, 22, 26], target: [2, 2, -3], angle: 58, softness: 0.8, intensity: 0.95, radius: 1.5 }
    - {
        position: [44, 26, 14],
        target: [6, 1, -2],
        angle: 50,
        softness: 0.8,
        intensity: 0.45,
        color: "#c4d8ff",
        radius: 1.5,
      }
    - { position: [8, 12, -17], intensity: 14, color: "#ffc27a", shadows: false }
    - { position: [-12, 12, -17], intensity: 14, color: "#ffc27a", shadows: false }
set:
  files: [{ file: ../../out/sets/stadium.glb, roles: [visible, shadow] }]
characters:
  fan:
    population: supporter
    wardrobe: supporter
    team: { color: "#b3141c", trim: "#f0f0ec", pattern: plain }
  steward: { population: adults, coat: hi-vis }
paths:
  front: { points: [[-36, 0], [24, 0]] }
crowds:
  stand:
    cast: fan
    place: { tiers: { along: front, rows: 22, color: "#8f1a1e" }, occupancy: 0.86 }
    play: { sit: 3, sit-forward: 2, sit-back: 1, cheer: 3, clap: 3 }
  stewards:
    cast: steward
    place: { points: [[7.5, 1.1], [1, 1.1], [-8, 1.1], [-17, 1.1]] }
    face: 180
    play: idle-looking
