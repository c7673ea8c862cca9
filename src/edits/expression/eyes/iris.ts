// An iris: found in the photo, and drawn whole in another place.
import { maxBy } from "es-toolkit";
import { type Field, type Grid, createField, eachCell, luma, scalarField, valueAt } from "../../../base/field";
import { blur } from "../../../base/filters";
import type { Point } from "../../../base/geometry";
import { clamp, mean, median, mix, range, smoothstep, sum } from "../../../base/maths";
import type { Theta } from "../../../confignet/parameters";
import type { Edges } from "../../shared/edges";
import type { PhotoFace } from "../../shared/photo-face";
import { meanUnder } from "../colours";

/** The lightness of a usual iris at even distances from its centre: the pupil, the iris, and its darker rim. */
const USUAL_RINGS = [0.25, 0.25, 0.3, 0.7, 1.05, 1.15, 1.05, 0.8];
/** The area of iris, in square frame units, that counts as much as the usual colour. */
const PRIOR_AREA = 0.6;
/** An average iris, as shares of the eye's white, and its log change for each unit of these parameters. */
const USUAL_COLOUR = [0.36, 0.27, 0.23];
const COLOUR_CHANGES = {
  "eye_colour.lightness": [0.24, 0.24, 0.24],
  "eye_colour.blueness": [-0.14, 0.03, 0.17],
  "eye_colour.greenness": [-0.06, 0.06, -0.05],
};
/** How much lighter than the iris a reflection, or the white, begins to be, and surely is. */
const BRIGHT = [0.13, 0.26];
/** A reflection stays where it was, but no farther than this many radii from the iris's centre. */
const GLINT_REACH = 0.42;
/** The reflection that an eye gets if the photo shows none of it: its place in radii, and its radius. */
const NEW_GLINT = { x: 0.12, y: -0.25, radius: 0.75 };

/** `width` is a share of the height, which is twice `radius`. */
export interface Disc {
  centre: Point;
  radius: number;
  width: number;
}

/** In radii. */
export const fromCentre = ({ centre, radius, width }: Disc, x: number, y: number): number =>
  Math.sqrt(((x - centre[0]) / width) ** 2 + (y - centre[1]) ** 2) / radius;

/** The disc near `guess` with the strongest step from dark to light at its sides. */
export function fitIris(grey: Field, { depth }: Edges, guess: Disc): Disc {
  const angles = range(6).flatMap((i) => [-0.4 + 0.24 * i, Math.PI + 0.4 - 0.24 * i]);
  const discAt = ([dx, dy, size]: number[]): Disc => ({
    ...guess,
    centre: [guess.centre[0] + dx, guess.centre[1] + dy],
    radius: guess.radius * size,
  });
  const score = ([dx, dy, size]: number[]): number => {
    const { centre, radius, width } = discAt([dx, dy, size]);
    const steps = angles.map((angle) => {
      const [inner, outer] = [0.88, 1.12].map((share): Point => [
        centre[0] + share * radius * width * Math.cos(angle),
        centre[1] + share * radius * Math.sin(angle),
      ]);
      return (
        smoothstep(-0.5, 0.5, depth(...outer)) * clamp(valueAt(grey, ...outer) - valueAt(grey, ...inner), -0.1, 0.25)
      );
    });
    return mean(steps) - 0.003 * (dx * dx + 3 * dy * dy) - 0.3 * (size - 1) ** 2;
  };
  // One of across, down and size at a time.
  const tries = [
    range(17).map((i) => 0.3 * (i - 8)),
    range(5).map((i) => 0.4 * (i - 2)),
    range(9).map((i) => 0.84 + 0.04 * i),
  ];
  let best = [0, 0, 1];
  for (const axis of [0, 2, 0, 1, 2, 0])
    best =
      maxBy(
        tries[axis].map((value) => best.with(axis, value)),
        score,
      ) ?? best;
  return discAt(best);
}

/** What the photo shows of an iris. */
export interface IrisPicture extends Disc {
  /** From 0 to 1. */
  shown: number;
  rgb: Field;
  /** Where it shows the iris itself, and where a light's reflection on it. */
  seen: Field;
  glint: Field;
  glintX: number;
}

export function readIris(rgb: Field, { depth }: Edges, disc: Disc, shown: number): IrisPicture {
  const inside = scalarField(
    rgb,
    (x, y) => shown * smoothstep(0.4, 1.1, depth(x, y)) * smoothstep(0.93, 0.83, fromCentre(disc, x, y)),
  ).data;
  const usual =
    median([...inside].flatMap((share, cell) => (share > 0.2 * shown ? [luma(rgb.data, 3 * cell)] : []))) ?? 0;
  const bright = inside.map(
    (share, cell) => share && smoothstep(BRIGHT[0], BRIGHT[1], luma(rgb.data, 3 * cell) - usual),
  );
  // What is bright at the rim is the white. A reflection has a dim halo, which goes with it.
  const core = scalarField(
    rgb,
    (x, y, cell) => bright[cell] && bright[cell] * smoothstep(0.72, 0.6, fromCentre(disc, x, y)),
  );
  const halo = blur(core, 0.4).data;
  const glint = scalarField(rgb, (_x, _y, cell) => Math.max(core.data[cell], smoothstep(0.02, 0.2, halo[cell])));
  const seen = scalarField(rgb, (_x, _y, cell) => inside[cell] * (1 - Math.max(glint.data[cell], bright[cell])));
  const offsets = scalarField(rgb, (x, _y, cell) => core.data[cell] * (x - disc.centre[0]));
  return {
    ...disc,
    shown,
    rgb,
    seen,
    glint,
    glintX: disc.centre[0] + sum([...offsets.data]) / (sum([...core.data]) + 1e-6),
  };
}

/** The colour at each of `USUAL_RINGS`' distances: the photo's where it shows any, and else θ's. */
function ringColours(iris: IrisPicture, white: number[], theta: Theta): number[][] {
  const { rgb, seen } = iris;
  const ringed = (weightOf: (radii: number) => number, prior: number[]): number[] => {
    const weights = scalarField(
      rgb,
      (x, y, cell) => seen.data[cell] && seen.data[cell] * weightOf(fromCentre(iris, x, y)),
    ).data;
    const area = weights.reduce((total, each) => total + each, 0) * rgb.step ** 2;
    return meanUnder(rgb, (_x, _y, at) => weights[at / 3]).map((value, c) =>
      mix(prior[c], value, area / (area + PRIOR_AREA)),
    );
  };
  const guessed = USUAL_COLOUR.map(
    (share, c) =>
      white[c] * share * Math.exp(sum(Object.entries(COLOUR_CHANGES).map(([id, logs]) => logs[c] * (theta[id] ?? 0)))),
  );
  const colour = ringed((radii) => Number(radii > 0.5), guessed);
  return USUAL_RINGS.map((share, ring) =>
    ringed(
      (radii) => Math.max(0, 1 - Math.abs(radii * USUAL_RINGS.length - ring)),
      colour.map((value) => value * share),
    ),
  );
}

/** The whole iris on `disc`: its colours, and how much it covers each cell. `rest` is where this eye had its centre. */
export function drawIris(
  face: PhotoFace,
  grid: Grid,
  iris: IrisPicture,
  rest: Point,
  disc: Disc,
  white: number[],
  theta: Theta,
) {
  const { centre, radius, width } = disc;
  const rings = ringColours(iris, white, theta);
  const flow = flowToIris(grid, disc, iris);
  const reach = GLINT_REACH * radius * width;
  const glintX = clamp(iris.glintX + rest[0] - iris.centre[0], centre[0] - reach, centre[0] + reach);
  const toGlint = [iris.glintX - glintX, iris.centre[1] - rest[1]];
  const cover = scalarField(grid, (x, y) =>
    smoothstep(0.7, -0.7, ((fromCentre(disc, x, y) - 1) * radius) / grid.step),
  ).data;
  const colours = face.closeUp(grid, flow, cover);
  const lights = face.closeUp({ ...grid, x: grid.x + toGlint[0], y: grid.y + toGlint[1] }, undefined, cover).data;
  eachCell(grid, (x, y, cell) => {
    if (!cover[cell]) return;
    const radii = fromCentre(disc, x, y);
    const ring = Math.min(radii * rings.length, rings.length - 1.001);
    const own = valueAt(iris.seen, x + flow.data[2 * cell], y + flow.data[2 * cell + 1]);
    const light = valueAt(iris.glint, x + toGlint[0], y + toGlint[1]);
    const fromNew = Math.hypot(x - centre[0] - radius * NEW_GLINT.x, y - centre[1] - radius * NEW_GLINT.y);
    const newLight = (1 - iris.shown) * smoothstep(1.2, 0.6, fromNew / NEW_GLINT.radius);
    for (let c = 0, at = 3 * cell; c < 3; c++, at++) {
      const colour = mix(mix(rings[ring | 0][c], rings[(ring | 0) + 1][c], ring % 1), colours.data[at], own);
      colours.data[at] = mix(mix(colour, Math.max(colour, lights[at]), light), Math.min(1, 1.5 * white[c]), newLight);
    }
  });
  return { colours, cover };
}

/** The way from each cell of an iris on the disc `from` to the same place of one on `to`. */
export function flowToIris(grid: Grid, from: Disc, to: Disc): Field {
  const flow = createField(grid, 2);
  const scale = to.radius / from.radius;
  eachCell(grid, (x, y, cell) => {
    flow.data[2 * cell] = to.centre[0] + ((x - from.centre[0]) * scale * to.width) / from.width - x;
    flow.data[2 * cell + 1] = to.centre[1] + (y - from.centre[1]) * scale - y;
  });
  return flow;
}
