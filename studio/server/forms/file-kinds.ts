export const ENDINGS = {
  picture: ["png", "jpg", "jpeg", "webp", "svg"],
  panorama: ["hdr", "exr"],
} as const;
export type FileKind = keyof typeof ENDINGS;
