import sharp from "sharp";

const ray = (i) => `<path d="M-11 -66L0 -99L11 -66z" transform="rotate(${30 * i})"/>`;

/** A smiling sun, white on black: a density image for a crowd to stand in. */
export const logoPng = () =>
  sharp(
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400" viewBox="-100 -100 200 200">
      <rect x="-100" y="-100" width="200" height="200"/>
      <g fill="#fff"><circle r="58"/>${Array.from({ length: 12 }, (_, i) => ray(i)).join("")}</g>
      <ellipse cx="-21" cy="-22" rx="9" ry="16"/><ellipse cx="21" cy="-22" rx="9" ry="16"/>
      <path d="M-38 8H38A38 36 0 0 1 -38 8"/>
    </svg>`),
  )
    .png()
    .toBuffer();
