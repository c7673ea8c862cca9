// What the matte is made from: a picture and its rough masks, from a photo or from a generated frame.
import {
  FRAME_RECT,
  type Field,
  channelsOf,
  createField,
  eachCell,
  gridOver,
  resample,
  sample,
  scalarField,
  valueAt,
} from "../../base/field";
import { blur } from "../../base/filters";
import { apply, boundsOf, invert, insetIn, pointOf, pointsOf, scaleOf } from "../../base/geometry";
import { EYES, NOSE_TIP, OUTER_LIPS, OVAL, outlineOf } from "../../base/landmarks";
import { clamp, smoothstep } from "../../base/maths";
import { FRAME, type Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import { HAIR_MASK, PERSON_MASK, frameField } from "../../networks/frame";
import { type AlignedFace, SURROUND } from "../../vision/aligned-face";
import { classMask } from "../../vision/parsing";
import type { Drawing } from "../shared/photo-face";
import { ellipse } from "../shared/regions";
import { type SceneColour, inScene } from "../shared/scene-colour";
import { ownership } from "./ownership";

/** The masks lie on one grid, and run from 0 to 1. */
export interface HairSource {
  rgb: Field;
  mesh: Mesh;
  /** The picture's pixels for each unit of the aligned frame. */
  scale: number;
  /** The deviation of the picture's noise. */
  grain: number;
  /** How the picture would show a white surface. */
  white: number[];
  /** Anyone's hair. */
  hair: Field;
  brows: Field;
  beard: Field;
  skin: Field;
  /** What no wisp is looked for on: hats, glasses and covers. */
  excluded: Field;
  /** The share of each cell that is this person's to dye. */
  own: Field;
}

const WHITE = [1, 1, 1];
/** Hair that runs out of the surround loses its dye over these distances. Long hair leaves it at the bottom. */
const FADE = { edge: 16, bottom: 70 };

const insideSurround = (x: number, y: number): number =>
  smoothstep(0, FADE.edge, insetIn(SURROUND, x, y)) * smoothstep(0, FADE.bottom, SURROUND.y + SURROUND.height - y);

/** The parser's masks weaken this close to the photo's edge, and are carried this far past it, in the frame's units. */
const PHOTO_EDGE = { weak: 1, past: 24 };

/** The classes, with those just inside the photo's edge carried across it, so that hair which it cuts does not thin out. */
function acrossEdges(classes: Field, { toPhoto, bounds }: AlignedFace): Field {
  const [toFrame, inset] = [invert(toPhoto), PHOTO_EDGE.weak * scaleOf(toPhoto)];
  const carried = createField(classes, classes.channels, classes.data.slice());
  const values = new Float32Array(classes.channels);
  eachCell(classes, (x, y, cell) => {
    const [u, v] = apply(toPhoto, [x, y]);
    const depth = insetIn(bounds, u, v);
    if (depth > inset || depth < -PHOTO_EDGE.past * scaleOf(toPhoto)) return;
    sample(
      classes,
      ...apply(toFrame, [clamp(u, inset, bounds.width - inset), clamp(v, inset, bounds.height - inset)]),
      values,
    );
    carried.data.set(values, cell * classes.channels);
  });
  return carried;
}

export function photoSource(aligned: AlignedFace, parsed: Field, scene: SceneColour): HairSource {
  const { rgb, mesh, neighbours, toPhoto, grain } = aligned;
  const classes = acrossEdges(parsed, aligned);
  const heads = classMask(classes, "hair", "skin", "brows", "beard", "glasses", "headwear");
  const own = ownership(resample(rgb, classes), heads, mesh, neighbours);
  return {
    rgb,
    mesh,
    scale: scaleOf(toPhoto),
    grain,
    white: inScene(scene, WHITE),
    hair: classMask(classes, "hair"),
    brows: classMask(classes, "brows"),
    beard: classMask(classes, "beard"),
    skin: classMask(classes, "skin", "brows", "beard"),
    excluded: classMask(classes, "headwear", "glasses", "cover"),
    own: scalarField(classes, (x, y, cell) => own[cell] * insideSurround(x, y)),
  };
}

const UNDER_NOSE = 2;
const BEARD_AMOUNT = { none: 0.2, full: 0.8 };
const FRAME_GRID = gridOver(FRAME_RECT, 2);
/** Each brow as a strip between its five upper points and its five lower ones. */
const BROW_TRIANGLES = Uint32Array.from(
  EYES.flatMap(({ brow }) =>
    [0, 1, 2, 3].flatMap((i) => [brow[i], brow[i + 1], brow[9 - i], brow[i + 1], brow[8 - i], brow[9 - i]]),
  ),
);

/** The face's outline, as a fan. */
const FACE_TRIANGLES = Uint32Array.from(OVAL.flatMap((point, i) => [NOSE_TIP, point, OVAL[(i + 1) % OVAL.length]]));

function coveredBy(mesh: Mesh, triangles: Uint32Array): Float32Array {
  const depths = rasterise(createField(FRAME_GRID, 0), mesh, triangles, new Float32Array());
  return blur(
    scalarField(FRAME_GRID, (_x, _y, cell) => Number(depths[cell] < Infinity)),
    1,
    1,
  ).data;
}

/** The generator has no masks for brows and beard, so those are told by their places. `beard` is θ's amount of it. */
export function generatedSource({ frame, mesh }: Drawing, beard: number): HairSource {
  const drawn = frameField(frame);
  const rgb = channelsOf(drawn, 0, 3);
  const mouth = boundsOf(pointsOf(mesh, outlineOf(OUTER_LIPS)), 2);
  const lips = ellipse(
    [mouth.x + mouth.width / 2, mouth.y + mouth.height / 2],
    mouth.width / 2,
    mouth.height / 2,
    0.85,
  );
  const [brows, face] = [BROW_TRIANGLES, FACE_TRIANGLES].map((triangles) => coveredBy(mesh, triangles));
  const underNose = pointOf(mesh, UNDER_NOSE)[1];
  const jaw = scalarField(
    FRAME_GRID,
    (x, y, cell) => face[cell] * smoothstep(-2, 8, y - underNose) * (1 - lips.share(x, y)),
  ).data;
  const bearded = smoothstep(BEARD_AMOUNT.none, BEARD_AMOUNT.full, beard);
  // Its hair mask takes in a thick beard.
  const hair = scalarField(FRAME_GRID, (x, y, cell) => valueAt(drawn, x, y, HAIR_MASK) * (1 - bearded * jaw[cell]));
  return {
    rgb,
    mesh,
    scale: frame.size / FRAME,
    grain: 0,
    white: WHITE,
    hair,
    brows: scalarField(FRAME_GRID, (_x, _y, cell) => brows[cell] * (1 - hair.data[cell])),
    beard: scalarField(FRAME_GRID, (_x, _y, cell) => bearded * jaw[cell]),
    skin: scalarField(FRAME_GRID, (x, y, cell) => Math.max(0, valueAt(drawn, x, y, PERSON_MASK) - hair.data[cell])),
    excluded: createField(FRAME_GRID, 1),
    own: scalarField(FRAME_GRID, () => 1),
  };
}
