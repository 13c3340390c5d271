// The skeleton in a glTF file: which nodes belong to it, its rest pose, and the roles that VRM gives its joints.
import type { Document, JSONDocument, Node, Skin } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import { InputError } from "../../core/errors.ts";
import { checkTakeSize, type SourceSkeleton } from "./take.ts";
import { flattenTree, skeletonOf, worldMatrices } from "./take-from-keys.ts";

interface VrmExtension {
  readonly specVersion?: unknown;
  readonly humanoid?: { readonly humanBones?: Readonly<Record<string, { readonly node?: number } | null>> };
}

/** VRM 0.x lists its bones, and 1.0 maps them by name. */
interface OldVrmExtension {
  readonly humanoid?: { readonly humanBones?: readonly ({ readonly bone?: string; readonly node?: number } | null)[] };
}

function rolesOf(json: JSONDocument["json"], all: readonly Node[], file: string): [string, Node][] {
  const extension = (json.extensions?.VRMC_vrm_animation ?? json.extensions?.VRMC_vrm) as VrmExtension | undefined;
  const version = String(extension?.specVersion ?? "1.0");
  if (!/^1(\.|$)/.test(version))
    throw new InputError(
      { file },
      `It is VRM ${version}, and only version 1 is read.`,
      "Export it as VRM or VRMA 1.0.",
    );
  const listed = (json.extensions?.VRM as OldVrmExtension | undefined)?.humanoid?.humanBones;
  const bones =
    !extension && Array.isArray(listed)
      ? listed.filter((each) => (each?.node ?? -1) >= 0).map((each) => [String(each.bone), each] as const)
      : Object.entries(extension?.humanoid?.humanBones ?? {});
  return bones.map(([role, bone]) => {
    const node = all[bone?.node ?? -1];
    if (node) return [role, node];
    throw new InputError({ file }, `Its map gives ${role} a node that it does not have.`, "Export it again.");
  });
}

/** The nearest turn by whole right angles. */
function squared(turn: Quaternion): Quaternion {
  const rotation = new Matrix4().makeRotationFromQuaternion(turn);
  const axis = (column: number, barred?: Vector3): Vector3 => {
    const along = new Vector3().setFromMatrixColumn(rotation, column).toArray();
    const sizes = along.map((value, k) => (barred?.getComponent(k) ? -1 : Math.abs(value)));
    const k = sizes.indexOf(Math.max(...sizes));
    return new Vector3().setComponent(k, along[k] < 0 ? -1 : 1);
  };
  const y = axis(1);
  const x = axis(0, y);
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, x.clone().cross(y)));
}

/**
 * Some exporters leave the nodes in whatever pose was on screen. Then the pose that the skin was bound in is the true
 * rest. It is given in the mesh's own space, which differs from the scene's by a scale and by whole right angles.
 */
function bindPose(skin: Skin, nodes: readonly Node[], defaults: readonly Matrix4[]): Map<number, Matrix4> {
  const inverses = skin.getInverseBindMatrices();
  const bound = skin
    .listJoints()
    .slice(0, inverses?.getCount() ?? 0)
    .map((node, i) => ({
      joint: nodes.indexOf(node),
      inverse: new Matrix4().fromArray(inverses?.getElement(i, []) ?? []),
    }))
    .filter(({ joint, inverse }) => joint >= 0 && Math.abs(inverse.determinant()) > 0)
    .sort((a, b) => a.joint - b.joint);
  const spaces = bound.map(({ joint, inverse }) => {
    const [turn, scale] = [new Quaternion(), new Vector3()];
    defaults[joint].clone().multiply(inverse).decompose(new Vector3(), turn, scale);
    return { turn: turn.normalize(), scale };
  });
  if (spaces.every(({ turn }) => !(turn.angleTo(spaces[0].turn) > 0.02))) return new Map();
  const toScene = new Matrix4().compose(new Vector3(), squared(spaces[0].turn), spaces[0].scale);
  return new Map(bound.map(({ joint, inverse }) => [joint, toScene.clone().multiply(inverse.clone().invert())]));
}

/** The skeleton that `moved` belongs to, without the file's props, scenery and other characters. */
export function gltfRig(
  document: Document,
  json: JSONDocument["json"],
  moved: ReadonlySet<Node>,
  file: string,
): { skeleton: SourceSkeleton; nodes: Node[]; rest: Matrix4[] } {
  const all = document.getRoot().listNodes();
  const roles = rolesOf(json, all, file);
  const movedIn = (skin: Skin): number => skin.listJoints().filter((node) => moved.has(node)).length;
  const [skin] = document
    .getRoot()
    .listSkins()
    .sort((a, b) => movedIn(b) - movedIn(a) || b.listJoints().length - a.listJoints().length);
  const members = [...(skin?.listJoints() ?? []), ...moved, ...roles.map(([, node]) => node)];
  const wanted = new Set(members.length > 0 ? members : all);
  for (const node of wanted) if (node.getParentNode()) wanted.add(node.getParentNode() as Node);
  // A tip carries no skin and no keys, but shows where its bone points.
  const belongs = (node: Node): boolean => wanted.has(node) || !(node.getCamera() || (skin && node.getMesh()));
  const { nodes, parents } = flattenTree(
    all.filter((node) => !node.getParentNode() && wanted.has(node)),
    (node) => node.listChildren().filter(belongs),
  );
  checkTakeSize(file, nodes.length, 1, 1);

  const localOf = (joint: number): Matrix4 => new Matrix4().fromArray(nodes[joint].getMatrix());
  const bind = skin && bindPose(skin, nodes, worldMatrices(parents, localOf));
  const rest = worldMatrices(parents, localOf, (joint) => bind?.get(joint));
  const skeleton = skeletonOf(
    nodes.map((node) => node.getName() || `node ${all.indexOf(node)}`),
    parents,
    rest,
  );
  const stated = roles.map(([role, node]) => [role, nodes.indexOf(node)] as const).filter(([, joint]) => joint >= 0);
  return { nodes, rest, skeleton: stated.length > 0 ? { ...skeleton, roles: Object.fromEntries(stated) } : skeleton };
}
