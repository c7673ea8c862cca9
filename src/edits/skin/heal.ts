// Heals a spot: the most alike skin nearby is copied over it, and takes the tone of the spot's rim (Poisson cloning).
import { isEqual, minBy } from "es-toolkit";
import { type Field, type Grid, createField, eachCell, gridOver, luma, sample } from "../../base/field";
import { type Point, apply, boundsOf, invert, scaleOf } from "../../base/geometry";
import { clamp, mean, median, mix, range, smoothstep } from "../../base/maths";
import { distanceBetween } from "../../base/vectors";
import { PATCH, PEDESTAL } from "../layers";
import type { PhotoFace } from "../shared/photo-face";
import { type Spot, isNearFace } from "./spots";

/** The least radius in the photo's pixels, and the most in the frame's units. */
const RADIUS = { least: 1.5, most: 16 };
/** The patch fades out between the spot's radius and this multiple of it, which is its rim. */
const RIM = 1.3;
const RIM_POINTS = 32;
/** Sources are tried at these distances, in rims, and in this many directions. */
const SEARCH = { distances: [1.9, 2.5, 3.2], directions: 16 };
/** The search, and the patch, have at most this many cells to a rim's radius. */
const CELLS = { search: 6, patch: 64 };
/** How much a blemish inside a source, and a difference of its tone, count beside a mismatch of its rim. */
const COST = { blemish: 1.5, tone: 0.1 };
/** A difference strays from this many times the median distance from the usual one, and from this in log units. */
const STRAY = { medians: 3, least: 0.12 };

const circle = (count: number, radius: number): Point[] =>
  range(count).map((i) => [radius * Math.cos((2 * Math.PI * i) / count), radius * Math.sin((2 * Math.PI * i) / count)]);

/** Logs of the photo's colours, with the spots that were healed before. */
function healedLogs(face: PhotoFace, earlier: Field[], grid: Grid): Field {
  const colours = face.closeUp(grid);
  const { data } = colours;
  const over = new Float32Array(PATCH.channels);
  const meets = (a: Grid, b: Grid): boolean => a.x < b.x + b.columns * b.step && a.y < b.y + b.rows * b.step;
  for (const patch of earlier.filter((each) => meets(each, grid) && meets(grid, each))) {
    eachCell(grid, (x, y, cell) => {
      if (!sample(patch, x, y, over)) return;
      for (let c = 0; c < 3; c++) data[3 * cell + c] += over[PATCH.colour + c] - data[3 * cell + c] * over[PATCH.alpha];
    });
  }
  return { ...colours, data: data.map((value) => Math.log(value + PEDESTAL)) };
}

const coloursAt = (field: Field, [x, y]: Point, offsets: Point[]): Float32Array[] =>
  offsets.map(([dx, dy]) => {
    const colour = new Float32Array(3);
    sample(field, x + dx, y + dy, colour);
    return colour;
  });

/** The way from the spot to the skin that is to replace it. */
function findSource(around: Field, centre: Point, rim: number): Point {
  const [edge, inside] = [circle(RIM_POINTS, rim), [0.15, 0.4, 0.7].flatMap((share) => circle(12, share * rim))];
  const wanted = coloursAt(around, centre, edge);
  const ways = SEARCH.distances.flatMap((distance) => circle(SEARCH.directions, distance * rim));
  const cost = ([dx, dy]: Point): number => {
    const place: Point = [centre[0] + dx, centre[1] + dy];
    const found = coloursAt(around, place, edge);
    const mismatches = range(3).map((c) => {
      const gaps = found.map((colour, i) => colour[c] - wanted[i][c]);
      const tone = mean(gaps);
      return mean(gaps.map((gap) => (gap - tone) ** 2)) + COST.tone * tone ** 2;
    });
    const level = mean(found.map((colour) => luma(colour)));
    const blemish = mean(coloursAt(around, place, inside).map((colour) => (luma(colour) - level) ** 2));
    return mean(mismatches) + COST.blemish * blemish;
  };
  return minBy(ways, cost) ?? ways[0];
}

/** The differences of tone around the rim. Where hair or an edge crosses it, they stray, and the median stands in. */
function rimGaps(wanted: Float32Array[], found: Float32Array[]): { gaps: number[][]; strays: number[] } {
  const all = wanted.map((colour, i) => range(3).map((c) => colour[c] - found[i][c]));
  const usual = range(3).map((c) => median(all.map((gap) => gap[c])));
  const distances = all.map((gap) => distanceBetween(gap, usual));
  const limit = Math.max(STRAY.least, STRAY.medians * median(distances));
  const strays = distances.map((distance) => smoothstep(limit, 2 * limit, distance));
  return { gaps: all.map((gap, i) => gap.map((value, c) => mix(value, usual[c], strays[i]))), strays };
}

function healSpot(face: PhotoFace, earlier: Field[], spot: Spot): Field {
  const scale = scaleOf(face.aligned.toPhoto);
  const centre = apply(invert(face.aligned.toPhoto), spot.centre);
  const radius = Math.min(Math.max(spot.radius, RADIUS.least) / scale, RADIUS.most);
  const rim = RIM * radius;
  const reach = (Math.max(...SEARCH.distances) + 1) * rim;
  const around = healedLogs(face, earlier, gridOver(boundsOf([centre], reach), rim / CELLS.search));
  const [dx, dy] = findSource(around, centre, rim);

  const step = Math.max(1 / scale, rim / CELLS.patch);
  const grid = gridOver(boundsOf([centre], rim + step), step);
  const [target, source] = [grid, { ...grid, x: grid.x + dx, y: grid.y + dy }].map((each) =>
    healedLogs(face, earlier, each),
  );
  const edge = circle(RIM_POINTS, rim);
  const [wanted, found] = [coloursAt(target, centre, edge), coloursAt(source, [centre[0] + dx, centre[1] + dy], edge)];
  const { gaps, strays } = rimGaps(wanted, found);

  const patch = createField(grid, PATCH.channels);
  const tone = new Float64Array(3);
  eachCell(grid, (x, y, cell) => {
    const [u, v] = [x - centre[0], y - centre[1]];
    const away = Math.hypot(u, v);
    if (away >= rim) return;
    // On a disc, weights of one over the squared distance give the harmonic interpolation.
    let total = 0,
      stray = 0;
    tone.fill(0);
    for (let i = 0; i < RIM_POINTS; i++) {
      const weight = 1 / ((u - edge[i][0]) ** 2 + (v - edge[i][1]) ** 2);
      total += weight;
      stray += weight * strays[i];
      for (let c = 0; c < 3; c++) tone[c] += weight * gaps[i][c];
    }
    // It stops short of what crosses the rim.
    const alpha = smoothstep(rim, radius, away + ((rim - radius) * stray) / total);
    const at = cell * PATCH.channels;
    for (let c = 0; c < 3; c++)
      patch.data[at + PATCH.colour + c] =
        alpha * clamp(Math.exp(source.data[3 * cell + c] + tone[c] / total) - PEDESTAL, 0, 1);
    patch.data[at + PATCH.alpha] = alpha;
  });
  return patch;
}

/** Gives a `PATCH` layer for each spot. Each builds on those before it, which are not worked out again. */
export function createHealer(face: PhotoFace): (spots: Spot[]) => Field[] {
  const [healed, patches]: [Spot[], Field[]] = [[], []];
  return (all) => {
    const spots = all.filter((spot) => isNearFace(spot, face.aligned.toPhoto));
    spots.forEach((spot, i) => {
      if (isEqual(spot, healed[i])) return;
      healed.length = patches.length = i;
      patches.push(healSpot(face, patches, spot));
      healed.push(spot);
    });
    return patches.slice(0, spots.length);
  };
}
