// Which of the hair that the parser sees is this person's.
import { type Field, luma, scalarField } from "../../base/field";
import { blur } from "../../base/filters";
import { centreOf, distance, pointOf } from "../../base/geometry";
import { LEFT_SIDE, RIGHT_SIDE } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";

/** The cost of a unit of length: over a head, off it, and for each level of lightness that is crossed. */
const COST = { head: 0.1, gap: 2.5, edge: 12 };
/** The costs between which hair stops being joined to the face. */
const JOINED = { surely: 55, never: 75 };
/** The difference of costs over which one person's hair gives way to the next. */
const HANDOVER = 1.5;
/** Paths start within this share of a face's width from the top of its forehead, as hair grows there and not on a chin. */
const SEED_RADIUS = 0.5;
const FOREHEAD_TOP = 10;
const SWEEPS = 4;

/** The least cost of a path from any of the faces to each cell. */
function geodesicDistance(costs: Field, faces: Mesh[]): Float32Array {
  const { columns, rows, step } = costs;
  const seeds = faces.map((mesh) => ({
    centre: pointOf(mesh, FOREHEAD_TOP),
    radius: SEED_RADIUS * distance(centreOf(mesh, LEFT_SIDE), centreOf(mesh, RIGHT_SIDE)),
  }));
  // A straight line is the first guess, so that a head outside the grid still counts.
  const { data } = scalarField(costs, (x, y) =>
    seeds.reduce(
      (least, { centre, radius }) =>
        Math.min(least, COST.gap * Math.max(0, Math.sqrt((x - centre[0]) ** 2 + (y - centre[1]) ** 2) - radius)),
      Infinity,
    ),
  );
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const way = sweep % 2 ? -1 : 1;
    for (let row = 1; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const along = row * columns + column;
        const cell = way > 0 ? along : data.length - 1 - along;
        const [before, cost] = [cell - way * columns, step * costs.data[cell]];
        let least = Math.min(data[cell], data[before] + cost);
        if (column > 0) least = Math.min(least, data[cell - way] + cost, data[before - way] + Math.SQRT2 * cost);
        if (column < columns - 1) least = Math.min(least, data[before + way] + Math.SQRT2 * cost);
        data[cell] = least;
      }
    }
  }
  return data;
}

/** 1 where a cell is joined to this face, and more closely than to any other. `heads` lies on the grid of `rgb`. */
export function ownership(rgb: Field, heads: Field, mesh: Mesh, neighbours: Mesh[]): Float32Array {
  const costs = scalarField(heads, (_x, _y, cell) => mix(COST.gap, COST.head, smoothstep(0.2, 0.6, heads.data[cell])));
  const joined = geodesicDistance(costs, [mesh]).map((cost) => smoothstep(JOINED.never, JOINED.surely, cost));
  if (!neighbours.length) return joined;

  // Where two heads touch, the border settles on an edge in the picture.
  const { columns, step } = rgb;
  const { data } = blur(
    scalarField(rgb, (_x, _y, cell) => luma(rgb.data, 3 * cell)),
    step,
  );
  for (let cell = columns; cell < data.length - columns; cell++) {
    const slope = Math.hypot(data[cell + 1] - data[cell - 1], data[cell + columns] - data[cell - columns]) / (2 * step);
    costs.data[cell] += COST.edge * slope;
  }
  const [own, others] = [[mesh], neighbours].map((faces) => geodesicDistance(costs, faces));
  return joined.map((share, cell) => share && share * smoothstep(-HANDOVER, HANDOVER, others[cell] - own[cell]));
}
