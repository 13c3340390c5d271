# A stand under floodlights. `npx zx scripts/sets.mjs` makes the set.
version: 1
seed: 5
frames: 1001-1048
resolution: 1920x1080
camera: { position: [15, 1.7, 8.5], target: [2, 4.6, -7], focalLength: 30 }
look:
  sun: { intensity: 0 }
  sky: { color: "#2a3c66", intensity: 0.7 }
  haze: 2.5
  lights:
    - { position: [34, 24, 30], target: [6, 2, -4], angle: 62, intensity: 0.85, color: "#f2f5ff", radius: 1.5 }
    - { position: [-44, 22, 20], target: [-6, 2, -4], angle: 66, intensity: 0.7, color: "#dbe6ff", radius: 1.5 }
    - { position: [8, 12, -17], intensity: 14, color: "#ffc27a", shadows: false }
    - { position: [-12, 12, -17], intensity: 14, color: "#ffc27a", shadows: false }
set:
  files: [{ file: ../../out/sets/stadium.glb, roles: [visible, shadow] }]
characters:
  fan:
    population: supporter
    wardrobe: supporter
    team: { color: "#b3141c", trim: "#f0f0ec", pattern: hoops }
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
    place: { points: [[9.5, 1.1], [1, 1.1], [-8, 1.1], [-17, 1.1]] }
    face: 180
    play: idle-looking
