// Streets for the tests of traffic, and measures of what happens in them that share no code with the simulation.
export const rectangle = (left, top, right, bottom) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];
export const line = (from, to, width = 3.5) => ({ points: [from, to], width });
export const MIXED = { car: 6, van: 2, bus: 1 };

/** The signal is on for this many seconds, from the tenth second of each cycle. */
export const WALK = { from: 10, for: 14, every: 36 };
export const isWalk = (seconds) => (((seconds - WALK.from) % WALK.every) + WALK.every) % WALK.every < WALK.for;

/** A road along X, 7 m wide, with a crossing 5 m wide and a stream of people from each side. */
export function street({ seconds, rate = 0.4, signal = "walk" as string | null, spread = 2 }) {
  const until = 1001 + 24 * seconds;
  const walkers = (side) => ({
    emit: {
      at: [
        [-spread, 16 * side],
        [spread, 16 * side],
      ],
      rate,
      until,
    },
    exits: [{ at: [0, -17 * side], radius: 2 }],
  });
  const traffic = (lane, at) => ({
    cast: MIXED,
    place: { path: lane, count: 4 },
    emit: { at, rate: 0.15, until },
    move: { follow: lane },
  });
  return {
    signals: { walk: { frame: 1001 + 24 * WALK.from, for: WALK.for, every: WALK.every } },
    crossings: { zebra: { area: rectangle(-2.5, -3.5, 2.5, 3.5), signal: signal ?? undefined } },
    paths: { east: line([-90, 1.75], [90, 1.75]), west: line([90, -1.75], [-90, -1.75]) },
    crowds: {
      east: traffic("east", [-90, 1.75]),
      west: traffic("west", [90, -1.75]),
      north: walkers(1),
      south: walkers(-1),
    },
  };
}

/** The metres from a place to a vehicle's outline, which are negative inside it. */
export function metresFrom({ x, z, heading, size }, sample, atX, atZ) {
  const [sine, cosine] = [Math.sin(heading[sample]), Math.cos(heading[sample])];
  const along = Math.abs((atX - x[sample]) * sine + (atZ - z[sample]) * cosine) - size.length / 2;
  const across = Math.abs((atX - x[sample]) * cosine - (atZ - z[sample]) * sine) - size.width / 2;
  return along > 0 && across > 0 ? Math.hypot(along, across) : Math.max(along, across);
}

/** Points round a vehicle's outline. */
export function outlineOf({ x, z, heading, size }, sample) {
  const [sine, cosine] = [Math.sin(heading[sample]), Math.cos(heading[sample])];
  return [-0.5, -0.33, -0.17, 0, 0.17, 0.33, 0.5].flatMap((along) =>
    [-0.5, 0, 0.5].map((across) => [
      x[sample] + along * size.length * sine + across * size.width * cosine,
      z[sample] + along * size.length * cosine - across * size.width * sine,
    ]),
  );
}

/** The least metres to any person's middle from a vehicle that moves and from one that stands, and between vehicles. */
export function closestCalls({ vehicles, people, samples }) {
  const least = { person: 99, standing: 99, vehicle: 99, where: {} };
  const note = (kind, metres, ...where) => {
    if (metres < least[kind])
      Object.assign(least, { [kind]: metres, where: { ...least.where, [kind]: where.join(" ") } });
  };
  for (let sample = 0; sample < samples; sample += 3) {
    const [cars, walkers] = [vehicles, people].map((all) => all.filter((track) => track.there(sample)));
    for (const car of cars) {
      const isMoving = 24 * Math.hypot(car.x[sample + 1] - car.x[sample], car.z[sample + 1] - car.z[sample]) > 0.3;
      for (const { id, x, z } of walkers)
        note(isMoving ? "person" : "standing", metresFrom(car, sample, x[sample], z[sample]), car.id, id, sample);
      for (const other of cars)
        if (other !== car && Math.hypot(other.x[sample] - car.x[sample], other.z[sample] - car.z[sample]) < 16)
          for (const [x, z] of outlineOf(other, sample))
            note("vehicle", metresFrom(car, sample, x, z), car.id, other.id, sample);
    }
  }
  return least;
}

/** Sorts a shot's agents into vehicles and people, with their tracks between those seconds. */
export function sortTracks(agents, from, to) {
  const tracks = agents.map(({ id, present, trajectory, vehicle }) => {
    const [x, y, z, heading] = trajectory(24 * from, 24 * to).curves;
    const there = (sample) =>
      !present || (from + sample / 24 >= (present[0] ?? -1e9) && from + sample / 24 < (present[1] ?? 1e9));
    return { id, present, x, y, z, heading, there, size: vehicle };
  });
  return {
    vehicles: tracks.filter(({ size }) => size),
    people: tracks.filter(({ size }) => !size),
    byId: Object.fromEntries(tracks.map((track) => [track.id, track])),
    samples: 24 * (to - from),
  };
}

/** Crossroads with a lane each way, one lane that turns, and a crossing on each arm. The two roads' signals alternate. */
export function crossroads({ seconds, signals = true, rate = 0.25 }) {
  const until = 1001 + 24 * seconds;
  const paths = {
    east: line([-70, 1.75], [70, 1.75]),
    west: line([70, -1.75], [-70, -1.75]),
    south: line([-1.75, -70], [-1.75, 70]),
    north: line([1.75, 70], [1.75, -70]),
    turn: {
      points: [
        [-70, 1.75],
        [-30, 1.75],
        [-8, 1.75],
        [-1.75, 1.75],
        [-1.75, 8],
        [-1.75, 30],
        [-1.75, 70],
      ],
      degree: 2,
      width: 3.5,
    },
  };
  const traffic = Object.entries(paths).map(([lane, { points }]) => [
    lane,
    {
      cast: lane === "turn" ? "car" : MIXED,
      place: { path: lane, count: 2 },
      emit: { at: points[0], rate: 0.05, until },
      move: { follow: lane },
    },
  ]);
  const walkers = [
    [-30, 7, 30, 7],
    [30, -7, -30, -7],
    [7, 30, 7, -30],
    [-7, -30, -7, 30],
  ].map(([x, z, toX, toZ], index) => [`walkers${index}`, { emit: { at: [x, z], rate, until }, exits: [[toX, toZ]] }]);
  return {
    paths,
    signals: { a: { for: 16, every: 40 }, b: { frame: 1001 + 24 * 20, for: 16, every: 40 } },
    crossings: !signals
      ? {}
      : {
          w: { area: rectangle(-9, -3.5, -5, 3.5), signal: "a" },
          e: { area: rectangle(5, -3.5, 9, 3.5), signal: "a" },
          n: { area: rectangle(-3.5, -9, 3.5, -5), signal: "b" },
          s: { area: rectangle(-3.5, 5, 3.5, 9), signal: "b" },
        },
    crowds: Object.fromEntries([...traffic, ...(rate > 0 ? walkers : [])]),
  };
}
