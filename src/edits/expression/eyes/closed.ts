// A closed eye. The network makes a photograph of the lid's drawing, and then its lashes are drawn one by one.
import { type Field, createField, eachCell, luma, scalarField, valueAt } from "../../../base/field";
import { blur, weightedBlur } from "../../../base/filters";
import { clamp, median, mix, range, smoothstep } from "../../../base/maths";
import type { Edges } from "../../shared/edges";
import { noise } from "../../shared/noise";
import type { PhotoFace } from "../../shared/photo-face";
import type { Lashes } from "./measure";

/** All in frame units. How blurred the network expects the drawing. */
export const CLOSED_BLUR = 0.6;
/** How far the hole reaches above the open eye, and from the line where the lids meet. */
const HOLE = { above: 6, below: 6.5, beside: 5.5 };
/** Lashes grey the skin around an open eye, so a lid takes this much of the cheek's hue. */
const CHEEK_HUE = 0.55;
/** Where the lid's texture comes from, the size of what counts as texture, and the share of it that is added. */
const TEXTURE = { below: 24, size: 0.9, share: 0.85 };
/** `lean` is how far the outermost go sideways for each unit of their length. They gather in tufts, on a dark line. */
const LASHES = { count: 120, tuft: 4, length: 3.7, width: 0.16, lean: 1.1, roots: 0.55 };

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

/** Draws over `picture`, in which the lid has been moved down already from the height `openTop`. Returns the hole. */
export function drawClosedLid(
  picture: Field,
  { left, right, height }: Seam,
  cheek: number[],
  openTop: number,
  spared: Field,
): Float32Array {
  const { data } = picture;
  const [hole, skin] = [new Float32Array(data.length / 3), new Float32Array(data.length / 3)];
  const middle = (left + right) / 2;
  const above = height(middle) - openTop + HOLE.above;
  const beyond = (x: number): number => Math.max(left - x, x - right);
  eachCell(picture, (x, y, cell) => {
    const down = y - height(x);
    const reach = down < 0 ? above : HOLE.below;
    hole[cell] =
      smoothstep(1.12, 0.78, Math.hypot((x - middle) / (middle - left + HOLE.beside), down / reach)) *
      (1 - valueAt(spared, x, y));
    skin[cell] = hole[cell] * smoothstep(1.5, 3, Math.abs(down) + Math.max(0, beyond(x)));
  });
  // The open eye's lashes and crease are darker than the lid that they lie on.
  const usual = median([...skin].flatMap((weight, cell) => (weight > 0.5 ? [luma(data, 3 * cell)] : []))) + 0.01;
  const weights = skin.map((weight, cell) => weight * smoothstep(0.7, 1.05, (luma(data, 3 * cell) + 0.01) / usual) * smoothstep(1.5, 1.2, luma(data, 3 * cell) / usual));
  const lid = weightedBlur(picture, weights, 2.2).data;

  eachCell(picture, (x, y, cell) => {
    if (!hole[cell]) return;
    const down = y - height(x);
    const within = smoothstep(1.5, -4, beyond(x));
    const flat = hole[cell] * mix(0.85, 1, smoothstep(4.5, 2.5, Math.abs(down))) * smoothstep(5, 2, beyond(x));
    // The lid lies on a ball, and turns away from the light towards its edge. Its lashes shade the skin below.
    const shadow = within * (down < 0 ? 0.24 * smoothstep(4, 0, -down) : 0.3 * smoothstep(5, 0, down));
    const line = 0.4 * smoothstep(1.5, -1.5, beyond(x)) * smoothstep(1.3, 0, Math.abs(down - 0.2));
    const cheekGain = luma(lid, 3 * cell) / (luma(cheek) + 1e-3);
    for (let c = 0, at = 3 * cell; c < 3; c++, at++)
      data[at] =
        mix(data[at], mix(lid[at], cheekGain * cheek[c], CHEEK_HUE), flat) *
        (1 - shadow * (c ? 1.05 : 0.85)) *
        (1 - line);
  });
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
    return value * (1 + TEXTURE.share * hole[cell] * detail[cell] * smoothstep(0.11, 0.07, roughness[cell]));
  });
  return { ...picture, data };
}

export function withLashes(picture: Field, { left, right, height, outerIsRight }: Seam, own: Lashes): Field {
  const [{ step, columns }, { darkness, colour }] = [picture, own];
  const cover = new Float32Array(picture.data.length / 3);
  eachCell(picture, (x, y, cell) => {
    const within = smoothstep(0.5, -2.5, Math.max(left - x, x - right));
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
  const density = mix(0.6, 1.25, darkness);
  const data = picture.data.map((value, at) => {
    const cell = Math.floor(at / 3);
    return mix(Math.min(value, colour[at % 3]), value, Math.exp(-density * cover[cell]));
  });
  return { ...picture, data };
}
