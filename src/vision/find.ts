import { partition } from "es-toolkit";
import type { Checkpoint } from "../base/download";
import { type Point, distance } from "../base/geometry";
import { range } from "../base/maths";
import type { Mesh } from "../base/mesh";
import type { Pyramid } from "../image/pyramid";
import { type FaceBox, boxOf, sameFace } from "./box";
import { DETECTORS, DETECTOR_INPUT, type Detection, detect, distinct } from "./detector";
import { type Landmarks, findLandmarks } from "./landmarker";
import type { FaceNetworks } from "./networks";

const MOST_FACES = 250;
/** Below this side, in pixels, a face has no features to edit. */
const SMALLEST_FACE = 16;
const QUARTER_TURNS = range(4).map((turn) => (turn * Math.PI) / 2);
const OVERLAP = 0.2;
/** The side of the smallest tiles that cover every photo, as a share of its extent. */
const FINE_TILE = 0.28;
/** A face under this share of a tile's side is found only some of the time. */
const UNRELIABLE_FACE = 0.07;
// Faces score above 0.8 and 15; foliage, toys and dogs stay under one or the other.
const LIKELY_LOGIT = 0.2;
const CLEAR_PRESENCE = 11;

export interface FoundFace extends Detection {
  mesh: Mesh;
}

/** Squares of one side that cover the photo, overlapping enough that a small face lies whole in one. */
function tiles({ width, height }: Pyramid["full"], side: number, angles: number[]): FaceBox[] {
  const [xs, ys] = [width, height].map((length) => {
    const count = Math.max(1, Math.ceil((length - side) / (side * (1 - OVERLAP)) + 0.85));
    return range(count).map((i) => (count === 1 ? length / 2 : side / 2 + (i * (length - side)) / (count - 1)));
  });
  return angles.flatMap((angle) => ys.flatMap((y) => xs.map((x): FaceBox => ({ centre: [x, y], side, angle }))));
}

/** The first look only centres the second. */
const settleLandmarks = ({ landmarks }: FaceNetworks, photo: Pyramid, box: FaceBox): Landmarks =>
  findLandmarks(landmarks, photo, boxOf(findLandmarks(landmarks, photo, box).mesh));

/** Looks closely at a candidate, upright and centred. Its logit is the lesser of the two detectors'. */
function examine(networks: FaceNetworks, photo: Pyramid, candidate: FaceBox): FoundFace | undefined {
  const closeLook = (output: string, box: FaceBox): Detection | undefined =>
    detect(networks.detector, output, photo, { ...box, side: 3.5 * box.side }, -1).find((other) =>
      sameFace(other, box),
    );
  const first = closeLook(DETECTORS.dense, candidate);
  const second = first && closeLook(DETECTORS.sparse, first);
  if (!second) return undefined;
  const { mesh, presence } = settleLandmarks(networks, photo, second);
  const box = boxOf(mesh);
  if (presence < CLEAR_PRESENCE || box.side < SMALLEST_FACE || !sameFace(box, second)) return undefined;
  return { ...box, mesh, logit: Math.min(first.logit, second.logit) };
}

/** The clear faces in some squares, apart from those that are `known`. */
async function search(
  networks: FaceNetworks,
  photo: Pyramid,
  squares: FaceBox[],
  known: FoundFace[],
  checkpoint: Checkpoint,
): Promise<FoundFace[]> {
  const candidates: Detection[] = [];
  for (const [i, square] of squares.entries()) {
    await checkpoint((0.7 * i) / squares.length);
    candidates.push(...detect(networks.detector, DETECTORS.dense, photo, square, LIKELY_LOGIT));
  }
  const faces: FoundFace[] = [];
  const likely = distinct(candidates)
    .filter((candidate) => !known.some((face) => sameFace(face, candidate)))
    .slice(0, MOST_FACES - known.length);
  for (const [i, candidate] of likely.entries()) {
    await checkpoint(0.7 + (0.3 * i) / likely.length);
    const face = examine(networks, photo, candidate);
    if (face && !known.some((other) => sameFace(other, face))) faces.push(face);
  }
  return distinct(faces);
}

/**
 * Adds the faces that tiles of `side` are too coarse for. Small faces come in groups, so tiles of half that side are
 * searched only around those already found, or everywhere if the photo has shown no face at all.
 */
async function addSmallFaces(
  networks: FaceNetworks,
  photo: Pyramid,
  side: number,
  found: FoundFace[],
  checkpoint: Checkpoint,
): Promise<FoundFace[]> {
  const faces = [...found];
  let unseen = tiles(photo.full, side / 2, [0]);
  const nearSmallFace = ({ centre }: FaceBox): boolean =>
    faces.some((face) => face.side < UNRELIABLE_FACE * side && distance(face.centre, centre) < side / 2);
  while (faces.length < MOST_FACES) {
    const [next, rest] = partition(unseen, (tile) => !faces.length || nearSmallFace(tile));
    if (!next.length) break;
    faces.push(...(await search(networks, photo, next, faces, checkpoint)));
    unseen = rest;
  }
  return faces;
}

/** Every clear face, largest first. */
export async function findFaces(networks: FaceNetworks, photo: Pyramid, checkpoint: Checkpoint): Promise<FoundFace[]> {
  const { width, height } = photo.full;
  const extent = Math.sqrt(width * height);
  const fine = FINE_TILE * extent;
  const squares = [
    // The detector misses a face that fills its square.
    ...tiles(photo.full, 2.4 * extent, QUARTER_TURNS),
    ...tiles(photo.full, Math.min(Math.max(width, height), 2 * extent) * 1.1, QUARTER_TURNS),
    ...tiles(photo.full, 0.62 * extent, QUARTER_TURNS),
    ...(fine > DETECTOR_INPUT / 2 ? tiles(photo.full, fine, [0]) : []),
  ];
  const clear = await search(networks, photo, squares, [], checkpoint);
  // Smaller tiles would show the detector no more of the photo's pixels.
  const faces =
    fine / 2 < DETECTOR_INPUT ? clear : await addSmallFaces(networks, photo, fine, clear, () => checkpoint(1));
  return faces.sort((a, b) => b.side - a.side);
}

/** The face at a place where the user says there is one, on weaker evidence than `findFaces` asks. */
export async function findFaceAt(
  networks: FaceNetworks,
  photo: Pyramid,
  place: Point,
  checkpoint: Checkpoint,
): Promise<FoundFace | undefined> {
  const longest = Math.max(photo.full.width, photo.full.height);
  const sides = range(7)
    .map((step) => (2 * longest) / 2.2 ** step)
    .filter((side) => side > 3 * SMALLEST_FACE);
  const candidates: Detection[] = [];
  for (const [i, side] of sides.entries()) {
    await checkpoint(i / sides.length);
    for (const angle of range(6).map((step) => (step * Math.PI) / 3)) {
      const found = detect(networks.detector, DETECTORS.dense, photo, { centre: place, side, angle }, -2);
      candidates.push(...found.filter((box) => distance(box.centre, place) < 0.7 * box.side));
    }
  }
  for (const candidate of candidates.sort((a, b) => b.logit - a.logit).slice(0, 6)) {
    const { mesh, presence } = settleLandmarks(networks, photo, candidate);
    if (presence > 0) return { ...boxOf(mesh), mesh, logit: candidate.logit };
  }
  return undefined;
}
