// Where the people are in a whole photo. Several views vote, and a closer one counts for more.
import { type Field, channelsOf, createField, eachCell, gridOver, resample, scalarField, valueAt } from "../base/field";
import { IDENTITY, type Rect, type Similarity, apply, insetIn, invert, scaleOf, transformRect } from "../base/geometry";
import { clamp, smoothstep } from "../base/maths";
import { FRAME, type Mesh } from "../base/mesh";
import type { Pyramid } from "../image/pyramid";
import { type Frame, HAIR_MASK, PERSON_MASK, frameField } from "../networks/frame";
import { alignment } from "./align";
import { SURROUND } from "./aligned-face";
import type { AnalysisNetworks } from "./networks";
import { classMask, classProbabilities } from "./parsing";
import { parseSurround, segmentPerson } from "./segment";

/** Rough masks, from 0 to 1, and the picture that they belong to. All lie on one grid, in the picture's pixels. */
export interface People {
  rgb: Field;
  person: Field;
  hair: Field;
}

const MOST_CELLS = 400_000;
/** A head and its body down to the hips, in the aligned frame. */
const BODY: Rect = { x: -384, y: -128, width: 4 * FRAME, height: 4 * FRAME };
/** The share of a view's side over which its vote fades, as a network sees least at its edges. */
const VIEW_FADE = 0.12;
/** The parser's vote beside the segmenter's on the same view. Clothes are the segmenter's to find. */
const PARSER_WEIGHT = { head: 3, body: 0.3 };
/** A lone patch with less area than a square of this side, on the smallest face, is no person. A face is about 140. */
const SPECK = 90;
/** No vote is surer than this logit. */
const SUREST = 5;

function coloursOf(photo: Pyramid): Field {
  const { width, height } = photo.full;
  const step = Math.max(1, Math.sqrt((width * height) / MOST_CELLS));
  const level = Math.round(Math.log2(step));
  const pixels = photo.level(level);
  const field = createField({ x: 0, y: 0, step: 2 ** level, columns: pixels.width, rows: pixels.height }, 3);
  for (let at = 0; at < field.data.length; at++) field.data[at] = pixels.data[at + Math.floor(at / 3)] / 255;
  return resample(field, gridOver({ x: 0, y: 0, width, height }, step));
}

/** Clears each joined patch of a mask whose area is under `least`, in place. */
function removeSpecks({ data, columns, step }: Field, least: number): void {
  const seen = new Uint8Array(data.length);
  for (let first = 0; first < data.length; first++) {
    if (seen[first] || data[first] <= 0.5) continue;
    const patch = [first];
    seen[first] = 1;
    for (const cell of patch) {
      const column = cell % columns;
      for (const next of [
        cell - columns,
        cell + columns,
        cell - Number(column > 0),
        cell + Number(column < columns - 1),
      ]) {
        if (seen[next] || !(data[next] > 0.5)) continue;
        seen[next] = 1;
        patch.push(next);
      }
    }
    if (patch.length * step ** 2 < least) for (const cell of patch) data[cell] = 0;
  }
}

export async function findPeople(networks: AnalysisNetworks, photo: Pyramid, meshes: Mesh[]): Promise<People> {
  const rgb = coloursOf(photo);
  const [votes, weights, hair] = [0, 1, 2].map(() => createField(rgb, 1));

  /** Visits the cells that a view shows, with their place in it and how much that place counts. */
  function eachShown(
    square: Rect,
    toPhoto: Similarity,
    visit: (x: number, y: number, cell: number, weight: number) => void,
  ): void {
    const [toView, bounds] = [invert(toPhoto), transformRect(square, toPhoto)];
    eachCell(rgb, (photoX, photoY, cell) => {
      if (insetIn(bounds, photoX, photoY) < 0) return;
      const [x, y] = apply(toView, [photoX, photoY]);
      const fade = smoothstep(0, VIEW_FADE * square.width, insetIn(square, x, y));
      if (fade) visit(x, y, cell, fade / (square.width * scaleOf(toPhoto)));
    });
  }
  function vote(cell: number, probability: number, weight: number): void {
    const sure = clamp(probability, 1e-6, 1 - 1e-6);
    votes.data[cell] += weight * clamp(Math.log(sure / (1 - sure)), -SUREST, SUREST);
    weights.data[cell] += weight;
  }
  function segment(square: Rect, toPhoto: Similarity): void {
    const mask = segmentPerson(networks, photo, toPhoto, square);
    eachShown(square, toPhoto, (x, y, cell, weight) => vote(cell, valueAt(mask, x, y), weight));
  }

  const { width, height } = photo.full;
  const side = 1.04 * Math.max(width, height);
  segment({ x: (width - side) / 2, y: (height - side) / 2, width: side, height: side }, IDENTITY);
  for (const mesh of meshes) {
    const toPhoto = alignment(mesh);
    if (BODY.width * scaleOf(toPhoto) < 1.5 * side) segment(BODY, toPhoto);
    segment(SURROUND, toPhoto);
    const classes = classProbabilities(await parseSurround(networks, photo, toPhoto), gridOver(SURROUND, 2));
    const [background, strands] = [classMask(classes, "background"), classMask(classes, "hair")];
    eachShown(SURROUND, toPhoto, (x, y, cell, weight) => {
      const onHead =
        smoothstep(FRAME, 0.75 * FRAME, y) *
        smoothstep(1.2 * FRAME, 0.6 * FRAME, Math.hypot(x - FRAME / 2, y - FRAME / 2));
      vote(cell, 1 - valueAt(background, x, y), weight * (PARSER_WEIGHT.body + PARSER_WEIGHT.head * onHead));
      hair.data[cell] = Math.max(hair.data[cell], valueAt(strands, x, y));
    });
  }
  const person = scalarField(rgb, (_x, _y, cell) => 1 / (1 + Math.exp(-votes.data[cell] / weights.data[cell])));
  const smallest = Math.min(...meshes.map((mesh) => scaleOf(alignment(mesh))));
  removeSpecks(person, (SPECK * smallest) ** 2);
  return { rgb, person, hair };
}

/** The generator draws its own masks. */
export function peopleOfFrame(frame: Frame): People {
  const drawn = { ...frameField(frame), step: 1 };
  const [person, hair] = [PERSON_MASK, HAIR_MASK].map((mask) => channelsOf(drawn, mask, 1));
  return { rgb: channelsOf(drawn, 0, 3), person, hair };
}
