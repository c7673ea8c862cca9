// Closing an eye. The generator's shut eyes keep a slit and are soft, so the lid is made of the photo's own skin:
// its lash line slides down, and the room that it leaves takes the colour around the eye and the cheek's texture.
import { type Field, createField, eachCell, gridOver, luma, resample, sample, valueAt } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { boundsOf, pointsOf } from "../../base/geometry";
import { type Eye, outlineOf } from "../../base/landmarks";
import { clamp, median, mix, range, smoothstep } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { Theta } from "../../confignet/parameters";
import { PART } from "../layers";
import { edgesOf } from "../shared/edges";

/** The blink at which the generator's eyes are shut. */
const SHUT = 0.8;
/** Heights above the lid's edge: of the lash line, and of the fold, which stays put. */
const LASH_LINE = 1.3;
const FOLD = 5;
const CHEEK_BELOW = 27;

const blinkOf = (eye: Eye): string => `expression.eyeBlink${eye.side}`;

/** How far an eye has closed from its start, from 0 to 1. */
export function closingOf(eye: Eye, start: Theta, changed: Theta): number {
  const id = blinkOf(eye);
  const share = clamp(((changed[id] ?? start[id]) - start[id]) / Math.max(SHUT - start[id], 0.15), 0, 1);
  // The generator's lids fall faster at first.
  return share + 0.2 * share * (1 - share);
}

export const isClosing = (id: string, start: Theta, changed: Theta): boolean =>
  id.includes("eyeBlink") && changed[id] > start[id];

/** The skin's colour around the eye, carried across it, without lashes, brows or frames. */
function skinAround(rgb: Field, mesh: Mesh, eye: Eye): Field {
  const edges = edgesOf(mesh, eye);
  const colours = resample(rgb, gridOver(boundsOf(pointsOf(mesh, outlineOf(eye)), 13), 1));
  const ring = new Float32Array(colours.columns * colours.rows);
  eachCell(colours, (x, y, cell) => {
    const away = -edges.depth(x, y);
    ring[cell] = smoothstep(1.5, 3.5, away) * smoothstep(10, 6, away) * (y < edges.top(x) ? 1 : 0.5);
  });
  const lumas = ring.map((_, cell) => luma(colours.data, 3 * cell));
  const usual = median([...lumas].filter((_, cell) => ring[cell] > 0.3)) + 0.02;
  return weightedBlur(
    colours,
    ring.map(
      (weight, cell) =>
        weight * smoothstep(0.6, 0.95, (lumas[cell] + 0.02) / usual) * smoothstep(1.7, 1.3, lumas[cell] / usual),
    ),
    3.5,
  );
}

/** `PART` layers, bottom first. `from` is the photo's mesh, and `to` the mesh after every other edit. */
export function lidLayers(rgb: Field, from: Mesh, to: Mesh, eye: Eye, closing: number): Field[] {
  if (!closing) return [];
  const [before, after] = [edgesOf(from, eye), edgesOf(to, eye)];
  const bounds = boundsOf(pointsOf(to, outlineOf(eye)), FOLD + 3);
  const grid = gridOver(bounds, 0.5);
  const [slide, lid, lashes] = range(3).map(() => createField(grid, PART.channels));
  const skin = skinAround(rgb, from, eye);
  const cheek = resample(rgb, gridOver({ ...bounds, y: bounds.y + CHEEK_BELOW }, 1));
  const cheekTone = blur(cheek, 1.2);
  const roughness = blur(
    createField(
      cheek,
      3,
      cheek.data.map((value, i) => Math.abs(value - cheekTone.data[i])),
    ),
    2,
  );
  const middle = (after.left + after.right) / 2;
  const travel = closing * (after.bottom(middle) - after.top(middle));
  const renewed = smoothstep(1, 3.5, travel);
  const shut = smoothstep(0.7, 1, closing) * smoothstep(0, 2.5, travel);
  const [colour, tone, lash] = range(3).map(() => new Float32Array(3));

  eachCell(grid, (x, y, cell) => {
    const at = cell * PART.channels;
    const across = (x - after.left) / (after.right - after.left);
    const sourceX = mix(before.left, before.right, across);
    const [top, sourceTop] = [after.top(x), before.top(sourceX)];
    const edge = top + closing * Math.max(0, after.bottom(x) - top) + 0.4 * shut;
    const within = smoothstep(2.5, 0, after.beyond(x));
    const above = edge - y;

    // The lash line moves whole; the skin between it and the fold stretches.
    const stretch = (edge - top + FOLD - LASH_LINE) / (FOLD - LASH_LINE);
    const height = above < LASH_LINE ? above : LASH_LINE + (above - LASH_LINE) / stretch;
    slide.data[at + PART.flow] = sourceX - x;
    slide.data[at + PART.flow + 1] = sourceTop - height - y;
    slide.data[at + PART.photoAlpha] =
      within * smoothstep(-0.9, -0.1, above) * smoothstep(FOLD, FOLD - 1.5, height) * Math.min(1, 2 * travel);

    const cover =
      renewed *
      smoothstep(0.3, 2.5, edge - top) *
      smoothstep(mix(LASH_LINE - 0.4, 0, shut), mix(LASH_LINE + 0.9, 0.9, shut), above) *
      smoothstep(FOLD - 0.5, FOLD - 3, top - y);
    sample(skin, sourceX, y - top + sourceTop, colour);
    sample(cheekTone, x, y + CHEEK_BELOW, tone);
    // A frame or a wrinkle on the cheek is not texture.
    const texture =
      0.9 *
      smoothstep(0.06, 0.03, valueAt(roughness, x, y + CHEEK_BELOW, 1)) *
      Math.min(1, luma(colour) / (luma(tone) + 0.01));
    const down = clamp(1 - above / (edge - top + FOLD - 2), 0, 1);
    // The lid lies on a ball: light in the middle, darker towards the lashes and the corners.
    const bulge =
      0.9 +
      0.17 * Math.sin(Math.PI * down ** 0.9) * Math.sin(Math.PI * clamp(across, 0, 1)) -
      0.16 * smoothstep(2.6, 0, above);
    lid.data[at + PART.flow + 1] = CHEEK_BELOW;
    lid.data[at + PART.photoAlpha] = cover;
    lid.data[at + PART.generatedAlpha] = cover * (1 - texture);
    for (let c = 0; c < 3; c++)
      lid.data[at + PART.colour + c] =
        cover * (colour[c] * bulge - tone[c] * texture + (1 - cover) * (1 - texture) * (colour[c] - tone[c]));

    // A shut eye's lashes point down, so the photo's are mirrored about the seam, which is drawn dark.
    const taper = Math.sin(Math.PI * clamp(0.04 + 0.92 * across, 0, 1)) ** 0.6 * within;
    sample(rgb, sourceX, sourceTop + Math.min(0, above) - 0.6, lash);
    const dark = smoothstep(0.95, 0.65, luma(lash) / (luma(colour) + 0.01));
    lashes.data[at + PART.flow] = sourceX - x;
    lashes.data[at + PART.flow + 1] = sourceTop - 0.5 + Math.min(0, above) - y;
    lashes.data[at + PART.photoAlpha] =
      shut * taper * smoothstep(0.5, -0.1, above) * smoothstep(mix(-1.8, -3.8, dark), -1, above);
    const seam = 0.8 * shut * taper * smoothstep(1.05, 0.15, Math.abs(above + 0.15));
    // A lowered lid shades what still shows of the eye.
    const shade =
      0.85 * closing * (1 - shut) * taper * smoothstep(0.6, -0.2, above) * smoothstep(1, -0.5, y - after.bottom(x));
    lashes.data[at + PART.generatedAlpha] = seam + shade * (1 - seam);
    for (let c = 0; c < 3; c++) lashes.data[at + PART.colour + c] = seam * 0.3 * Math.min(lash[c], colour[c]);
  });
  return [slide, lid, lashes];
}
