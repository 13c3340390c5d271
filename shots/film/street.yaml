# A street at eye level, lit by a picture of the sky, from a camera that drifts forward.
version: 1
seed: 21
frames: 1001-1048
resolution: 1920x1080
camera:
  focalLength: 40
  fStop: 4
  focus: 8
  keys:
    - { frame: 1001, position: [0.6, 1.6, 14], target: [-1.2, 2.6, -10] }
    - { frame: 1048, position: [0.6, 1.6, 13.4], target: [-1.2, 2.6, -10] }
look: afternoon.yaml
set:
  files:
    - { file: ../../out/sets/floor.glb, roles: [visible] }
    - { file: ../../out/sets/houses.glb, roles: [visible, shadow] }
    - { file: ../../out/sets/fittings.glb, roles: [visible, shadow] }
crowds:
  coming:
    place: { area: [[-3.8, 7], [0.4, 7], [0.4, -64], [-3.8, -64]], density: 0.3 }
    move: { heading: 0, avoid: false }
    play: { walk: 4, walk-relaxed: 2, walk-brisk: 1 }
  going:
    place: { area: [[1, 8.5], [3.9, 8.5], [3.9, -64], [1, -64]], density: 0.3 }
    move: { heading: 180, avoid: false }
    play: { walk: 4, walk-relaxed: 2, walk-brisk: 1 }
  browsing:
    place:
      paint:
        - { stroke: [[-6.3, 6], [-6.3, -60]], radius: 1, density: 0.35 }
        - { stroke: [[6.3, 4], [6.3, -60]], radius: 1, density: 0.35 }
    play: { idle: 3, talk: 2, phone: 1, texting: 1 }
