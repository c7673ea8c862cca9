// What the photo tells of a mouth: where its teeth are, and their colour.
import { maxBy } from "es-toolkit";
import { type Field, gridOver, luma, scalarField, valueAt } from "../../../base/field";
import { blur } from "../../../base/filters";
import { type Point, boundsOf, pointOf, pointsOf } from "../../../base/geometry";
import { INNER_LIPS, OUTER_LIPS, outlineOf } from "../../../base/landmarks";
import { mean, mix, range, smoothstep } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import { both } from "../../dials";
import { PEDESTAL } from "../../layers";
import { onCheeks } from "../../shared/cheeks";
import { edgesOf } from "../../shared/edges";
import { type HeadAxes, headAxes } from "../../shared/head-axes";
import type { PhotoFace } from "../../shared/photo-face";
import { meanUnder, predictColour } from "../colours";
import { moveLandmarks } from "../landmarks";
import { gapOf } from "../openings";
import type { MouthColours } from "./teeth";

const UPPER_LIP = INNER_LIPS.upper[5];
/** In this smile, the upper lip's edge is `SHOWN_HEIGHT` above the front teeth's, and `LIP_DEPTH` before it (mm). */
const USUAL_SMILE = { ...both("mouthSmile", 0.9), ...both("mouthUpperUp", 0.35) };
const SHOWN_HEIGHT = 7.9;
const LIP_DEPTH = 2.5;
/** Teeth from the eyes' whites and the skin: a regression on 700 portraits, with the skin's weights cut so that dark skin does not dim them. */
const TEETH_COLOUR = { lightness: [0.27, 0.02, 0], red: [0.35, 0, 0.025], blue: [0.4, 0.05, -0.035] };
/** The gap between the lips at which the photo begins to show its teeth, and at which it shows enough to keep. */
const SHOWN_GAP = [2.5, 5];

export interface Mouth {
  axes: HeadAxes;
  /** The middle of the upper front teeth's biting edge. */
  origin: Point;
  colours: MouthColours;
  /** From 0 to 1: whether the photo shows teeth that can be kept. */
  ownTeeth: number;
}

/** The place near `guess` with a dark line between the front teeth, and a step to darker below their edge. */
function locateTeeth(rgb: Field, guess: Point): Point {
  const { data } = blur(rgb, rgb.step, 1);
  // Teeth differ most from lips and tongue in green.
  const green = scalarField(rgb, (_x, _y, cell) => Math.log(data[3 * cell + 1] + PEDESTAL));
  const best = (around: number, reach: number, score: (value: number) => number): number =>
    maxBy(
      range(33).map((i) => around + reach * (i / 16 - 1)),
      (value) => score(value) * (1 - 0.4 * ((value - around) / reach) ** 2),
    ) ?? around;
  const y = best(guess[1], 4, (y) =>
    mean(
      [-6, -4, -2, 2, 4, 6].map(
        (dx) => valueAt(green, guess[0] + dx, y - 0.9) - valueAt(green, guess[0] + dx, y + 0.4),
      ),
    ),
  );
  const x = best(guess[0], 3.5, (x) =>
    mean(
      [1, 2, 3].map(
        (up) => valueAt(green, x - 1.2, y - up) + valueAt(green, x + 1.2, y - up) - 2 * valueAt(green, x, y - up),
      ),
    ),
  );
  return [x, y];
}

/** `white` is the colour of the eyes' whites. */
export function measureMouth(face: PhotoFace, mesh: Mesh, white: number[]): Mouth {
  const { model, skin, start, aligned } = face;
  const axes = headAxes(mesh);
  const [x, y] = pointOf(moveLandmarks(model, skin.template, mesh, start, USUAL_SMILE), UPPER_LIP);
  const guess: Point = [x + axes.scale * LIP_DEPTH * axes.back[0], y + axes.scale * SHOWN_HEIGHT];

  const rgb = face.closeUp(gridOver(boundsOf(pointsOf(mesh, outlineOf(OUTER_LIPS)), 3), 1 / 3));
  const [inner, outer] = [edgesOf(mesh, INNER_LIPS), edgesOf(mesh, OUTER_LIPS)];
  const lips = meanUnder(rgb, (x, y) => Number(outer.depth(x, y) > 1 && inner.depth(x, y) < -1));
  const cheeks = onCheeks(aligned.rgb, mesh);
  const usual = predictColour(TEETH_COLOUR, [white, cheeks]);
  const brightest = meanUnder(rgb, (x, y, at) => Number(inner.depth(x, y) > 0.5) * rgb.data[at + 1] ** 6);
  const ownTeeth =
    smoothstep(SHOWN_GAP[0], SHOWN_GAP[1], gapOf(mesh, INNER_LIPS)) *
    smoothstep(0.45, 0.65, luma(brightest) / luma(usual));
  const teeth = usual.map((value, c) => Math.min(face.scene().white * 0.95, mix(value, 1.04 * brightest[c], ownTeeth)));
  const { saturation, tint } = face.scene();
  // Gums and tongue are as red on every skin, and lipstick does not reach them.
  const flesh = (shares: number[]): number[] =>
    shares.map((share, c) => mix(luma(shares) * tint[c] * luma(teeth), share * teeth[c], saturation));
  return {
    axes,
    origin: ownTeeth > 0.5 ? locateTeeth(rgb, guess) : guess,
    colours: {
      teeth,
      gums: flesh([0.76, 0.52, 0.54]).map((value, c) => mix(value, lips[c], 0.25)),
      cavity: flesh([0.2, 0.11, 0.1]),
    },
    ownTeeth,
  };
}
