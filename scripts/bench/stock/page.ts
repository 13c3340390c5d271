// The baseline: a crowd as a good three.js user would write it, with nothing but stock classes.
import * as THREE from "three";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { FIRST_PLAIN_LEVEL, LEVEL_ERRORS_METRES } from "../../../src/character/person/kit-types.ts";
import type { PersonMesh } from "../../../src/character/person/mesh-types.ts";
import { DEGREE } from "../../../src/core/math/scalar.ts";
import { memo } from "../../../src/core/memo.ts";
import { fetchPacked } from "../../../src/render/page/assets.ts";
import { openContext, postPixels } from "../../../src/render/page/context.ts";
import type { PageApi } from "../../../src/render/request.ts";
import { hostOf } from "../../../src/rig/twist.ts";
import { bonesOf, clipOf } from "./rig.ts";
import { ATLAS, STOCK_LEVELS, type StockFrame, type StockPerson, type StockScene } from "./scene.ts";

function geometryOf(mesh: PersonMesh, textures: readonly string[], textured: boolean): THREE.BufferGeometry {
  const uvs = new Float32Array(mesh.uvs.length);
  for (const { firstVertex, vertexCount, texture = "" } of mesh.pieces) {
    const cell = textures.indexOf(texture);
    for (let at = firstVertex * 2; at < (firstVertex + vertexCount) * 2; at += 2)
      uvs.set(
        [
          ((cell % ATLAS.columns) + mesh.uvs[at] / 65535) / ATLAS.columns,
          (Math.floor(cell / ATLAS.columns) + mesh.uvs[at + 1] / 65535) / ATLAS.rows,
        ],
        at,
      );
  }
  const colours = Float32Array.from(
    mesh.colours.filter((_, i) => i % 4 < 3),
    (root) => (root / 255) ** 2 * (textured ? 2 : 1),
  );
  return new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(mesh.indices, 1))
    .setAttribute("position", new THREE.BufferAttribute(mesh.positions, 3))
    .setAttribute("normal", new THREE.BufferAttribute(mesh.normals, 3))
    .setAttribute("uv", new THREE.BufferAttribute(uvs, 2))
    .setAttribute("color", new THREE.BufferAttribute(colours, 3))
    .setAttribute("skinIndex", new THREE.BufferAttribute(mesh.joints.map(hostOf), 4))
    .setAttribute("skinWeight", new THREE.BufferAttribute(mesh.weights, 4, true));
}

function lit({ look, halfSide }: StockScene): THREE.Scene {
  const sun = Object.assign(new THREE.DirectionalLight(look.sun.color, 4.2), { castShadow: true });
  sun.position.setFromSphericalCoords(2 * halfSide, (90 - look.sun.elevation) * DEGREE, look.sun.azimuth * DEGREE);
  const reach = 1.45 * halfSide;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * halfSide });
  sun.shadow.mapSize.set(2048, 2048);
  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(4000, 4000).rotateX(-Math.PI / 2),
    new THREE.MeshStandardMaterial({ color: look.ground.color }),
  );
  // Drawn last, so that it is not shaded where people stand.
  Object.assign(ground, { receiveShadow: true, renderOrder: 1 });
  return Object.assign(new THREE.Scene(), { background: new THREE.Color(look.sky.color) }).add(
    sun,
    ground,
    new THREE.HemisphereLight("#e4edff", "#a09a90", 1.4),
  );
}

function stage(
  gl: WebGL2RenderingContext,
  given: StockScene,
  count: number,
): (frame: StockFrame) => Uint8Array<ArrayBuffer> {
  const [width, height] = given.resolution;
  const renderer = Object.assign(new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl }), {
    toneMapping: THREE.NeutralToneMapping,
  });
  renderer.shadowMap.enabled = true;
  const camera = Object.assign(new THREE.PerspectiveCamera(50, width / height, 0.5, 3000), { filmGauge: 36 });
  camera.setFocalLength(given.camera.focalLength);
  camera.position.fromArray(given.camera.position);
  camera.lookAt(new THREE.Vector3().fromArray(given.camera.target));
  const map = new THREE.DataTexture(given.atlas, ATLAS.cell * ATLAS.columns, ATLAS.cell * ATLAS.rows);
  Object.assign(map, {
    generateMipmaps: true,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapNearestFilter,
    needsUpdate: true,
  });
  const [near, far] = [{ map, alphaTest: 0.5 }, {}].map(
    (extra) => new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.85, ...extra }),
  );
  const sharedBy = memo(({ anatomy, levels, walk }: StockPerson) => ({
    clip: clipOf(walk),
    geometries: levels.map((mesh, i) => geometryOf(mesh, given.textures, STOCK_LEVELS[i] < FIRST_PLAIN_LEVEL)),
    inverses: bonesOf(anatomy).map((_, joint) =>
      new THREE.Matrix4()
        .makeRotationFromQuaternion(new THREE.Quaternion().fromArray(anatomy.bindRotations, joint * 4))
        .setPosition(new THREE.Vector3().fromArray(anatomy.bindPositions, joint * 3))
        .invert(),
    ),
  }));
  const scene = lit(given);
  const agents = Array.from({ length: count }, (_, agent) => {
    const person = given.people[agent % given.people.length];
    const { clip, geometries, inverses } = sharedBy(person);
    const [bones, lod] = [bonesOf(person.anatomy), new THREE.LOD()];
    const skeleton = new THREE.Skeleton(bones, inverses);
    STOCK_LEVELS.forEach((level, i) => {
      const mesh = Object.assign(new THREE.SkinnedMesh(geometries[i], level < FIRST_PLAIN_LEVEL ? near : far), {
        castShadow: true,
        receiveShadow: true,
      });
      mesh.bind(skeleton, new THREE.Matrix4());
      mesh.boundingSphere = new THREE.Sphere(
        new THREE.Vector3(0, person.anatomy.height / 2, 0),
        0.6 * person.anatomy.height,
      );
      // Each level takes over where its error is one pixel, as ours do.
      lod.addLevel(mesh, (LEVEL_ERRORS_METRES[level] * width * given.camera.focalLength) / 36);
    });
    scene.add(lod.add(bones[0]));
    const mixer = new THREE.AnimationMixer(lod);
    mixer.clipAction(clip).play();
    return { lod, mixer, start: ((agent * 0.618) % 1) * clip.duration };
  });
  const targets = memo(
    (multisample: boolean) =>
      new THREE.WebGLRenderTarget(width * (multisample ? 1 : 2), height * (multisample ? 1 : 2), {
        samples: multisample ? 4 : 0,
      }),
  );
  const [output, finished] = [new OutputPass(), new THREE.WebGLRenderTarget(width, height, { depthBuffer: false })];
  return ({ seconds, places, multisample }) => {
    agents.forEach(({ lod, mixer, start }, agent) => {
      lod.position.set(places[agent * 3], 0, places[agent * 3 + 1]);
      lod.rotation.y = places[agent * 3 + 2];
      mixer.setTime(start + seconds);
    });
    renderer.setRenderTarget(targets(multisample));
    renderer.render(scene, camera);
    output.render(renderer, finished, targets(multisample), 0, false);
    const [rgba, rgb] = [new Uint8Array(width * height * 4), new Uint8Array(width * height * 3)];
    renderer.readRenderTargetPixels(finished, 0, 0, width, height, rgba);
    for (let row = height - 1, to = 0; row >= 0; row--)
      for (let from = row * width * 4; from < (row + 1) * width * 4; from += 4) {
        rgb[to++] = rgba[from];
        rgb[to++] = rgba[from + 1];
        rgb[to++] = rgba[from + 2];
      }
    return rgb;
  };
}

const context = openContext();
const staged = memo(async (count: number) =>
  stage(context?.gl as WebGL2RenderingContext, await fetchPacked<StockScene>("scene"), count),
);

const api: PageApi = {
  start: () => context?.renderer,
  async draw(number) {
    const frame = await fetchPacked<StockFrame>(`request/${number}`);
    await postPixels(number, (await staged(frame.places.length / 3))(frame));
  },
};
Object.assign(globalThis, { crowdfarm: api });
