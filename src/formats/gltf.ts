import { type Document, GLB_BUFFER, type JSONDocument, Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { InputError } from "../core/errors.ts";
import { once } from "../core/memo.ts";
import { resourcesOf, unreadable, unwrap } from "./gltf/container.ts";
import { checkDraco, DRACO } from "./gltf/draco.ts";
import { expandInstances } from "./gltf/instances.ts";
import { checkMeshes, checkStructure } from "./gltf/structure.ts";

const dracoDecoder = once(() => draco.createDecoderModule());

/** Parses a file that `selfContainedGltf` has been through. Nothing else is opened. */
export async function readGltf(
  bytes: Uint8Array,
  file: string,
): Promise<{ document: Document; json: JSONDocument["json"] }> {
  const refuse = (problem: string, remedy = "Export it again as glTF 2.0."): InputError =>
    new InputError({ file }, problem, remedy);
  await MeshoptDecoder.ready;
  const io = new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  try {
    const { json: given, glb } = unwrap(bytes, file);
    checkStructure(given, refuse);
    const json = given as JSONDocument["json"];
    const resources: JSONDocument["resources"] = glb ? { [GLB_BUFFER]: new Uint8Array(glb.data) } : {};
    for (const [index, resource] of resourcesOf(json).entries()) {
      const { uri } = resource;
      if (!uri.startsWith("data:"))
        throw refuse(`It refers to ${uri}, which it does not hold.`, "Export a GLB that does.");
      resource.uri = `resource ${index}`;
      resources[resource.uri] = new Uint8Array(Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64"));
    }
    // VRM's extensions are read from the JSON, so a file may require them.
    json.extensionsRequired = json.extensionsRequired?.filter((name) => !name.startsWith("VRM"));
    if (json.extensionsUsed?.includes(DRACO)) {
      checkDraco({ json, resources }, refuse);
      io.registerDependencies({ "draco3d.decoder": await dracoDecoder() });
    }
    const document = await io.readJSON({ json, resources });
    checkMeshes(document, refuse);
    expandInstances(document, refuse);
    return { document, json };
  } catch (error) {
    throw unreadable(file, error);
  }
}
