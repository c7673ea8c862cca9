// Skin texture for where a beard was: overlapping tiles of the person's own cheeks and forehead.
import { sortBy } from "es-toolkit";
import { type Field, type Grid, createField, gridOver, valueAt } from "../../base/field";
import { blur } from "../../base/filters";
import { boundsOf, pointsOf } from "../../base/geometry";
import { createRandom } from "../../base/random";
import { norm } from "../../base/vectors";
import { classMask } from "../../vision/parsing";
import { logLightness } from "../shared/detail";
import type { PhotoFace } from "../shared/photo-face";

/** Landmarks on the cheeks and the forehead. */
const SOURCES = [50, 101, 118, 117, 123, 205, 36, 280, 330, 347, 346, 352, 425, 266, 151, 108, 337, 69, 299];
/** In the frame's units: a tile's side, the side of the skin that it is cut from, and the coarsest detail that it keeps. */
const SIZE = { tile: 9, source: 14, detail: 2.1 };
/** The quantiles of roughness that are used. Smoother sources are glare, and rougher ones have wrinkles or an edge. */
const ROUGHNESS = { least: 0.15, most: 0.65 };
/** In deviations. What stands out more, such as a mole, would be seen to repeat. */
const MOST_CONTRAST = 3;
/** The most deviation that is kept, in log units. Rougher texture, repeated, looks mottled. */
const ROUGHEST = 0.04;
/** Makes up for the two interpolations on the way to the picture. */
const SHARPEN = 0.9;

function sourcesOf(face: PhotoFace, step: number): Field[] {
  const skin = classMask(face.classes(), "skin");
  const found = pointsOf(face.aligned.mesh, SOURCES)
    .filter(([x, y]) => valueAt(skin, x, y) > 0.8)
    .map((point) => {
      const lightness = logLightness(face.closeUp(gridOver(boundsOf([point], SIZE.source / 2 + SIZE.detail), step)));
      const smooth = blur(lightness, SIZE.detail).data;
      const soft = blur(lightness, step, 1).data;
      const data = lightness.data.map((value, cell) => value - smooth[cell] + SHARPEN * (value - soft[cell]));
      const deviation = norm(data) / Math.sqrt(data.length) + 1e-6;
      const most = MOST_CONTRAST * deviation;
      return {
        ...lightness,
        data: data.map((value) => Math.min(1, ROUGHEST / deviation) * most * Math.tanh(value / most)),
        deviation,
      };
    });
  return sortBy(found, ["deviation"]).slice(ROUGHNESS.least * found.length, Math.ceil(ROUGHNESS.most * found.length));
}

/** Log gains with a mean of 0. */
export function drawPores(face: PhotoFace, grid: Grid): Field {
  const pores = createField(grid, 1);
  const sources = sourcesOf(face, grid.step);
  if (!sources.length) return pores;
  const { uniform } = createRandom("pores");
  const half = Math.round(SIZE.tile / grid.step / 2);
  const border = SIZE.detail / grid.step;
  // The squares of overlapping sine windows add up to 1, so the texture is as strong at the seams.
  const window = Float32Array.from({ length: 2 * half }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / (2 * half)));
  for (let top = -half; top < grid.rows; top += half) {
    for (let left = -half; left < grid.columns; left += half) {
      const { columns, rows, data } = sources[Math.floor(uniform(0, sources.length))];
      const [fromX, fromY] = [columns, rows].map((size) => Math.floor(uniform(border, size - 2 * half - border)));
      for (let y = Math.max(0, -top); y < Math.min(2 * half, grid.rows - top); y++) {
        for (let x = Math.max(0, -left); x < Math.min(2 * half, grid.columns - left); x++)
          pores.data[(top + y) * grid.columns + left + x] +=
            window[x] * window[y] * data[(fromY + y) * columns + fromX + x];
      }
    }
  }
  return pores;
}
