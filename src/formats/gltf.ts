import { dirname, resolve } from "node:path";
import { type Document, type JSONDocument, Logger, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptDecoder } from "meshoptimizer";
import { InputError, messageOf } from "../core/errors.ts";
import { once } from "../core/memo.ts";
import { readInput } from "../core/storage/files.ts";
import { decodeText } from "../core/text.ts";

const GLB_HEADER_BYTES = 12;

const dracoDecoder = once(() => draco.createDecoderModule());

const isGlb = (bytes: Uint8Array): boolean => Buffer.from(bytes.subarray(0, 4)).toString("latin1") === "glTF";

function unreadable(file: string, error: unknown): InputError {
  return error instanceof InputError
    ? error
    : new InputError(
        { file },
        `It cannot be read as glTF: ${messageOf(error).replace(/\.$/, "")}.`,
        "Export it again as glTF 2.0.",
      );
}

/** The file's bytes. A `.gltf` gets the files beside it folded in, so that one hash and one snapshot cover them all. */
export async function selfContainedGltf(bytes: Uint8Array, file: string): Promise<Uint8Array> {
  if (isGlb(bytes)) return bytes;
  try {
    const json = JSON.parse(decodeText(bytes));
    for (const resource of [...(json.buffers ?? []), ...(json.images ?? [])]) {
      if (typeof resource.uri !== "string" || resource.uri.startsWith("data:")) continue;
      if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(resource.uri))
        throw new InputError(
          { file },
          `It refers to ${resource.uri}, and no address is fetched.`,
          "Put that file beside it, or export a GLB.",
        );
      const content = await readInput(resolve(dirname(file), decodeURIComponent(resource.uri).replaceAll("\\", "/")), {
        file,
      });
      resource.uri = `data:${resource.mimeType ?? "application/octet-stream"};base64,${content.toString("base64")}`;
    }
    return Buffer.from(JSON.stringify(json));
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** Parses a GLB, or a `.gltf` that `selfContainedGltf` has been through. Nothing else is opened. */
export async function readGltf(
  bytes: Uint8Array,
  file: string,
): Promise<{ document: Document; json: JSONDocument["json"] }> {
  await MeshoptDecoder.ready;
  const io = new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  try {
    const promised =
      isGlb(bytes) &&
      (bytes.length < GLB_HEADER_BYTES
        ? GLB_HEADER_BYTES
        : Buffer.from(bytes.buffer, bytes.byteOffset).readUInt32LE(8));
    if (promised && promised > bytes.length)
      throw new InputError(
        { file },
        `The file is cut off: it promises ${promised} bytes and holds ${bytes.length}.`,
        "Copy or export it again.",
      );
    const parsed: JSONDocument = promised
      ? await io.binaryToJSON(new Uint8Array(bytes))
      : { json: JSON.parse(decodeText(bytes)), resources: {} };
    for (const resource of [...(parsed.json.buffers ?? []), ...(parsed.json.images ?? [])])
      if (resource.uri?.startsWith("data:")) {
        const name = `resource ${Object.keys(parsed.resources).length}`;
        parsed.resources[name] = new Uint8Array(
          Buffer.from(resource.uri.slice(resource.uri.indexOf(",") + 1), "base64"),
        );
        resource.uri = name;
      }
    // VRM's extensions are read from the JSON, so a file may require them.
    parsed.json.extensionsRequired = parsed.json.extensionsRequired?.filter((name) => !name.startsWith("VRM"));
    if (parsed.json.extensionsUsed?.includes("KHR_draco_mesh_compression"))
      io.registerDependencies({ "draco3d.decoder": await dracoDecoder() });
    return { document: await io.readJSON(parsed), json: parsed.json };
  } catch (error) {
    throw unreadable(file, error);
  }
}
