// Cameras mark Adobe RGB in Exif alone, which only Safari reads. Such a file is given a profile.
import { type Bytes, concat, integer, text } from "./bytes";

/** XYZ under D50, as ICC profiles state colours. */
const COLOURS = {
  wtpt: [0.9642, 1, 0.82491],
  rXYZ: [0.60974, 0.31111, 0.01947],
  gXYZ: [0.20528, 0.62567, 0.06087],
  bXYZ: [0.14919, 0.06322, 0.74457],
};
/** 2.2, in 256ths. */
const GAMMA = 563;
const [HEADER_BYTES, ENTRY_BYTES] = [128, 12];

const uint32 = (value: number): Bytes => integer(value, 4, "big");
const xyz = (colour: number[]): Bytes => concat(...colour.map((value) => uint32(Math.round(value * 65_536))));
const typed = (type: string, ...content: Bytes[]): Bytes => concat(text(type), uint32(0), ...content);

/** A version 2 display profile. */
export function adobeRgbProfile(): Bytes {
  const curve = typed("curv", uint32(1), uint32(GAMMA << 16));
  const tags = [
    ...Object.entries(COLOURS).map(([name, colour]) => ({ name, content: typed("XYZ ", xyz(colour)) })),
    ...["rTRC", "gTRC", "bTRC"].map((name) => ({ name, content: curve })),
  ];
  let size = HEADER_BYTES + 4 + ENTRY_BYTES * tags.length;
  const entries = tags.map(({ name, content }) => {
    const entry = concat(text(name), uint32(size), uint32(content.length));
    size += content.length;
    return entry;
  });
  const header = new Uint8Array(HEADER_BYTES);
  header.set(uint32(size));
  header.set(text("\x02\x10\0\0mntrRGB XYZ "), 8);
  header.set(text("acsp"), 36);
  header.set(xyz(COLOURS.wtpt), 68);
  return concat(header, uint32(tags.length), ...entries, ...tags.map(({ content }) => content));
}
