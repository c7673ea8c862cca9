// The hair's share of each pixel, at any resolution, and what a dye needs to know of it.
import { type Field, type Grid, createField, eachCell, gridOver, luma, resample, scalarField } from "../../base/field";
import { blur, guidedWeights, weightedBlur } from "../../base/filters";
import { type Point, boundsOf, centreOf, scaleOf } from "../../base/geometry";
import { EYES, outlineOf } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { AlignedFace } from "../../vision/aligned-face";
import { PEDESTAL } from "../layers";
import { HAIR } from "./layer";
import { HEAD_GRID, type Head } from "../shared/head";
import { ellipse } from "../shared/regions";
import { lineIntegralNoise, strandDirections } from "../shared/strands";
import { hairRegion } from "./region";

export interface HairMatte {
  /** A `HAIR` layer. */
  field: Field;
  /** The mean colour of the hair near each place. The arrays below lie on its coarse grid. */
  local: Field;
  amount: Float32Array;
  /** 1 at the hairline, where skin shows through. */
  thin: Float32Array;
  /** 1 where the background does. */
  outline: Float32Array;
  /** How much of the hair's light the jaw, the neck and a dark background take. */
  hidden: Float32Array;
  /** How far single strands differ from their neighbours, in log lightness. */
  roughness: Float32Array;
}

const onHead = (data: Float32Array): Field => createField(HEAD_GRID, 1, data);
const spread = (data: Float32Array, sigma: number): Float32Array => blur(onHead(data), sigma).data;
const onGrid = (data: Float32Array, grid: Grid): Float32Array => resample(onHead(data), grid).data;

/** Where on `HEAD_GRID` there is surely hair, surely none, and where there may be some. */
function trimap(mesh: Mesh, head: Head, hair: Float32Array, skin: Float32Array) {
  const eyeY = centreOf(mesh, EYES.flatMap(outlineOf))[1];
  const eyes = EYES.map((eye) => ellipse(centreOf(mesh, outlineOf(eye)), 24, 15));
  const above = scalarField(HEAD_GRID, (_x, y) => smoothstep(eyeY + 25, eyeY - 5, y)).data;
  const [near, wide] = [spread(hair, 2.5), spread(hair, 6)];
  // A hairline thins out over the skin far more slowly than an outline does over the background.
  const thin = spread(skin, 5).map((value, cell) => smoothstep(0.01, 0.15, value) * above[cell]);
  // Below the eyes the face has a firm edge, whose shadow is not hair.
  const cheeks = spread(
    hair.map((value, cell) => Number(head.faceDepth[cell] < Infinity) * (1 - above[cell]) * (1 - value)),
    1.5,
  );
  return {
    thin,
    outline: wide.map((value) => smoothstep(0.97, 0.7, value)),
    hidden: spread(
      skin.map(
        (value, cell) =>
          value * (1 - above[cell]) + 0.45 * (1 - hair[cell]) * smoothstep(0.2, 0.08, luma(head.rgb.data, 3 * cell)),
      ),
      11,
    ),
    solid: near.map((value, cell) => smoothstep(0.75, 0.98, value) * (1 - 0.95 * thin[cell])),
    clear: near.map((value, cell) => smoothstep(0.2, 0.02, mix(value, 2 * wide[cell], thin[cell]))),
    possible: scalarField(HEAD_GRID, (x, y, cell) => {
      const share = smoothstep(0.02, 0.2, wide[cell]) * smoothstep(0.8, 0.3, cheeks[cell]);
      return share && share * (1 - Math.max(eyes[0].share(x, y), eyes[1].share(x, y)));
    }).data,
  };
}

/** From the strands that are darker than their neighbours: the lighter ones are mostly highlights. */
function roughnessOf(lightness: Field, solid: Float32Array, grid: Grid): Float32Array {
  const smooth = weightedBlur(lightness, solid, 2.5).data;
  const darker = createField(
    lightness,
    1,
    lightness.data.map((value, cell) => Math.min(0, value - smooth[cell]) ** 2),
  );
  return resample(weightedBlur(darker, solid, 7), grid).data.map((value) => Math.sqrt(2 * Math.max(0, value)));
}

/** Undefined for a head with no hair to speak of. `beard` is how surely the face has one, which keeps its colour. */
export function findHair(aligned: AlignedFace, head: Head, reach: Field, beard: number): HairMatte | undefined {
  const { hair, skin } = hairRegion(aligned, head, beard);
  const found: Point[] = [];
  eachCell(HEAD_GRID, (x, y, cell) => hair[cell] * reach.data[cell] > 0.3 && found.push([x, y]));
  if (found.length < 50) return undefined;

  const zones = trimap(aligned.mesh, head, hair, skin);
  const bounds = boundsOf(found, 16);
  const [grid, coarse] = [gridOver(bounds, 1), gridOver(bounds, 4)];
  const rgb = resample(aligned.rgb, grid);
  const solid = onGrid(zones.solid, grid);
  const possible = onGrid(
    zones.possible.map((value, cell) => value * reach.data[cell]),
    grid,
  );
  // Between what is surely hair and what surely is not, a pixel's colour tells how much of each it holds.
  const certainty = onGrid(
    zones.solid.map((value, cell) => 0.03 + value + zones.clear[cell]),
    grid,
  );
  const weights = guidedWeights(rgb, onGrid(hair, grid), 8, 3e-4, certainty).data;

  const amount = hair.map((value) => value ** 4);
  const colours = weightedBlur(
    head.rgb,
    zones.solid.map((value, cell) => value + 0.05 * amount[cell]),
    5,
  );
  const local = resample(colours, grid).data;
  const lightness = scalarField(grid, (_x, _y, cell) => Math.log(luma(rgb.data, 3 * cell) + PEDESTAL));
  const strands = lineIntegralNoise(strandDirections(lightness), 9, possible).data;
  // On a small face, strands are finer than the pixels.
  const visible = Math.min(1, scaleOf(aligned.toPhoto));
  const field = createField(grid, HAIR.channels);
  possible.forEach((share, cell) => {
    const at = cell * HAIR.channels;
    // Exact zeros let the painters skip all that is not hair.
    for (let k = 0; k < 4; k++)
      field.data[at + HAIR.matte + k] = share * mix(weights[4 * cell + k], Number(k === 3), solid[cell]);
    for (let c = 0; c < 3; c++) field.data[at + HAIR.local + c] = local[3 * cell + c];
    field.data[at + HAIR.strands] = visible * strands[cell];
  });
  return {
    field,
    local: resample(colours, coarse),
    amount: onGrid(amount, coarse),
    thin: onGrid(spread(zones.thin, 7), coarse),
    outline: onGrid(zones.outline, coarse),
    hidden: onGrid(zones.hidden, coarse),
    roughness: roughnessOf(lightness, solid, coarse),
  };
}
