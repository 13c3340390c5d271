# Sixteen seeds, close up.
version: 1
seed: 4
frames: 1001
resolution: 1920x720
camera: { position: [0, 2.1, 13], target: [0, 0.98, 0], focalLength: 66 }
look:
  sun: { azimuth: 40, elevation: 38 }
crowds:
  front:
    place: { points: [[-3, 0], [-2.2, 0], [-1.4, 0], [-0.6, 0], [0.2, 0], [1, 0], [1.8, 0], [2.6, 0]] }
    move: { heading: 15 }
  back:
    place:
      {
        points:
          [[-2.9, -1.5], [-2, -1.5], [-1.1, -1.5], [-0.2, -1.5], [0.7, -1.5], [1.6, -1.5], [2.5, -1.5], [3.4, -1.5]],
      }
    play: [idle, idle-waiting, talk, phone, wave]
