const ARRAYS = { Uint8Array, Int8Array, Int16Array, Uint16Array, Uint32Array, Float32Array, Float64Array };
type ArrayName = keyof typeof ARRAYS;

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** Turns plain data that holds typed arrays into bytes, for caches and for the page. Not a format that users keep. */
export function pack(data: unknown): Uint8Array<ArrayBuffer> {
  const blocks: [number, Uint8Array][] = [];
  let size = 0;
  const json = JSON.stringify(data, function (this: Record<string, unknown>, key, value) {
    const array = this[key];
    if (!ArrayBuffer.isView(array)) return value;
    const type = (Object.keys(ARRAYS) as ArrayName[]).find((name) => array instanceof ARRAYS[name]);
    const at = size;
    blocks.push([at, new Uint8Array(array.buffer, array.byteOffset, array.byteLength)]);
    size += aligned(array.byteLength);
    return { $array: type, at, bytes: array.byteLength };
  });
  const head = new TextEncoder().encode(json);
  const start = aligned(4 + head.length);
  const bytes = new Uint8Array(start + size);
  new DataView(bytes.buffer).setUint32(0, head.length, true);
  bytes.set(head, 4);
  for (const [at, block] of blocks) bytes.set(block, start + at);
  return bytes;
}

/** The arrays in the result are views of `packed` where its alignment allows. */
export function unpack<T>(packed: Uint8Array): T {
  const bytes = packed.byteOffset % 8 === 0 ? packed : new Uint8Array(packed);
  const headLength = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const start = bytes.byteOffset + aligned(4 + headLength);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + headLength)), (_, value) => {
    if (!value?.$array) return value;
    const Type = ARRAYS[value.$array as ArrayName];
    return new Type(bytes.buffer as ArrayBuffer, start + value.at, value.bytes / Type.BYTES_PER_ELEMENT);
  });
}
