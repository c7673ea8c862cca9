import { type Field, createField, eachCell, gridOver, resample, scalarField, valueAt } from "../../base/field";
import { type Nearest, blur, guidedFilter, nearestMarked } from "../../base/filters";
import { apply, centreOf, insetIn } from "../../base/geometry";
import { OVAL } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import { type Frame, HAIR_MASK, frameField } from "../../networks/frame";
import { type AlignedFace, SURROUND } from "../../vision/aligned-face";
import type { SkinMesh } from "./skin-mesh";

export const HEAD_GRID = gridOver(SURROUND, 2);

/** How far from the face the head can reach. Below, the neck takes up the motion, and at a cut the face itself. */
const REACH = { above: 125, below: 46, cut: 80 };

/** Where one head is in the photo, on `HEAD_GRID`. */
export interface Head {
  rgb: Field;
  /** The mesh's depth, infinite off the face. */
  faceDepth: Float32Array;
  fromFace: Nearest;
  /** The person's matte. */
  person: Field;
  /** The part of it that is joined to this face. */
  head: Field;
  /** 0 on and near other people's faces, 1 on this head. */
  own: Field;
  /** The share of the head's motion that each place takes: 0 on the shoulders and beyond. */
  follow: Field;
  /** The generator's hair mask, held past the frame's edges. */
  hairGuess: Field;
}

function coverage(skin: SkinMesh, mesh: Mesh): Float32Array {
  return rasterise(createField(HEAD_GRID, 0), mesh, skin.faceTriangles, new Float32Array());
}

/** How surely each cell is joined to the face: the least of `person` on the straight way there. */
function joinedToFace(person: Float32Array, { cell: nearest }: Nearest): Float32Array {
  const { columns } = HEAD_GRID;
  return person.map((value, cell) => {
    const [x, y] = [cell % columns, Math.floor(cell / columns)];
    const [dx, dy] = [(nearest[cell] % columns) - x, Math.floor(nearest[cell] / columns) - y];
    const steps = Math.hypot(dx, dy) / 2;
    let least = value;
    for (let step = 1; step < steps && least > 0.01; step++) {
      least = Math.min(
        least,
        person[Math.round(y + (dy * step) / steps) * columns + Math.round(x + (dx * step) / steps)],
      );
    }
    return least;
  });
}

/** How far each cell is from where the photo's edge cuts the face. What moved in from there would be a mirror image. */
function distanceFromCut({ toPhoto, bounds }: AlignedFace, gap: Float32Array): Float32Array {
  const cut = scalarField(HEAD_GRID, (x, y, cell) => {
    if (gap[cell] > 0) return 0;
    return Number(insetIn(bounds, ...apply(toPhoto, [x, y])) < 0);
  });
  return nearestMarked(cut, (cell) => cut.data[cell] > 0).distance.data;
}

export function locateHead(skin: SkinMesh, aligned: AlignedFace, base: Frame): Head {
  const { mesh } = aligned;
  const rgb = resample(aligned.rgb, HEAD_GRID);
  const faceDepth = coverage(skin, mesh);
  const fromFace = nearestMarked(rgb, (cell) => faceDepth[cell] < Infinity);
  const gap = fromFace.distance.data;

  const others = aligned.neighbours.map((other) => coverage(skin, other));
  const fromOthers = others.length
    ? nearestMarked(rgb, (cell) => others.some((depth) => depth[cell] < Infinity)).distance.data
    : undefined;
  const own = scalarField(HEAD_GRID, (_x, _y, cell) =>
    fromOthers && gap[cell] > 0 ? smoothstep(0.7, 0.2, gap[cell] / (gap[cell] + fromOthers[cell])) : 1,
  );

  const rough = aligned.person.data.map((value, cell) => Math.max(value, smoothstep(2, 0, gap[cell])));
  const person = createField(
    HEAD_GRID,
    1,
    guidedFilter(rgb, rough, 3, 1e-3).map((value) => smoothstep(0.15, 0.85, value)),
  );

  // A raised hand or a toy beside the head is also "person", and must stay still. Gaps in hair are bridged.
  const joined = joinedToFace(
    blur(person, 3).data.map((value) => smoothstep(0.1, 0.4, value)),
    fromFace,
  );
  const head = createField(
    HEAD_GRID,
    1,
    person.data.map((value, cell) => value * joined[cell]),
  );

  const [centreX, centreY] = centreOf(mesh, OVAL);
  const drawn = frameField(base);
  const hairGuess = scalarField(HEAD_GRID, (x, y) => valueAt(drawn, x, y, HAIR_MASK));
  const hairNearby = blur(hairGuess, 14).data;
  const fromCut = distanceFromCut(aligned, gap);
  const follow = createField(HEAD_GRID, 1);
  eachCell(HEAD_GRID, (x, y, cell) => {
    const downwards = (y - centreY) / (Math.hypot(x - centreX, y - centreY) + 1);
    // Beside the face, what is not hair is a shoulder.
    const shoulder = 0.8 * smoothstep(-0.35, 0.1, downwards) * smoothstep(0.35, 0.1, hairNearby[cell]);
    const below = Math.max(shoulder, smoothstep(-0.1, 0.85, downwards));
    const reach = mix(REACH.above, REACH.below, below);
    const free = own.data[cell] * smoothstep(0, REACH.cut, fromCut[cell]);
    follow.data[cell] = free * smoothstep(reach, mix(0.6, 0.05, below) * reach, gap[cell]);
  });

  return { rgb, faceDepth, fromFace, person, head, own, follow, hairGuess };
}

/** 1 on the head, and fading over the body and towards the surround's edge: where colour may change. */
export function colourReach({ own, fromFace }: Head): Field {
  return blur(
    scalarField(HEAD_GRID, (x, y, cell) => {
      const inset = insetIn(SURROUND, x, y);
      return own.data[cell] * smoothstep(6, 50, inset) * smoothstep(190, 110, fromFace.distance.data[cell]);
    }),
    1,
    1,
  );
}
