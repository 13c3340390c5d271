# A crowd over a picture of the empty street. The street's own geometry hides people and catches their shadows.
# `npx zx scripts/pictures/film.mjs composite` makes the plate first.
version: 1
seed: 2
frames: 1001-1048
resolution: 1920x1080
camera: { position: [3.4, 5.6, 11], target: [-2.5, 0.6, -3], focalLength: 40 }
look: afternoon.yaml
output: { plate: ../../out/sets/plate.png }
set:
  files:
    - { file: ../../out/sets/houses.glb, roles: [holdout, shadow] }
    - { file: ../../out/sets/fittings.glb, roles: [holdout, shadow] }
crowds:
  coming:
    place: { area: [[-3.9, 6], [-0.3, 6], [-0.3, -45], [-3.9, -45]], density: 0.45 }
    move: { heading: 0, avoid: false }
  going:
    place: { area: [[0.4, 5], [3.6, 5], [3.6, -45], [0.4, -45]], density: 0.3 }
    move: { heading: 180, avoid: false }
  browsing:
    place: { paint: [{ stroke: [[-6.1, 6], [-6.1, -40]], radius: 1, density: 0.6 }] }
    play: { idle: 3, talk: 2, phone: 1, texting: 1 }
