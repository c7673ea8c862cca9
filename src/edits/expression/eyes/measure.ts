// What the photo tells of the eyeballs: their whites, their irises and the light that these reflect.
import { maxBy } from "es-toolkit";
import { type Field, gridOver, luma, scalarField, valueAt } from "../../../base/field";
import { blur } from "../../../base/filters";
import { type Point, boundsOf, centreOf, pointsOf, scaleOf } from "../../../base/geometry";
import { EYES, type Eye, outlineOf } from "../../../base/landmarks";
import { clamp, mean, mix, range, smoothstep, sum } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import { edgesOf } from "../../shared/edges";
import { headAxes } from "../../shared/head-axes";
import type { PhotoFace } from "../../shared/photo-face";
import { meanUnder, predictColour, skinColour } from "../colours";
import { gapOf } from "../landmarks";
import { irisWidth, offsetFromLens } from "./gaze";

/** An iris's colour is kept at this many distances from its centre. */
export const RINGS = 8;
/** An iris's radius in millimetres, and the gaps between the lids at which it begins to show, and shows well. */
const IRIS_RADIUS = 5.7;
const SHOWN_GAP = [2.2, 4];
/** The whites from the skin, for closed eyes: a regression on 700 portraits. */
const WHITE_COLOUR = { lightness: [0.6, -0.25], red: [0.43, 0.01], blue: [0.43, 0.01] };
/** A brown iris as shares of the white, and the lightness of each ring: the pupil, the iris, and its darker rim. */
const BROWN = [0.4, 0.29, 0.24];
const USUAL_RINGS = [0.25, 0.25, 0.3, 0.7, 1.05, 1.15, 1.05, 0.8];
/** The area of iris, in square frame units, that counts as much as the usual colour. */
const PRIOR_AREA = 0.6;

export interface Eyeball {
  /** The iris's centre, and its half height and half width. */
  centre: Point;
  radius: number;
  width: number;
  /** From 0 to 1: how much of the iris the photo shows. */
  shown: number;
  white: number[];
  /** The iris's usual colour at each of `RINGS` distances. */
  rings: number[][];
  /** Where the photo shows the iris itself, and where it shows a light's reflection on it. */
  seen: Field;
  glint: Field;
  glintX: number;
  /** From 0 to 1: how dark the upper lashes are. */
  lashes: number;
}

/** The place near `guess` with the strongest step from dark to light at the iris's sides, as x, y and radius. */
function fitIris(grey: Field, depth: (x: number, y: number) => number, guess: number[], width: number): number[] {
  const angles = range(8).flatMap((i) => [-0.4 + 0.17 * i, Math.PI + 0.4 - 0.17 * i]);
  const ways = angles.map((angle) => [width * Math.cos(angle), Math.sin(angle)]);
  const [shifts, sizes] = [range(9).map((i) => 0.3 * (i - 4)), range(7).map((i) => 0.88 + 0.04 * i)];
  const circles = shifts.flatMap((dx) =>
    [-0.8, -0.4, 0, 0.4, 0.8].flatMap((dy) => sizes.map((size) => [dx, dy, size])),
  );
  const score = ([dx, dy, size]: number[]): number => {
    const steps = ways.map(([across, down]) => {
      const at = (share: number): Point => [
        guess[0] + dx + share * size * guess[2] * across,
        guess[1] + dy + share * size * guess[2] * down,
      ];
      return (
        smoothstep(-0.5, 0.5, depth(...at(1.1))) *
        clamp(valueAt(grey, ...at(1.1)) - valueAt(grey, ...at(0.9)), -0.1, 0.25)
      );
    });
    return mean(steps) - 0.004 * (dx * dx + 2 * dy * dy) - 0.3 * (size - 1) ** 2;
  };
  const [dx, dy, size] = maxBy(circles, score) ?? [0, 0, 1];
  return [guess[0] + dx, guess[1] + dy, guess[2] * size];
}

/** `radii` gives each place's distance from the iris's centre, in radii. */
function ringColours(rgb: Field, weights: Field, radii: (x: number, y: number) => number, brown: number[]): number[][] {
  const ringed = (weightOf: (radius: number) => number, prior: number[]): number[] => {
    const weight = scalarField(
      rgb,
      (x, y, cell) => weights.data[cell] && weights.data[cell] * weightOf(radii(x, y)),
    ).data;
    const area = weight.reduce((total, each) => total + each, 0) * rgb.step ** 2;
    return meanUnder(rgb, (_x, _y, at) => weight[at / 3]).map((value, c) =>
      mix(prior[c], value, area / (area + PRIOR_AREA)),
    );
  };
  const iris = ringed((radius) => Number(radius > 0.5), brown);
  return USUAL_RINGS.map((share, ring) =>
    ringed(
      (radius) => Math.max(0, 1 - Math.abs(radius * RINGS - ring)),
      iris.map((value) => value * share),
    ),
  );
}

function measureEye(face: PhotoFace, mesh: Mesh, eye: Eye): Eyeball {
  const step = 1 / clamp(scaleOf(face.aligned.toPhoto), 2, 4);
  const rgb = face.closeUp(gridOver(boundsOf(pointsOf(mesh, outlineOf(eye)), 3), step));
  const grey = scalarField(rgb, (_x, _y, cell) => luma(rgb.data, 3 * cell));
  const { depth, top, beyond } = edgesOf(mesh, eye);
  const shown = smoothstep(SHOWN_GAP[0], SHOWN_GAP[1], gapOf(mesh, eye));
  const width = irisWidth(offsetFromLens(mesh)[0]);
  const guess = [...centreOf(mesh, eye.iris), IRIS_RADIUS * headAxes(mesh).scale];
  const [x, y, radius] = shown ? fitIris(grey, depth, guess, width) : guess;
  const radii = (u: number, v: number): number => Math.hypot((u - x) / width, v - y) / radius;

  const skin = skinColour(face.aligned.rgb, mesh);
  const lashLine = meanUnder(rgb, (u, v) => Number(!beyond(u) && Math.abs(top(u) - v - 0.8) < 1));
  const lashes = smoothstep(0.8, 0.25, luma(lashLine) / (luma(skin) + 0.01));
  const usualWhite = predictColour(WHITE_COLOUR, [skin]);
  const ownWhite = meanUnder(
    rgb,
    (u, v, at) => Number(depth(u, v) > 0.2 && radii(u, v) > 1.12) * grey.data[at / 3] ** 4,
  );
  const white = usualWhite.map((value, c) =>
    mix(value, ownWhite[c], luma(ownWhite) ? smoothstep(3.5, 6, gapOf(mesh, eye)) : 0),
  );
  const onIris = scalarField(
    rgb,
    (u, v) => shown * smoothstep(0.4, 1.1, depth(u, v)) * smoothstep(0.93, 0.83, radii(u, v)),
  );
  const usual = luma(meanUnder(rgb, (_x, _y, at) => onIris.data[at / 3]));
  const bright = scalarField(
    rgb,
    (u, v, cell) =>
      onIris.data[cell] && smoothstep(0.85, 0.7, radii(u, v)) * smoothstep(0.13, 0.26, grey.data[cell] - usual),
  );
  // A reflection has a dim halo, which goes with it.
  const halo = blur(bright, 0.4).data;
  const glint = scalarField(rgb, (_x, _y, cell) => Math.max(bright.data[cell], smoothstep(0.02, 0.2, halo[cell])));
  const seen = scalarField(rgb, (_x, _y, cell) => onIris.data[cell] * (1 - glint.data[cell]));
  const rings = ringColours(
    rgb,
    seen,
    radii,
    BROWN.map((share, c) => share * white[c]),
  );
  const offsets = scalarField(rgb, (u, _v, cell) => bright.data[cell] * (u - x));
  const glintX = x + sum([...offsets.data]) / (sum([...bright.data]) + 1e-6);
  return { centre: [x, y], radius, width, shown, white, rings, seen, glint, glintX, lashes };
}

/** For each of `EYES`. Both irises are of one size, and one that is hidden takes the other's colours. */
export function measureEyes(face: PhotoFace, mesh: Mesh): Eyeball[] {
  const eyes = EYES.map((eye) => measureEye(face, mesh, eye));
  const radius = mean(eyes.map((eye) => eye.radius));
  return eyes.map((eye, i) => {
    const other = eyes[1 - i];
    const borrowed = Math.max(0, other.shown - eye.shown);
    const blend = (own: number[], others: number[]): number[] => own.map((value, c) => mix(value, others[c], borrowed));
    return {
      ...eye,
      radius,
      white: blend(eye.white, other.white),
      rings: eye.rings.map((ring, k) => blend(ring, other.rings[k])),
    };
  });
}
