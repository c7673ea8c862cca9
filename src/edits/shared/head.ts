import { type Field, createField, eachCell, gridOver, resample, scalarField } from "../../base/field";
import { type Nearest, blur, guidedFilter, nearestMarked } from "../../base/filters";
import { apply, centreOf, insetIn } from "../../base/geometry";
import { OVAL } from "../../base/landmarks";
import { mix, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import { type AlignedFace, SURROUND } from "../../vision/aligned-face";
import { classMask } from "../../vision/parsing";
import type { SkinMesh } from "./skin-mesh";

export const HEAD_GRID = gridOver(SURROUND, 2);

/** How far from the face the head can reach. Below, the neck takes up the motion, and at a cut the face itself. */
const REACH = { above: 125, below: 46, cut: 80, hat: 45 };
/** The least distance over which motion fades: from the face to a collar, and from a cover to the skin. */
const SEAM = { collar: 26, cover: 10 };

/** Where one head is in the photo, on `HEAD_GRID`. */
export interface Head {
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
  /** The share of an expression's motion that each place takes: 0 on covers, hats, collars and other people. */
  pliable: Field;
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

export function locateHead(skin: SkinMesh, aligned: AlignedFace, classes: Field, covers: Field): Head {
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

  const [hat, clothes] = [classMask(classes, "headwear").data, classMask(classes, "clothes").data];
  const rough = aligned.person.data.map((value, cell) => Math.max(value, hat[cell], smoothstep(2, 0, gap[cell])));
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
  const hairNearby = blur(classMask(classes, "hair", "headwear"), 14).data;
  const distanceFrom = (marked: (cell: number) => boolean): Float32Array => nearestMarked(rgb, marked).distance.data;
  // A scarf's lower part lies on the shoulders.
  const hatCells = (HEAD_GRID.columns * (centreY - HEAD_GRID.y)) / HEAD_GRID.step;
  const fromHat = distanceFrom((cell) => cell < hatCells && hat[cell] * head.data[cell] > 0.5);
  const fromClothes = distanceFrom((cell) => cell >= hatCells && clothes[cell] > 0.5);
  // The mesh's own edge often overlaps a collar, which must not pin the jaw.
  const onFace = blur(
    scalarField(HEAD_GRID, (_x, _y, cell) => Number(gap[cell] === 0)),
    5,
  ).data;
  const fromCover = distanceFrom((cell) => covers.data[cell] > 0.5 && (clothes[cell] < 0.5 || onFace[cell] > 0.95));
  const fromCut = distanceFromCut(aligned, gap);
  const [follow, pliable] = [createField(HEAD_GRID, 1), createField(HEAD_GRID, 1)];
  eachCell(HEAD_GRID, (x, y, cell) => {
    const downwards = (y - centreY) / (Math.hypot(x - centreX, y - centreY) + 1);
    // Beside the face, what is not hair is a shoulder.
    const shoulder = 0.8 * smoothstep(-0.35, 0.1, downwards) * smoothstep(0.35, 0.1, hairNearby[cell]);
    const below = Math.max(shoulder, smoothstep(-0.1, 0.85, downwards));
    const reach = mix(REACH.above, REACH.below, below);
    const free = own.data[cell] * smoothstep(0, REACH.cut, fromCut[cell]);
    const loose = smoothstep(1, 0.1, gap[cell] / Math.max(SEAM.collar, gap[cell] + fromClothes[cell]));
    const withFace = Math.min(mix(1, loose, below), smoothstep(reach, mix(0.6, 0.05, below) * reach, gap[cell]));
    const withHat = (1 - below) * smoothstep(REACH.hat, 0.2 * REACH.hat, fromHat[cell]);
    follow.data[cell] = free * Math.max(withFace, withHat);
    pliable.data[cell] = own.data[cell] * loose * smoothstep(0, SEAM.cover, fromCover[cell] - HEAD_GRID.step);
  });

  return { faceDepth, fromFace, person, head, own, follow, pliable };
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
