version: 1
seed: 11
frames: 1001-1012
resolution: 64x36
camera:
  target: [0, 1, 0]
  keys:
    - { frame: 1001, position: [0, 3, 14] }
    - { frame: 1012, position: [1, 3, 13], focalLength: 40 }
look: look.yaml
tables: tables.yaml
set:
  obstacles:
    - [[4, 4], [6, 4], [6, 6], [4, 6]]
characters:
  short: { sex: female, age: 34, height: 1.52, bmi: 33 }
  clerk: { wardrobe: staff }
  held: { wardrobe: staff, snapshot: 1 }
  cold: { from: florist@1, wardrobe: winter }
paths:
  avenue: { points: [[-8, 0], [0, 2], [8, 0]], width: 3 }
crowds:
  commuters:
    place: { path: avenue, count: 5 }
    move: { follow: avenue }
  onlookers:
    cast: { short: 1, clerk: 2 }
    place:
      paint:
        - { stroke: [[-3, -4], [3, -4]], radius: 1, density: 0.6 }
        - { stroke: [[0, -4]], radius: 0.6, erase: true }
    face: [0, 0]
    expression: { smile: 0.5 }
    triggers:
      - { when: { frame: 1006 }, play: cheer }
  waiting:
    cast: held
    place: { points: [[-4, 5], { at: [-3, 5], id: left }] }
  shop:
    cast: [florist, cold]
    place: { area: [[0, 5], [3, 5], [3, 7], [0, 7]], count: 4 }
edits:
  - { agents: waiting/left, offset: [0.5, 0] }
