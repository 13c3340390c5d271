import {
  BufferAttribute,
  BufferGeometry,
  ClampToEdgeWrapping,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  Matrix3,
  Matrix4,
  MirroredRepeatWrapping,
  NearestFilter,
  RepeatWrapping,
  Sphere,
  SRGBColorSpace,
  Vector3,
  Vector4,
  type Wrapping,
} from "three";
import {
  type Scenery,
  type SetMaterial,
  type SetSurface,
  TEXTURE_SLOTS,
  type TextureSlot,
} from "../../scene/scenery/types.ts";
import type { Instant, SetPiece, Triple } from "../request.ts";
import { fetchPacked } from "./assets.ts";
import { SET_MATERIAL_UNIFORMS, slotUniformsOf } from "./shaders/set.ts";
import type { Uniforms } from "./shaders/uniform-block.ts";

const WRAPPINGS: Record<number, Wrapping> = { 33071: ClampToEdgeWrapping, 33648: MirroredRepeatWrapping };

/** One surface of a set file, ready to draw. */
export interface SetPrimitive {
  readonly geometry: BufferGeometry;
  readonly material: SetMaterial;
  readonly uniforms: readonly Uniforms[];
  readonly mover?: number;
  readonly centre: readonly number[];
}

/** A primitive as one frame uses it. `file` is an index into `FrameSetup.set`. */
export interface PlacedPrimitive extends SetPrimitive, SetPiece {
  readonly file: number;
}

function geometryOf({ positions, normals, uvs, colours, indices }: SetSurface): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("vertexNormal", new BufferAttribute(normals, 3))
    .setAttribute("vertexUvs", new BufferAttribute(uvs, 4))
    .setAttribute("vertexColour", new BufferAttribute(colours, 4))
    .setIndex(new BufferAttribute(indices, 1));
  return Object.assign(geometry, { boundingSphere: new Sphere() });
}

function buildPrimitives({ surfaces, pictures, centre }: Scenery, textures: Map<string, DataTexture>): SetPrimitive[] {
  const slotUniforms = ({ textures: slots }: SetMaterial, slot: TextureSlot): Uniforms[] => {
    if (!slots[slot]) return [];
    const { picture, wrap, nearest, transform } = slots[slot];
    const { bytes, width, height } = pictures[picture];
    const colour = slot === "base" || slot === "emission";
    const key = [picture, wrap, nearest, colour].join();
    if (!textures.has(key))
      textures.set(
        key,
        Object.assign(new DataTexture(bytes, width, height), colour && { colorSpace: SRGBColorSpace }, {
          wrapS: WRAPPINGS[wrap[0]] ?? RepeatWrapping,
          wrapT: WRAPPINGS[wrap[1]] ?? RepeatWrapping,
          magFilter: nearest ? NearestFilter : LinearFilter,
          minFilter: LinearMipmapLinearFilter,
          generateMipmaps: true,
          needsUpdate: true,
        }),
      );
    return slotUniformsOf(slot).of(textures.get(key) as DataTexture, new Matrix3().fromArray(transform));
  };
  return surfaces.map((surface) => {
    const { material, mover } = surface;
    const uniforms = [
      ...TEXTURE_SLOTS.flatMap((slot) => slotUniforms(material, slot)),
      SET_MATERIAL_UNIFORMS.of({
        baseFactor: new Vector4(...material.colour),
        glowFactor: new Vector3(...material.emission),
        factors: new Vector4(material.roughness, material.metal, material.normalScale, material.occlusionStrength),
        cutoff: material.cutoff,
      }),
    ];
    return { geometry: geometryOf(surface), material, uniforms, mover, centre };
  });
}

/** The matrix from a primitive's own space to one measured from `origin`. A static primitive needs no instant. */
export function modelMatrixOf({ mover, centre, file }: PlacedPrimitive, origin: Triple, instant?: Instant): Matrix4 {
  const world =
    mover === undefined || !instant
      ? new Matrix4().makeTranslation(new Vector3(...centre))
      : new Matrix4().fromArray(instant.movers[file][mover]);
  return world.premultiply(new Matrix4().makeTranslation(new Vector3(...origin).negate()));
}

/** Holds the primitives of the set files that the last request named. */
export class SetPrimitives {
  private readonly files = new Map<string, { primitives: SetPrimitive[]; textures: Map<string, DataTexture> }>();
  placed: readonly PlacedPrimitive[] = [];

  async load(set: readonly SetPiece[]): Promise<void> {
    for (const [hash, { primitives, textures }] of this.files) {
      if (set.some((piece) => piece.hash === hash)) continue;
      for (const each of [...primitives.map(({ geometry }) => geometry), ...textures.values()]) each.dispose();
      this.files.delete(hash);
    }
    for (const { hash } of set) {
      if (this.files.has(hash)) continue;
      const textures = new Map<string, DataTexture>();
      this.files.set(hash, {
        primitives: buildPrimitives(await fetchPacked<Scenery>(`set/${hash}`), textures),
        textures,
      });
    }
    this.placed = set.flatMap(
      (piece, file) =>
        this.files.get(piece.hash)?.primitives.map((primitive) => ({ ...primitive, ...piece, file })) ?? [],
    );
  }
}
