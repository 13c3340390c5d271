# The demo that `npm start` renders: two streams of walkers, and onlookers who wave on a cue.
version: 1
seed: 11
frames: 1001-1072
fps: 24
resolution: 1280x720
camera: { position: [-7, 3.4, 15], target: [1, 1, 2], focalLength: 38 }
look:
  sun: { azimuth: 300, elevation: 36 }
paths:
  east: { points: [[-35, 0], [0, 2], [35, -2]], width: 5 }
  west: { points: [[35, -8], [0, -4], [-35, -6]], width: 5 }
crowds:
  eastbound:
    place: { path: east, count: 110 }
    move: { follow: east }
    play: { walk: 4, walk-relaxed: 2, walk-brisk: 2, walk-tired: 1 }
  westbound:
    place: { path: west, count: 130 }
    move: { follow: west }
    play: { walk: 4, walk-relaxed: 2, walk-brisk: 2, walk-tired: 1 }
  onlookers:
    place:
      paint:
        - { stroke: [[-6, 7], [1, 8.5]], radius: 1.3, density: 0.8 }
        - { stroke: [[-2.5, 8]], radius: 0.9, erase: true }
    face: [-7, 15]
    play: { idle: 3, idle-looking: 1, idle-waiting: 1, phone: 1, talk: 1 }
    triggers:
      - { when: { frame: 1036 }, play: { wave: 2, clap: 2, cheer: 1 } }
  beyond:
    place: { area: [[-30, -12], [50, -12], [70, -50], [-30, -50]], density: 0.12 }
    play: { idle: 3, talk: 2, texting: 1, phone: 1 }
