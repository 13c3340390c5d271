import { BufferAttribute, BufferGeometry, Sphere } from "three";
import type { SetMesh } from "../../scene/set-mesh.ts";
import type { Triple } from "../request.ts";

/** A set in the same packed form as people, measured from the camera. */
export function setGeometry({ positions, normals, colours }: SetMesh, camera: Triple): BufferGeometry {
  const surface = new Uint32Array(positions.length);
  for (let at = 0; at < positions.length; at += 3)
    for (let k = 0; k < 3; k++) {
      surface[at] |= (normals[at + k] * 127 + 128) << (8 * k);
      surface[at + 1] |= Math.round(255 * Math.sqrt(Math.min(1, colours[at + k]))) << (8 * k);
    }
  const geometry = new BufferGeometry();
  geometry.setAttribute(
    "position",
    new BufferAttribute(new Uint32Array(positions.map((value, i) => value - camera[i % 3]).buffer), 3),
  );
  geometry.setAttribute("surface", new BufferAttribute(surface, 3));
  geometry.boundingSphere = new Sphere();
  return geometry;
}
