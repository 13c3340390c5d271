import { Document, type Material, type Node, NodeIO, type Skin, VertexLayout } from "@gltf-transform/core";
import { Matrix4, Quaternion, Vector3 } from "three";
import type { Anatomy } from "../rig/anatomy.ts";
import { hostOf, SKIN_JOINTS, SKIN_PARENTS } from "../rig/twist.ts";
import { accessor, addMesh, meshOfPerson } from "./glb-mesh.ts";
import type { Recording } from "./recording.ts";

type Triple = [number, number, number];
type Turn = [number, number, number, number];

function addSkin(document: Document, joints: readonly Node[], { bindPositions, bindRotations }: Anatomy): Skin {
  const inverses = joints.flatMap((_, skinned) => {
    const joint = hostOf(skinned);
    const bind = new Matrix4().makeRotationFromQuaternion(new Quaternion().fromArray(bindRotations, joint * 4));
    return bind
      .setPosition(new Vector3().fromArray(bindPositions, joint * 3))
      .invert()
      .toArray()
      .with(15, 1);
  });
  const skin = document
    .createSkin()
    .setSkeleton(joints[0])
    .setInverseBindMatrices(accessor(document, "MAT4", Float32Array.from(inverses)));
  for (const joint of joints) skin.addJoint(joint);
  return skin;
}

/** One top node for each agent, over its mesh and joints, and one animation. Without the animation, the first key shows. */
export async function glbOf(
  recordings: readonly Recording[],
  times: readonly number[],
  level: number,
): Promise<Uint8Array> {
  const document = new Document();
  document.getRoot().getAsset().generator = "crowdfarm";
  document.createBuffer();
  const [scene, animation, materials] = [
    document.createScene("crowd"),
    document.createAnimation("crowd"),
    new Map<string, Material>(),
  ];
  document.getRoot().setDefaultScene(scene);
  const input = accessor(
    document,
    "SCALAR",
    Float32Array.from(times, (seconds) => seconds - times[0]),
  );
  const animate = (node: Node, path: "translation" | "rotation", keys: Float32Array): void => {
    const sampler = document
      .createAnimationSampler()
      .setInput(input)
      .setOutput(accessor(document, path === "rotation" ? "VEC4" : "VEC3", keys));
    animation
      .addSampler(sampler)
      .addChannel(document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler));
    if (path === "rotation") node.setRotation([...keys.subarray(0, 4)] as Turn);
    else node.setTranslation([...keys.subarray(0, 3)] as Triple);
  };
  for (const { actor, places, facings, hips, rotations } of recordings) {
    const { id, person } = actor;
    const top = document.createNode(id);
    scene.addChild(top);
    animate(top, "translation", places);
    animate(top, "rotation", facings);
    const prefix = recordings.length > 1 ? `${id.replaceAll(":", "_")}:` : "";
    const joints = SKIN_JOINTS.map((name, joint) =>
      document
        .createNode(prefix + name)
        .setTranslation(
          hostOf(joint) === joint
            ? ([...person.anatomy.offsets.subarray(joint * 3, joint * 3 + 3)] as Triple)
            : [0, 0, 0],
        ),
    );
    joints.forEach((node, joint) => {
      (joints[SKIN_PARENTS[joint]] ?? top).addChild(node);
      animate(node, "rotation", rotations[joint]);
    });
    animate(joints[0], "translation", hips);
    const mesh = await addMesh(document, id, await meshOfPerson(person, level), materials);
    top.addChild(
      document
        .createNode(`${prefix}body`)
        .setMesh(mesh)
        .setSkin(addSkin(document, joints, person.anatomy)),
    );
  }
  return new NodeIO().setVertexLayout(VertexLayout.SEPARATE).writeBinary(document);
}
