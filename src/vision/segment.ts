// The two segmenting networks, each run on a square of a photo.
import { type Field, createField, gridOver } from "../base/field";
import { type Rect, type Similarity, compose, scaling } from "../base/geometry";
import type { Pyramid } from "../image/pyramid";
import { SURROUND } from "./aligned-face";
import { type AnalysisNetworks, run } from "./networks";

const PERSON_INPUT = 256;
const PARSER_INPUT = 384;

/** `square` is in the units that `toPhoto` takes to the photo's pixels. */
export const sampleSquare = (
  photo: Pyramid,
  toPhoto: Similarity,
  { x, y, width }: Rect,
  size: number,
  edges: "reflect" | "blank",
): Float32Array<ArrayBuffer> => photo.sample(compose(scaling(width / size, x, y), toPhoto), size, edges);

/** How surely each place of a square shows a person, anyone. */
export function segmentPerson({ person }: AnalysisNetworks, photo: Pyramid, toPhoto: Similarity, square: Rect): Field {
  const [mask] = run(person, sampleSquare(photo, toPhoto, square, PERSON_INPUT, "reflect"), ["activation_10:0"]);
  return createField(gridOver(square, square.width / PERSON_INPUT), 1, mask);
}

/** The parser's logits over a face's surround. */
export async function parseSurround({ parser }: AnalysisNetworks, photo: Pyramid, toPhoto: Similarity): Promise<Field> {
  // Blank past the photo's edges, where a reflection would be more hair.
  const input = sampleSquare(photo, toPhoto, SURROUND, PARSER_INPUT, "blank").map((value) => 2 * value - 1);
  const { width, channels, data } = await parser.run(input, PARSER_INPUT, PARSER_INPUT);
  return createField(gridOver(SURROUND, SURROUND.width / width), channels, data);
}
