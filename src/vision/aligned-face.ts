import type { Field } from "../base/field";
import type { Rect, Similarity } from "../base/geometry";
import type { Mesh } from "../base/mesh";

/** All that an edit may touch: the aligned frame, and room around it for hair and hats. */
export const SURROUND: Rect = { x: -128, y: -88, width: 512, height: 512 };
/** What the compositor knows of one face in a photo. Meshes and fields are in the aligned frame. */
export interface AlignedFace {
  toPhoto: Similarity;
  /** The whole photo, in its own pixels. */
  bounds: Rect;
  mesh: Mesh;
  neighbours: Mesh[];
  /** The photo's colours over the surround. */
  rgb: Field;
  /** How surely each place shows a person, anyone. */
  person: Field;
  /** The parser's logits over the surround, for everyone in it. */
  logits: Field;
  /** The deviation of the photo's noise, in 0..1. */
  grain: number;
}
