import { type Field, type Grid, resample } from "../../base/field";
import { type FaceClass, classMask } from "../../vision/parsing";
import type { PhotoFace } from "./photo-face";

/** How surely each cell of `grid` is of any of these classes. */
export const maskOn = (grid: Grid, { classes }: PhotoFace, ...names: FaceClass[]): Field =>
  resample(classMask(classes(), ...names), grid);
