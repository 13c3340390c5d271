# Three people through a long lens, with the street going by behind them.
version: 1
seed: 8
frames: 1001-1048
resolution: 1920x1080
camera: { position: [-1.9, 1.56, 8.6], target: [-2.4, 1.5, 5], focalLength: 85, fStop: 3.5, focus: 3.55 }
look:
  environment: { file: ../../out/sets/afternoon.hdr, rotation: 16 }
  sun: { size: 2 }
  exposure: -0.3
set:
  files:
    - { file: ../../out/sets/floor.glb, roles: [visible] }
    - { file: ../../out/sets/houses.glb, roles: [visible, shadow] }
    - { file: ../../out/sets/fittings.glb, roles: [visible, shadow] }
everyone: { coat: none, hat: none, bag: none }
characters:
  first: { seed: 3, sex: female, age: 29, height: 1.7, bmi: 21, hair: ponytail, top: blouse, topColor: "#8fa9c4" }
  second: { seed: 14, sex: male, age: 41, height: 1.8, bmi: 23, top: suit-jacket, facialHair: stubble }
  third: { seed: 27, sex: female, age: 34, height: 1.67, bmi: 21, hair: long, top: jacket, glasses: none }
crowds:
  friends:
    place:
      points:
        - { at: [-2.36, 5.1], heading: 25, cast: first, play: idle }
        - { at: [-2.92, 4.85], heading: 45, cast: second, play: idle-waiting }
        - { at: [-1.9, 4.8], heading: 0, cast: third, play: idle }
  passing:
    place: { area: [[-6, -2], [-1, -2], [-4, -30], [-7, -30]], density: 0.25 }
    move: { heading: 0, avoid: false }
