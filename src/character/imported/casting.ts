// What a job knows of users' own assets.
import type { Asset } from "../../core/storage/assets.ts";
import type { JointName } from "../../rig/humanoid.ts";
import type { VehicleSize } from "../casting/physique.ts";
import type { SocketName } from "../kit/modelling/sockets.ts";

/** A model's file, and all else that its baking reads. */
export interface ModelFile {
  readonly asset: Asset;
  /** The pictures of a library entry that lists them beside its model, and not among the asset's parts. */
  readonly pictures: readonly { readonly named: string; readonly asset: Asset }[];
  readonly joints?: Partial<Record<JointName, string>>;
  readonly hide?: readonly string[];
  /** For a garment, head or prop. */
  readonly part?: PartOptions;
  /** For a vehicle. */
  readonly vehicle?: VehicleOptions;
}

export interface VehicleOptions {
  /** The axis along which it faces. */
  readonly front?: "+x" | "-x" | "+z" | "-z";
  /** Metres, in place of what the file's units give. */
  readonly length?: number;
  /** The materials that take each agent's colour. */
  readonly dye: readonly string[];
}

export interface PartOptions {
  readonly zone: string;
  /** With one, it is a prop that was modelled about the origin. Otherwise it was modelled on the mannequin. */
  readonly socket?: SocketName;
  /** The materials that take the wearer's colour. */
  readonly dye: readonly string[];
  readonly covers?: boolean;
}

export interface CastModel {
  /** For a built-in vehicle, the name of its kind. */
  readonly hash: string;
  /** Metres, to the centimetre. It is all that an archive reads of a model. */
  readonly height: number;
  /** Of a vehicle, an archive reads this too. */
  readonly vehicle?: VehicleSize;
}

export interface ImportedAssets {
  /** By hash. */
  readonly own: Readonly<Record<string, ModelFile>>;
  /** By the name of the character. */
  readonly models: Readonly<Record<string, CastModel>>;
  /** By the name that the shot gives the part. */
  readonly ownParts: Readonly<Record<string, { readonly hash: string; readonly zone: string }>>;
}

/**
 * A part is known by its hash and then its reach from each joint, in centimetres, as in `HASH-13x190`. So a person's
 * features alone give their bounds, whichever shot or library the part came from.
 */
export function partKey(hash: string, reaches: Float64Array): string {
  const stated = [...reaches].flatMap((metres, joint) => (metres > 0 ? [`${joint}x${Math.ceil(metres * 100)}`] : []));
  return [hash, ...stated].join("-");
}

export function reachesInKey(key: string): [joint: number, metres: number][] {
  return [...key.matchAll(/-(\d+)x(\d+)/g)].map(([, joint, centimetres]) => [Number(joint), Number(centimetres) / 100]);
}
