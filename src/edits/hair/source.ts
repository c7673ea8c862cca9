// What the matte is made from: a picture and its rough masks, from a photo or from a generated frame.
import { FRAME_RECT, type Field, createField, gridOver, resample, scalarField, valueAt } from "../../base/field";
import { blur } from "../../base/filters";
import { centreOf, distance, insetIn, pointOf, scaleOf } from "../../base/geometry";
import { CHIN, EYES, LEFT_SIDE, NOSE_TIP, OUTER_LIPS, RIGHT_SIDE, outlineOf } from "../../base/landmarks";
import { mean, smoothstep } from "../../base/maths";
import { FRAME, type Mesh } from "../../base/mesh";
import { rasterise } from "../../base/rasterise";
import { FRAME_CHANNELS, HAIR_MASK, PERSON_MASK, frameField } from "../../networks/frame";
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
  /** What no wisp is looked for on: hats, glasses, eyes and covers. */
  excluded: Field;
  /** The share of each cell that is this person's to dye. */
  own: Field;
}

const WHITE = [1, 1, 1];
/** Hair that runs out of the surround loses its dye over these distances. Long hair leaves it at the bottom. */
const FADE = { edge: 16, bottom: 70 };

const insideSurround = (x: number, y: number): number =>
  smoothstep(0, FADE.edge, insetIn(SURROUND, x, y)) * smoothstep(0, FADE.bottom, SURROUND.y + SURROUND.height - y);

export function photoSource(
  { rgb, mesh, neighbours, toPhoto, grain }: AlignedFace,
  classes: Field,
  scene: SceneColour,
): HairSource {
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
    excluded: classMask(classes, "headwear", "glasses", "eyes", "cover"),
    own: scalarField(classes, (x, y, cell) => own[cell] * insideSurround(x, y)),
  };
}

const FRAME_GRID = gridOver(FRAME_RECT, 2);
/** Each brow as a strip between its five upper points and its five lower ones. */
const BROW_TRIANGLES = Uint32Array.from(
  EYES.flatMap(({ brow }) =>
    [0, 1, 2, 3].flatMap((i) => [brow[i], brow[i + 1], brow[9 - i], brow[i + 1], brow[8 - i], brow[9 - i]]),
  ),
);

/** The generator's hair mask takes in the beard, which is told from the hair by its place. */
export function generatedSource({ frame, mesh }: Drawing): HairSource {
  const drawn = frameField(frame);
  const rgb = createField(drawn, 3);
  for (let at = 0; at < rgb.data.length; at++)
    rgb.data[at] = drawn.data[FRAME_CHANNELS * Math.floor(at / 3) + (at % 3)];
  const [left, right] = [LEFT_SIDE, RIGHT_SIDE].map((side) => centreOf(mesh, side));
  const [mouth, chin] = [centreOf(mesh, outlineOf(OUTER_LIPS)), pointOf(mesh, CHIN)];
  const jaw = ellipse(
    [mean([left[0], right[0], chin[0]]), mouth[1]],
    0.56 * distance(left, right),
    1.15 * distance(pointOf(mesh, NOSE_TIP), chin),
    0.85,
  );
  const eyes = EYES.map((eye) => ellipse(centreOf(mesh, outlineOf(eye)), 20, 10));
  const browDepths = rasterise(createField(FRAME_GRID, 0), mesh, BROW_TRIANGLES, new Float32Array());
  const mask = (x: number, y: number): number => valueAt(drawn, x, y, HAIR_MASK);
  const hair = scalarField(FRAME_GRID, (x, y) => mask(x, y) * (1 - jaw.share(x, y)));
  return {
    rgb,
    mesh,
    scale: frame.size / FRAME,
    grain: 0,
    white: WHITE,
    hair,
    brows: blur(
      scalarField(FRAME_GRID, (_x, _y, cell) => Number(browDepths[cell] < Infinity) * (1 - hair.data[cell])),
      1,
      1,
    ),
    beard: scalarField(FRAME_GRID, (x, y) => mask(x, y) * jaw.share(x, y)),
    skin: scalarField(FRAME_GRID, (x, y, cell) => Math.max(0, valueAt(drawn, x, y, PERSON_MASK) - hair.data[cell])),
    excluded: scalarField(FRAME_GRID, (x, y) => Math.max(eyes[0].share(x, y), eyes[1].share(x, y))),
    own: scalarField(FRAME_GRID, () => 1),
  };
}
