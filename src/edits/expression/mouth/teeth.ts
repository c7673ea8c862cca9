// A drawing of the inside of a mouth. It places the teeth, and the network makes a photograph of it.
// training/mien_training/averages/teeth.py learns their picture, as seen from the front.
import { luma, sample } from "../../../base/field";
import type { Point } from "../../../base/geometry";
import { clamp, mix, smoothstep } from "../../../base/maths";
import { lazy } from "../../../base/memo";
import { along } from "../../shared/edges";
import type { HeadAxes } from "../../shared/head-axes";
import { learntField } from "../learnt";
import learnt from "./teeth.json";

/** One side of the row of teeth, from the middle: millimetres across, and back. */
const ARCH: Point[] = [
  [0, 0],
  [8.7, 1.2],
  [15, 4.4],
  [20.5, 10.2],
  [24, 16.6],
  [26.5, 24],
  [28, 36],
];
/** The share of a nod that the teeth show, and how much their edges rise for each millimetre back. */
const NOD_SHARE = 0.6;
const SMILE_ARC = 0.07;
/** The heights above the biting edge at which the picture gives way to plain gums. */
const GUMS = [7.4, 9];
/** Lips hide the top of most teeth, so their average is too short. */
const STRETCH = 1.25;
/** Averaging also weakens the gaps between teeth, and lets the gums' red into them. */
const CONTRAST = 1.35;
const HUE_SHARE = 0.7;
/** The lower teeth are the upper ones upside down, this much as wide and as bright, and farther back. A jaw tilts as it drops. */
const LOWER = { width: 0.76, light: 0.72, back: 2, tilt: 0.022 };

const picture = lazy(() => learntField(learnt, learnt.colours, Uint8Array));

const EDGE = learnt.edges.map((height, i): Point => [(i + 0.5) * learnt.grid.step, height]);

/** What one column of the frame shows of a row of teeth: which column of their picture, and where its origin is. */
interface Column {
  across: number;
  level: number;
  /** The biting edge's height in the picture. */
  edge: number;
}

/** `origin` is the middle of the front teeth's biting edge. `width` is that of each tooth, as a share of the picture's. */
function rowOfTeeth([originX, originY]: Point, { across, back, scale }: HeadAxes, arc: number, width = 1) {
  const ends = [-1, 1].map((side) =>
    ARCH.map(([x, z]): Point => [
      originX + scale * (side * x * across[0] + z * back[0]),
      originY + scale * (side * x * across[1] + z * (NOD_SHARE * back[1] - arc)),
    ]),
  );
  return (x: number): Column | undefined => {
    const side = x < originX ? -1 : 1;
    const points = ends[(side + 1) / 2];
    const next = points.findIndex(([pointX], i) => i && side * (pointX - x) >= 0);
    if (next < 0) return undefined;
    const share = (x - points[next - 1][0]) / (points[next][0] - points[next - 1][0]);
    const place = mix(ARCH[next - 1][0], ARCH[next][0], share) / width;
    return {
      across: place,
      level: mix(points[next - 1][1], points[next][1], share),
      edge: along(EDGE, place, (i) => EDGE[i][1]),
    };
  };
}

export interface MouthColours {
  teeth: number[];
  gums: number[];
  cavity: number[];
}

/** `drop` is how far the lower teeth are below the upper ones. */
export function dentition(origin: Point, axes: HeadAxes, drop: number, colours: MouthColours) {
  const { scale, back } = axes;
  const upper = rowOfTeeth(origin, axes, SMILE_ARC);
  const lower = rowOfTeeth(
    [origin[0] + scale * LOWER.back * back[0], origin[1] + drop],
    axes,
    SMILE_ARC + LOWER.tilt * drop,
    LOWER.width,
  );
  const tongueX = origin[0] + 18 * scale * back[0];
  const tongueHeight = clamp(0.62 * drop, 0, 10);
  const shares = new Float32Array(3);

  return {
    /** The upper teeth's biting edge at `x`, if they reach there. */
    upperEdge(x: number): number | undefined {
      const column = upper(x);
      return column && column.level + scale * STRETCH * column.edge;
    },
    /** Returns what writes the colour at each height of the column at `x`. */
    column(x: number): (y: number, out: Float32Array) => void {
      const rows = [
        { column: lower(x), way: -1, light: LOWER.light },
        { column: upper(x), way: 1, light: 1 },
      ];
      const aside = (x - tongueX) / (19 * scale);
      const tongueTop = origin[1] + drop - tongueHeight * (1 - aside * aside);
      return (y, out) => {
        const tongue = 0.6 * smoothstep(-1, 0.9 * tongueHeight + 1, y - tongueTop) * smoothstep(2, 6, drop);
        for (let c = 0; c < 3; c++) out[c] = mix(colours.cavity[c], colours.gums[c], tongue);
        for (const { column, way, light } of rows) {
          if (!column) continue;
          const height = (way * (y - column.level)) / scale / STRETCH;
          const solid = smoothstep(0.3, -0.3, height - column.edge) * smoothstep(28, 22.5, column.across);
          if (!solid) continue;
          sample(picture(), column.across, Math.min(height, column.edge - 0.3), shares);
          const gum = smoothstep(GUMS[0], GUMS[1], -height);
          const grey = luma(shares);
          for (let c = 0; c < 3; c++) {
            const enamel = colours.teeth[c] * grey ** CONTRAST * mix(1, shares[c] / (grey + 1e-3), HUE_SHARE);
            out[c] = mix(out[c], light * mix(enamel, colours.gums[c], gum), solid);
          }
        }
      };
    },
  };
}
