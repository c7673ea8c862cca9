// A closed eye. The network makes a photograph of an average lid, and then lashes are drawn one by one.
// training/mien_training/averages/lid.py learns the average.
import { type Field, createField, eachCell, luma, sample, scalarField } from "../../../base/field";
import { blur, weightedBlur } from "../../../base/filters";
import { clamp, mix, range, smoothstep } from "../../../base/maths";
import { lazy } from "../../../base/memo";
import { PEDESTAL } from "../../layers";
import type { Edges } from "../../shared/edges";
import { noise } from "../../shared/noise";
import type { PhotoFace } from "../../shared/photo-face";
import { learntField } from "../learnt";
import learnt from "./lid.json";
import type { Lashes } from "./measure";

/** All in frame units. How blurred the network expects the drawing. */
export const CLOSED_BLUR = 0.35;
/** How far the hole reaches above the open eye, and from the line where the lids meet. */
const HOLE = { above: 6, below: 6.5, beside: 4.5 };
/** The blur with which the tone around the hole is carried across it. */
const TONE_BLUR = 3;
/**
 * The average's lashes are a band of log lightness `below` this. Single lashes are drawn over it, so only a share of it
 * stays, for `fair` lashes and for `dark` ones. It hangs from the lid's edge by `drop`.
 */
const LASH_BAND = { below: -0.1, fair: 0.3, dark: 0.55, drop: 0.4 };
/** An average is flatter than any one eye. */
const LID_CONTRAST = 1.1;
/** Where the lid's texture comes from, the size of what counts as texture, the share of it that is added, and the most, past which it is a mole. */
const TEXTURE = { below: 24, size: 0.9, share: 0.85, most: 0.08 };
/** `lean` is how far the outermost go sideways for each unit of their length. They gather in tufts, on a dark line. */
const LASHES = { count: 120, tuft: 4, length: 3.7, width: 0.16, lean: 1.1, roots: 0.5 };

/** The line where the lids meet: an arc through the corners. `across` runs from 0 at the left one to 1. */
export function seamOf({ left, right, top, bottom }: Edges, outerIsRight: boolean) {
  const [first, middle, last] = [0.08, 0.5, 0.92]
    .map((across) => mix(left, right, across))
    .map((x) => (top(x) + bottom(x)) / 2);
  const across = (x: number): number => (x - left) / (right - left);
  const height = (x: number): number => {
    const t = clamp(across(x) - 0.5, -0.55, 0.55) / 0.42;
    return middle + (t * (last - first)) / 2 + t * t * ((first + last) / 2 - middle);
  };
  return { left, right, height, outerIsRight };
}

type Seam = ReturnType<typeof seamOf>;

const averageLid = lazy(() => learntField(learnt, learnt.logs, Int8Array));

/**
 * Lays the average closed eye into `picture`, in the tone of what surrounds it (Poisson cloning), and returns the hole.
 * `openTop` is the height of the open eye's lid, and `spared` is 1 where no lid may be drawn.
 */
export function drawClosedLid(
  picture: Field,
  { left, right, height, outerIsRight }: Seam,
  openTop: number,
  spared: Field,
  { darkness }: Lashes,
): Float32Array {
  const { data } = picture;
  const [middle, scale] = [(left + right) / 2, learnt.width / (right - left)];
  const above = height(middle) - openTop + HOLE.above;
  const [hole, rim] = [new Float32Array(data.length / 3), new Float32Array(data.length / 3)];
  const [lid, gaps, logs] = [createField(picture, 3), createField(picture, 3), new Float32Array(3)];
  eachCell(picture, (x, y, cell) => {
    const down = y - height(x);
    const reach = Math.hypot((x - middle) / (middle - left + HOLE.beside), down / (down < 0 ? above : HOLE.below));
    hole[cell] = smoothstep(1.1, 0.8, reach) * (1 - spared.data[cell]);
    rim[cell] = smoothstep(0.7, 0.9, reach) * smoothstep(1.3, 1.1, reach) * (1 - spared.data[cell]);
    sample(averageLid(), scale * (outerIsRight ? right - x : x - left), down - LASH_BAND.drop, logs);
    const paling = (1 - mix(LASH_BAND.fair, LASH_BAND.dark, darkness)) * Math.max(0, LASH_BAND.below - luma(logs));
    for (let c = 0, at = 3 * cell; c < 3; c++, at++) {
      lid.data[at] = LID_CONTRAST * (logs[c] + paling);
      gaps.data[at] = Math.log(data[at] + PEDESTAL) - lid.data[at];
    }
  });
  // The open eye's lashes, and spectacle frames, reach the rim and are unlike the skin there.
  const rough = weightedBlur(gaps, rim, TONE_BLUR).data;
  const skin = rim.map(
    (weight, cell) => weight * smoothstep(0.4, 0.1, Math.abs(luma(gaps.data, 3 * cell) - luma(rough, 3 * cell) - 0.05)),
  );
  const tone = weightedBlur(gaps, skin, TONE_BLUR).data;
  data.forEach(
    (value, at) =>
      (data[at] = mix(value, clamp(Math.exp(lid.data[at] + tone[at]) - PEDESTAL, 0, 1), hole[Math.floor(at / 3)])),
  );
  return hole;
}

/** The network draws a lid too smooth, so it takes the pores of the cheek below it. */
export function withTexture(picture: Field, hole: Float32Array, face: PhotoFace): Field {
  const cheek = face.closeUp({ ...picture, y: picture.y + TEXTURE.below });
  const smooth = blur(cheek, TEXTURE.size).data;
  const detail = scalarField(
    cheek,
    (_x, _y, cell) => (luma(cheek.data, 3 * cell) + 0.02) / (luma(smooth, 3 * cell) + 0.02) - 1,
  ).data;
  // A frame or a wrinkle on the cheek is not texture.
  const roughness = blur(createField(cheek, 1, detail.map(Math.abs)), 1.5).data;
  const data = picture.data.map((value, at) => {
    const cell = Math.floor(at / 3);
    return (
      value *
      (1 +
        TEXTURE.share *
          hole[cell] *
          clamp(detail[cell], -TEXTURE.most, TEXTURE.most) *
          smoothstep(0.11, 0.07, roughness[cell]))
    );
  });
  return { ...picture, data };
}

export function withLashes(picture: Field, { left, right, height, outerIsRight }: Seam, own: Lashes): Field {
  const [{ step, columns }, { darkness, colour }] = [picture, own];
  const cover = new Float32Array(picture.data.length / 3);
  eachCell(picture, (x, y, cell) => {
    const within = smoothstep(1.2, -1.5, Math.max(left - x, x - right));
    cover[cell] = LASHES.roots * within * smoothstep(0.75, 0, Math.abs(y - height(x) - 0.1));
  });
  const way = outerIsRight ? 1 : -1;
  for (const lash of range(LASHES.count)) {
    const random = (kind: number, of = lash): number => clamp(noise(of, 2 * kind + Number(outerIsRight)), -2, 2);
    const outer = 0.1 + (0.9 * (lash + 0.5 * random(0))) / LASHES.count;
    const rootX = mix(left, right, outerIsRight ? outer : 1 - outer);
    const rootY = height(rootX) + 0.3 * random(1);
    const length =
      LASHES.length *
      smoothstep(-0.15, 0.55, outer) *
      mix(0.85, 1.05, darkness) *
      (0.78 + 0.17 * random(2) + 0.08 * random(5, Math.floor(lash / LASHES.tuft)));
    const inTuft = ((lash % LASHES.tuft) / (LASHES.tuft - 1) - 0.5) * 0.25;
    const lean =
      way *
      (LASHES.lean * (1.35 * outer - 0.42) -
        inTuft +
        0.17 * random(3, Math.floor(lash / LASHES.tuft)) +
        0.12 * random(4));
    for (let along = 0; along < length; along += step / 2) {
      const share = along / length;
      const u = (rootX + lean * along * (0.5 + 0.5 * share) - picture.x) / step - 0.5,
        v = (rootY + along * (1 - 0.25 * share * Math.abs(lean)) - picture.y) / step - 0.5;
      const ink = (LASHES.width * (1 - 0.75 * share)) / step / 2;
      for (const [du, dv] of [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 1],
      ])
        cover[(Math.floor(v) + dv) * columns + Math.floor(u) + du] +=
          ink * Math.abs(1 - du - (u % 1)) * Math.abs(1 - dv - (v % 1));
    }
  }
  const density = mix(0.45, 1.15, darkness);
  const data = picture.data.map((value, at) => {
    const cell = Math.floor(at / 3);
    return mix(Math.min(value, colour[at % 3]), value, Math.exp(-density * cover[cell]));
  });
  return { ...picture, data };
}
