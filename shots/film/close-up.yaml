# Three people through a long lens, wide open, with the street going by behind them.
version: 1
seed: 8
frames: 1001-1048
resolution: 1920x1080
camera: { position: [-1.2, 1.55, 9.4], target: [-1.75, 1.46, 5], focalLength: 85, fStop: 2.8, focus: 4.3 }
look: afternoon.yaml
set:
  files:
    - { file: ../../out/sets/floor.glb, roles: [visible] }
    - { file: ../../out/sets/houses.glb, roles: [visible, shadow] }
    - { file: ../../out/sets/fittings.glb, roles: [visible, shadow] }
characters:
  first: { seed: 3, sex: female, age: 29, height: 1.7, bmi: 22, hair: bob, top: roll-neck, topColor: "#b5763a", coat: none, hat: none, glasses: none }
  second: { seed: 12, sex: male, age: 41, height: 1.8, bmi: 25, hair: crop, top: jacket, topColor: "#3d5245", coat: none, hat: none }
  third: { seed: 27, sex: female, age: 56, height: 1.64, bmi: 26, hair: ponytail, top: blouse, coat: none, hat: none, glasses: round-glasses }
crowds:
  friends:
    place:
      points:
        - { at: [-1.72, 5.1], heading: 25, cast: first, play: idle }
        - { at: [-2.36, 4.85], heading: 50, cast: second, play: idle-waiting }
        - { at: [-1.2, 4.7], heading: -20, cast: third, play: idle }
  passing:
    place: { area: [[-6, -2], [0, -2], [-1, -40], [-7, -40]], density: 0.25 }
    move: { heading: 0, avoid: false }
