// What the photo tells of the eyes: their whites, irises and lashes.
import { gridOver, luma, scalarField } from "../../../base/field";
import { blur } from "../../../base/filters";
import { boundsOf, centreOf, pointsOf, scaleOf } from "../../../base/geometry";
import { EYES, type Eye, outlineOf } from "../../../base/landmarks";
import { clamp, mix, smoothstep, sum } from "../../../base/maths";
import type { Mesh } from "../../../base/mesh";
import { onCheeks } from "../../shared/cheeks";
import { edgesOf } from "../../shared/edges";
import { headAxes } from "../../shared/head-axes";
import type { PhotoFace } from "../../shared/photo-face";
import { meanUnder, predictColour } from "../colours";
import { gapOf } from "../openings";
import { irisWidth, offsetFromLens } from "./gaze";
import { type Disc, type IrisPicture, fitIris, fromCentre, readIris } from "./iris";

/** In millimetres. */
const IRIS_RADIUS = 5.7;
/** The gaps between the lids at which an iris, and the white, begin to show and show well. */
const SHOWN_GAP = { iris: [2.2, 4], white: [3.5, 6] };
/** The whites from the skin, for closed eyes: a regression on 700 portraits, made a little brighter by eye. */
const WHITE_COLOUR = { lightness: [0.55, -0.15], red: [0.3, 0], blue: [0.3, 0.01] };
/** An eye that shows less than this share of what the other does takes the other's iris. */
const POOR_VIEW = 0.62;
/** The share of an eye's detail that is finer than half a frame unit: in a blurred photo, and in a sharp one. */
const FINE_SHARE = [0.16, 0.27];

export interface Lashes {
  /** From 0 to 1. */
  darkness: number;
  colour: number[];
}

export interface EyeInPhoto {
  /** Where its iris is. */
  disc: Disc;
  /** The best picture of an iris, which may be the other eye's. */
  iris: IrisPicture;
  /** From 0 to 1: whether its own white can be used. */
  ownWhite: number;
  white: number[];
  lashes: Lashes;
  /** From 0 to 1: how sharply it is focused. */
  sharpness: number;
}

function measureEye(face: PhotoFace, mesh: Mesh, eye: Eye): EyeInPhoto & { area: number } {
  const step = 1 / clamp(scaleOf(face.aligned.toPhoto), 3, 4);
  const rgb = face.closeUp(gridOver(boundsOf(pointsOf(mesh, outlineOf(eye)), 3), step));
  const grey = scalarField(rgb, (_x, _y, cell) => luma(rgb.data, 3 * cell));
  const [edges, gap] = [edgesOf(mesh, eye), gapOf(mesh, eye)];
  const [shown, whiteShown] = [SHOWN_GAP.iris, SHOWN_GAP.white].map(([least, enough]) =>
    smoothstep(least, enough, gap),
  );
  const guess: Disc = {
    centre: centreOf(mesh, eye.iris),
    radius: IRIS_RADIUS * headAxes(mesh).scale,
    width: irisWidth(offsetFromLens(mesh)[0]),
  };
  const disc = shown ? fitIris(grey, edges, guess) : guess;

  const skin = onCheeks(face.aligned.rgb, mesh);
  const seen = meanUnder(
    rgb,
    (x, y, at) => Number(edges.depth(x, y) > 0.2 && fromCentre(disc, x, y) > 1.12) * grey.data[at / 3] ** 4,
  );
  const white = predictColour(WHITE_COLOUR, [skin]).map((value, c) => mix(value, seen[c], luma(seen) && whiteShown));

  const onLashes = (x: number, y: number): number => Number(!edges.beyond(x) && Math.abs(edges.top(x) - y - 0.8) < 1);
  const [fine, coarse] = [0.4, 1.5].map((sigma) =>
    sum([...blur(grey, sigma).data.map((value, cell) => Math.abs(value - grey.data[cell]))]),
  );
  const lashes: Lashes = {
    darkness: smoothstep(0.8, 0.25, luma(meanUnder(rgb, onLashes)) / (luma(skin) + 0.01)),
    colour: meanUnder(rgb, (x, y, at) => onLashes(x, y) / (grey.data[at / 3] + 0.05) ** 4).map((value) => 0.7 * value),
  };
  const sharpness = smoothstep(FINE_SHARE[0], FINE_SHARE[1], fine / (coarse + 1e-6));
  const iris = readIris(rgb, edges, disc, shown);
  return { disc, iris, ownWhite: shown, white, lashes, sharpness, area: shown * gap * (edges.right - edges.left) };
}

/** For each of `EYES`. */
export function measureEyes(face: PhotoFace, mesh: Mesh): EyeInPhoto[] {
  const eyes = EYES.map((eye) => measureEye(face, mesh, eye));
  return eyes.map((eye, i) => {
    const other = eyes[1 - i];
    // The far eye of a turned head, or one that winks.
    if (eye.area < POOR_VIEW * other.area)
      return {
        ...eye,
        disc: { ...eye.disc, radius: other.disc.radius },
        iris: other.iris,
        ownWhite: 0,
        white: other.white,
      };
    return {
      ...eye,
      disc: {
        ...eye.disc,
        radius: mix(eye.disc.radius, other.disc.radius, other.area < POOR_VIEW * eye.area ? 0 : 0.5),
      },
    };
  });
}
