// The person's own creases, which deepen as the muscle under them pulls and fade as it lets go.
import { type Field, createField, eachCell, gridOver, luma, resample, sample, valueAt } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { type Point, centreOf, pointOf } from "../../base/geometry";
import { EYES, OUTER_LIPS, cornersOfOpening, outlineOf } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import { lazy } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { Theta } from "../../confignet/parameters";
import { classMask } from "../../vision/parsing";
import { PEDESTAL } from "../layers";
import { edgesOf } from "../shared/edges";
import type { PhotoFace } from "../shared/photo-face";
import { type Region, ellipse } from "../shared/regions";

const STEP = 0.5;
/** Colours are averaged this far each way along a crease, which leaves out pores, moles and stubble. */
const ALONG = [-3, -2, -1, 0, 1, 2, 3];
/** The width of a crease, and of the fold of skin around it. */
const CREASE_WIDTH = 1.6;
const FOLD_WIDTH = 7;
/** The most that a crease darkens or lightens the skin, as a log gain. What differs more is something else. */
const DEEPEST = { crease: 0.16, fold: 0.7 };
/** A crease is redder than the skin around it, but so is a blush, so only this much of a hue is put down to it. */
const HUE_SHARE = 0.5;
/** The nose's wings and base, which the folds of a smile start beside. */
const NOSE = { wings: [129, 358], radius: 9.5 };

interface Zone {
  /** What pulls on it. */
  id: string;
  region: Region;
  /** Its creases circle this point. */
  focus: Point;
  /** For each unit of `id`: how much deeper its creases get, and the share of its folds that goes. */
  deepening: number;
  fading: number;
}

function zonesOf(mesh: Mesh): Zone[] {
  const [mouthX, mouthY] = centreOf(mesh, outlineOf(OUTER_LIPS));
  const [browX, browY] = centreOf(
    mesh,
    EYES.flatMap(({ brow }) => brow),
  );
  const FAR = 400;
  return [
    ...EYES.flatMap((eye, i): Zone[] => {
      const [cornerX, cornerY] = pointOf(mesh, cornersOfOpening(OUTER_LIPS)[i]);
      const [eyeX, eyeY] = centreOf(mesh, eye.lower);
      const outwards = 2 * i - 1;
      return [
        {
          id: `mouthSmile${eye.side}`,
          region: ellipse([cornerX + 2 * outwards, cornerY - 2], 27, 42, 0.62),
          focus: [mouthX, mouthY + 2],
          deepening: 1.1,
          fading: 1.05,
        },
        {
          id: `eyeSquint${eye.side}`,
          region: ellipse([eyeX + 5 * outwards, eyeY + 5], 24, 11, 0.5),
          focus: [eyeX, eyeY - 45],
          deepening: 3,
          fading: 1.2,
        },
        {
          id: `browDown${eye.side}`,
          region: ellipse([browX + 4 * outwards, browY], 9, 16, 0.4),
          focus: [browX + FAR, browY],
          deepening: 1.8,
          fading: 0.7,
        },
      ];
    }),
    {
      id: "browInnerUp",
      region: ellipse([browX, browY - 23], 48, 18, 0.5),
      focus: [browX, browY + FAR],
      deepening: 2.2,
      fading: 0.8,
    },
  ];
}

/** Log colour that the zone's creases add, and that its whole folds add. */
function measureZone(face: PhotoFace, mesh: Mesh, { region, focus }: Zone): { creases: Field; folds: Field } {
  const grid = gridOver(region.bounds, STEP);
  const logs = face.closeUp(grid);
  logs.data.forEach((value, at) => (logs.data[at] = Math.log(value + PEDESTAL)));
  const others = resample(
    classMask(face.classes(), "brows", "glasses", "hair", "background", "cover", "headwear", "clothes"),
    grid,
  ).data;
  const openings = [OUTER_LIPS, ...EYES].map((opening) => edgesOf(mesh, opening));
  const [[rightX, rightY], [leftX, leftY]] = NOSE.wings.map((point) => pointOf(mesh, point));
  const nose = ellipse(
    [(rightX + leftX) / 2, (rightY + leftY) / 2 - 1],
    (leftX - rightX) / 2 + 4,
    NOSE.radius + 4,
    0.8,
  );
  const { fromFace } = face.head();
  const skin = new Float32Array(others.length);
  eachCell(grid, (x, y, cell) => {
    const clear = Math.min(...openings.map(({ depth }) => -depth(x, y)));
    skin[cell] =
      smoothstep(0.5, 0.15, others[cell]) *
      smoothstep(0.5, 2.5, clear) *
      (1 - nose.share(x, y)) *
      smoothstep(1, 0, valueAt(fromFace.distance, x, y));
  });

  const [combed, colour] = [createField(grid, 3), new Float32Array(3)];
  const weights = createField(grid, 1, skin);
  eachCell(grid, (x, y, cell) => {
    const radius = Math.hypot(x - focus[0], y - focus[1]) + 1e-3;
    const [dx, dy] = [(focus[1] - y) / radius, (x - focus[0]) / radius];
    let total = 1e-6;
    for (const along of skin[cell] ? ALONG : []) {
      const weight = valueAt(weights, x + along * dx, y + along * dy) * (4 - Math.abs(along));
      sample(logs, x + along * dx, y + along * dy, colour);
      for (let c = 0; c < 3; c++) combed.data[3 * cell + c] += weight * colour[c];
      total += weight;
    }
    for (let c = 0; c < 3; c++) combed.data[3 * cell + c] /= total;
  });
  const departure = (width: number, darkest: number, lightest: number): Field => {
    const smooth = weightedBlur(combed, skin, width);
    eachCell(grid, (x, y, cell) => {
      const share = skin[cell] * region.share(x, y);
      const grey = luma(combed.data, 3 * cell) - luma(smooth.data, 3 * cell);
      for (let at = 3 * cell; at < 3 * cell + 3; at++)
        smooth.data[at] = share * clamp(mix(grey, combed.data[at] - smooth.data[at], HUE_SHARE), -darkest, lightest);
    });
    return smooth;
  };
  return {
    creases: departure(CREASE_WIDTH, DEEPEST.crease, DEEPEST.crease / 4),
    folds: departure(FOLD_WIDTH, DEEPEST.fold, DEEPEST.fold / 2),
  };
}

/** Returns what gives the `gains` for an edited θ. */
export function createCreases(face: PhotoFace, mesh: Mesh): (theta: Theta) => Field[] {
  const zones = zonesOf(mesh).map((zone) => ({ ...zone, measured: lazy(() => measureZone(face, mesh, zone)) }));
  return (theta) =>
    zones.flatMap(({ id, deepening, fading, measured }) => {
      const change = theta[`expression.${id}`] - face.start[`expression.${id}`];
      if (!change) return [];
      const [field, weight] =
        change > 0 ? [measured().creases, deepening * change] : [measured().folds, Math.max(-0.9, fading * change)];
      return [{ ...field, data: field.data.map((value) => weight * value) }];
    });
}
