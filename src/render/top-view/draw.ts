import type { VehicleSize } from "../../character/casting/physique.ts";
import { upTo } from "../../core/math/scalar.ts";
import { counted } from "../../core/text.ts";
import { type Camera, cameraAt } from "../../scene/camera/camera.ts";
import { type Path, placeOnPath, widthAt } from "../../scene/paths/path.ts";
import { type GroundPoint, stepFrom } from "../../scene/places.ts";
import { inBox } from "../../scene/regions.ts";
import { visibleGround } from "./frustum.ts";
import { escapeXml, Labels } from "./labels.ts";
import { drawGrid, drawLegend } from "./legend.ts";
import { DENSITY_COLOURS, drawDensity, drawSet } from "./rasters.ts";
import { drawStateBars, type StateBars } from "./states.ts";
import { dots, group, stroked } from "./svg.ts";
import type { Viewport } from "./viewport.ts";

export interface TopViewAgent {
  readonly id: string;
  /** Where it is at the plan's frame, unless it is absent then. */
  readonly now?: GroundPoint & { readonly heading: number };
  readonly track: readonly GroundPoint[];
  readonly vehicle?: VehicleSize;
}

export interface TopView {
  readonly title: string;
  readonly meshes: readonly Float32Array[];
  /** Metres above which the set is cut away. */
  readonly ceiling: number;
  readonly obstacles: readonly (readonly GroundPoint[])[];
  readonly crossings?: readonly (readonly GroundPoint[])[];
  readonly paths: Readonly<Record<string, Path>>;
  readonly crowds: ReadonlyMap<string, readonly TopViewAgent[]>;
  readonly collisions: readonly GroundPoint[];
  readonly stations: readonly (GroundPoint & { readonly heading?: number })[];
  readonly states: StateBars;
  readonly camera: Camera;
  /** Of the first frame, the frame that is shown, and the last. */
  readonly seconds: readonly [number, number, number];
  /** The height at which the camera's view is shown. */
  readonly floor: number;
}

/** Red and yellow are left to collisions and density. */
const CROWD_COLOURS = ["#1f5fbf", "#0b8a5c", "#8e3fb5", "#0a8fa8", "#7a5a1e", "#d0418f", "#55700a", "#444b5e"];
const CAMERA = "#00707a";
const STATION = "#b35c00";
const COLLISION = "#e00016";
const LEAST_WIDTH_PIXELS = 520;
const MAX_TOOLTIPS = 20_000;
const MAX_LISTED = 24;

const outline = (viewport: Viewport, corners: readonly GroundPoint[]): string =>
  stroked(`M${corners.map((corner) => viewport.at(corner)).join(" ")}z`);

function drawPath(viewport: Viewport, labels: Labels, name: string, path: Path): string {
  const alongs = upTo(401).map((i) => (i * path.length) / 400);
  const lane = (side: number): string =>
    viewport.line(alongs.map((u) => placeOnPath(path, u, (side * widthAt(path, u)) / 2)));
  const middle = path.length / 2;
  const barb = 6 / viewport.scale;
  const arrow = [
    placeOnPath(path, middle - barb, barb),
    placeOnPath(path, middle, 0),
    placeOnPath(path, middle - barb, -barb),
  ];
  return [
    stroked(lane(1) + lane(-1), 'stroke="#555" stroke-opacity=".5" stroke-dasharray="2 4"'),
    stroked(lane(0) + viewport.line(arrow), 'stroke="#555"'),
    labels.write(name, viewport.column(arrow[1].x) + 8, viewport.row(arrow[1].z) - 8, { color: "#444" }),
  ].join("");
}

function drawCamera(viewport: Viewport, { camera, seconds: [first, now, last], floor }: TopView): string {
  const eyeAt = (seconds: number): GroundPoint => {
    const [x, , z] = cameraAt(camera, seconds).position;
    return { x, z };
  };
  const seen = visibleGround(cameraAt(camera, now), camera.size, viewport.box, floor);
  const eye = eyeAt(now);
  const content = [
    seen.length > 2 ? stroked(`${viewport.line(seen)}z`, `fill="${CAMERA}" fill-opacity=".05" stroke-width="1.5"`) : "",
    stroked(
      seen
        .toSorted((a, b) => Math.hypot(a.x - eye.x, a.z - eye.z) - Math.hypot(b.x - eye.x, b.z - eye.z))
        .slice(0, 2)
        .map((corner) => viewport.line([eye, corner]))
        .join(""),
      'stroke-dasharray="3 4"',
    ),
    stroked(viewport.line(upTo(101).map((i) => eyeAt(first + ((last - first) * i) / 100))), 'stroke-width="2.5"'),
    dots(viewport, [eye], 12, CAMERA),
  ];
  return group("camera", content, `stroke="${CAMERA}"`);
}

function drawAgents(viewport: Viewport, agents: readonly TopViewAgent[], color: string, tooltips: boolean): string {
  const shown = agents.flatMap(({ id, now }) => (now && inBox(viewport.box, now.x, now.z, 1) ? { id, ...now } : []));
  const pixels = Math.max(1.5, 0.4 * viewport.scale);
  const noses =
    pixels > 4 ? shown.map((each) => `M${viewport.at(each)} ${viewport.at(stepFrom(each, each.heading, 0.36))}`) : [];
  const circle = ({ id, x, z }: (typeof shown)[number]): string =>
    `<circle cx="${viewport.column(x).toFixed(1)}" cy="${viewport.row(z).toFixed(1)}" r="${(pixels / 2).toFixed(1)}"><title>${escapeXml(id)}</title></circle>`;
  const bodies = tooltips
    ? `<g fill="${color}">${shown.map(circle).join("")}</g>`
    : dots(viewport, shown, pixels, color);
  return bodies + stroked(noses.join(""), `stroke="${color}" stroke-width="${(pixels / 4).toFixed(1)}"`);
}

function drawVehicles(viewport: Viewport, agents: readonly TopViewAgent[], color: string): string {
  const outlines = agents.flatMap(({ now, vehicle }) => {
    if (!now || !vehicle) return [];
    const cornerAt = (ahead: number, left: number): GroundPoint =>
      stepFrom(now, now.heading, (ahead * vehicle.length) / 2, (left * vehicle.width) / 2);
    return outline(viewport, [cornerAt(1, 1), cornerAt(1, -1), cornerAt(-1, -1), cornerAt(-1, 1)]);
  });
  return outlines.length > 0 ? `<g stroke="${color}" fill="${color}" fill-opacity=".3">${outlines.join("")}</g>` : "";
}

const crowdColour = (index: number): string => CROWD_COLOURS[index % CROWD_COLOURS.length];

/** The more tracks a crowd has, the fainter each is. */
function drawTracks(viewport: Viewport, agents: readonly TopViewAgent[], color: string): string {
  const lines = agents.flatMap(({ track }) => (track.length > 1 ? viewport.line(track) : []));
  const opacity = Math.max(0.14, Math.min(0.7, 3 / Math.sqrt(lines.length))).toFixed(2);
  return `<g stroke="${color}" stroke-opacity="${opacity}">${lines.map((line) => stroked(line)).join("")}</g>`;
}

function drawObstacles(viewport: Viewport, obstacles: TopView["obstacles"]): string {
  const outlines = obstacles.map((corners) => outline(viewport, corners));
  return group("obstacles", outlines, 'fill="#888" stroke="#333"');
}

/** Each is a square that is open at its front. */
function drawStations(viewport: Viewport, stations: TopView["stations"]): string {
  const outlines = stations.map(({ heading, ...spot }) => {
    const corners = [
      [1, 1],
      [-1, 1],
      [-1, -1],
      [1, -1],
    ].map(([ahead, left]) => stepFrom(spot, heading ?? 0, 0.24 * ahead, 0.24 * left));
    return viewport.line(corners) + (heading === undefined ? "z" : "");
  });
  return group("stations", stroked(outlines.join("")), `stroke="${STATION}" stroke-width="1.5"`);
}

function drawCollisions(viewport: Viewport, collisions: readonly GroundPoint[]): string {
  const radius = Math.max(5, 0.5 * viewport.scale).toFixed(1);
  const rings = collisions.map(
    ({ x, z }) => `<circle cx="${viewport.column(x).toFixed(1)}" cy="${viewport.row(z).toFixed(1)}" r="${radius}"/>`,
  );
  return group("collisions", rings, `stroke="${COLLISION}" stroke-width="1.6"`);
}

function drawIds(
  viewport: Viewport,
  labels: Labels,
  agents: readonly (GroundPoint & { readonly id: string })[],
): string {
  const style = { size: 11, align: 0.5, color: "#000" };
  const texts = agents
    .filter(({ x, z }) => inBox(viewport.box, x, z))
    .map(({ id, x, z }) =>
      labels.write(id.slice(id.indexOf("/") + 1), viewport.column(x), viewport.row(z - 0.22) - 2, style),
    );
  return group("ids", texts);
}

/** Each entry is a swatch's colour and its text. */
function legendEntries({ crowds, collisions, stations }: TopView): string[][] {
  return [
    ...[...crowds]
      .slice(0, MAX_LISTED)
      .map(([name, agents], i) => [crowdColour(i), `${name}: ${agents.length.toLocaleString("en-US")}`]),
    ...(stations.length > 0 ? [[STATION, counted(stations.length, "station")]] : []),
    [CAMERA, "camera"],
    [COLLISION, counted(collisions.length, "collision")],
    ...DENSITY_COLOURS.slice(1).map(([r, g, b, a], i) => [
      `rgba(${r},${g},${b},${(a / 255).toFixed(2)})`,
      `${i + 1} a square metre`,
    ]),
  ];
}

/** Puts the layers in a frame, with the legend below it. */
function composeSvg(viewport: Viewport, labels: Labels, topView: TopView, layers: readonly string[]): string {
  const width = Math.max(viewport.width, LEAST_WIDTH_PIXELS);
  const legend = drawLegend(labels, viewport.height, width, topView.title, legendEntries(topView));
  const bars = drawStateBars(labels, legend.bottom, width, topView.states);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${width}" height="${bars.bottom}" viewBox="0 0 ${width} ${bars.bottom}">`,
    `<defs>${labels.definitions()}</defs><rect width="100%" height="100%" fill="#fff"/>`,
    `<svg width="${viewport.width}" height="${viewport.height}" fill="none" stroke-linecap="round" stroke-linejoin="round"><rect width="100%" height="100%" fill="#f8f8f6" stroke="#bbb"/>`,
    ...layers,
    `</svg>${legend.svg}${bars.svg}</svg>\n`,
  ].join("\n");
}

/** Draws the plan as SVG, with a group for each layer. */
export async function drawTopView(
  viewport: Viewport,
  topView: TopView,
  ids: boolean,
): Promise<{ svg: string; densest: number }> {
  const labels = await Labels.load();
  const crowds = [...topView.crowds.values()];
  const present = crowds.flatMap((agents) => agents.flatMap(({ id, now }) => (now ? { id, ...now } : [])));
  const density = await drawDensity(viewport, present);
  const layers = [
    group("set", await drawSet(viewport, topView.meshes, topView.ceiling)),
    group("density", density.svg),
    drawGrid(viewport, labels),
    drawObstacles(viewport, topView.obstacles),
    drawStations(viewport, topView.stations),
    group(
      "crossings",
      (topView.crossings ?? []).map((corners) => outline(viewport, corners)),
      'fill="#0b8a5c" fill-opacity=".12" stroke="#0b8a5c"',
    ),
    drawCamera(viewport, topView),
    group(
      "tracks",
      crowds.map((agents, i) => drawTracks(viewport, agents, crowdColour(i))),
    ),
    group(
      "agents",
      crowds.map(
        (agents, i) =>
          drawVehicles(viewport, agents, crowdColour(i)) +
          drawAgents(viewport, agents, crowdColour(i), present.length <= MAX_TOOLTIPS),
      ),
    ),
    group(
      "paths",
      Object.entries(topView.paths).map(([name, path]) => drawPath(viewport, labels, name, path)),
    ),
    drawCollisions(viewport, topView.collisions),
    drawIds(viewport, labels, ids ? present : []),
  ];
  return { svg: composeSvg(viewport, labels, topView, layers), densest: density.densest };
}
