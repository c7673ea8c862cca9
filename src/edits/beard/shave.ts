// Skin for where a beard was. Its shading is the generator's shaved face, its tone is that of the photo's skin around
// it, and its texture is the cheeks'.
import { type Field, createField, eachCell, luma, resample, sample, scalarField, valueAt } from "../../base/field";
import { blur, nearestMarked, weightedBlur } from "../../base/filters";
import { OUTER_LIPS } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import { FRAME, type Mesh } from "../../base/mesh";
import { dot } from "../../base/vectors";
import { type Frame, PERSON_MASK, frameField } from "../../networks/frame";
import { PATCH, PEDESTAL } from "../layers";
import { onCheeks } from "../shared/cheeks";
import { maskOn } from "../shared/class-masks";
import { boundsOfMask, detailGrid, logLightness } from "../shared/detail";
import { edgesOf } from "../shared/edges";
import type { PhotoFace } from "../shared/photo-face";
import { drawPores } from "./pores";
import { type BeardZones, inZones } from "./zones";

/** The parser misses a beard's thin edges, so its mask is widened by this. */
const WIDEN = 3.5;
/**
 * It also misses light stubble, and takes shade on dark skin for a beard. So all of where a beard grows is shaved, or
 * none: by the share of it that is marked, times how much rougher that is than the cheeks.
 */
const BEARDED = { none: 0.2, surely: 0.45 };
/** How far the tone of the skin around is smoothed as it is carried inwards. */
const TONE_BLUR = 9;
/** The neck's tone begins over these distances outside the jaw. A lighter one begins slowly, as the jaw shades it. */
const JAW_WIDTH = { darker: 4, lighter: 18 };
/** Skin on one side of the jaw counts this much for the tone of the other. */
const OTHER_SIDE = 0.02;
/** The generator's shaved chin is too pale. It loses this share of what it has over a level a little below the cheeks'. */
const LIGHTEST = { blur: 5, belowCheeks: 0.04, share: 0.8 };
/** Skin has at least this share of the cheeks' redness. A collar, a wall and stubble have less. */
const SKIN_REDNESS = { surely: 0.8, least: 0.5 };
/** What is less red than the cheeks `by` this, in log units, takes this `share` of their hue. */
const GREYER = { by: 0.12, share: 0.75 };
/** Added to redness, so that its ratios stay finite. */
const GREY = 0.05;
/** Of the generator's fine detail, what is fainter than `noise`, in log units, is dropped; the jaw's edge is kept. */
const DETAIL = { blur: 1.6, noise: 0.07, gain: 1.15 };
/**
 * The bearded outline is blurred by `blur`. The shaved one lies where that gives `bare`, or further in at `bearded`,
 * and the hairs between it and `wisps` are painted out.
 */
const OUTLINE = { blur: 2.6, bare: 0.47, bearded: 0.64, softness: 0.09, wisps: 0.04 };

const logs = (field: Field): Field => ({ ...field, data: field.data.map((value) => Math.log(value + PEDESTAL)) });

/** How surely the photo has anything to shave, from 0 to 1. */
export function hasBeard(face: PhotoFace, { beard, density, flesh, shavable }: BeardZones): number {
  const marked = dot(beard.data, density.data) / (dot(density.data, density.data) + 1);
  const lightness = logLightness(resample(face.aligned.rgb, beard));
  const smooth = blur(lightness, 1, 1).data;
  const roughness = blur(
    scalarField(beard, (_x, _y, cell) => Math.abs(lightness.data[cell] - smooth[cell])),
    2,
  );
  const inner = blur(
    scalarField(beard, (_x, _y, cell) => flesh.data[cell] * shavable.data[cell] * density.data[cell]),
    3,
  ).data;
  const weights = beard.data.map((share, cell) => share * smoothstep(0.5, 0.8, inner[cell]));
  const ratio =
    dot(weights, roughness.data) /
    (weights.reduce((a, b) => a + b, 1e-6) * (onCheeks(roughness, face.aligned.mesh)[0] + 1e-4));
  return smoothstep(BEARDED.none, BEARDED.surely, marked * ratio);
}

/** How far each cell is to be replaced. */
function shavedArea(zones: BeardZones, outline: Field, near: Float32Array, bearded: number): Field {
  const { beard, density, shavable } = zones;
  const grows = blur(density, 4).data;
  return scalarField(beard, (_x, _y, cell) => {
    const inside = smoothstep(0.7, 0.95, outline.data[cell]);
    // The outline is redrawn only where the beard itself makes it.
    const found = mix(smoothstep(0.06, 0.22, near[cell]), smoothstep(0.03, 0.3, near[cell]), inside);
    const likely = inside * smoothstep(0, 0.25, grows[cell]);
    return (
      bearded * shavable.data[cell] * smoothstep(0, 3 * OUTLINE.wisps, outline.data[cell]) * Math.max(found, likely)
    );
  });
}

/** How far each cell of a field of logs is as red as the cheeks. In a grey photo, all are. */
function likeCheeks(colours: Field, mesh: Mesh): Float32Array {
  const { data } = colours;
  const redness = scalarField(colours, (_x, _y, cell) => Math.exp(data[3 * cell] - data[3 * cell + 2]) - 1 + GREY);
  const cheeks = onCheeks(redness, mesh)[0];
  return redness.data.map((value) => smoothstep(SKIN_REDNESS.least, SKIN_REDNESS.surely, value / cheeks));
}

/** Logs of the frame's skin, on the photo's features. Its lips, collar and background are filled in from that skin. */
function generatedSkin(face: PhotoFace, { flesh, shavable }: BeardZones, frame: Frame): Field {
  const picture = frameField(frame);
  const toBase = blur(resample(face.registration().toBase, flesh), 3).data;
  const drawn = new Float32Array(picture.channels);
  const colours = createField(flesh, 3);
  const person = scalarField(flesh, (x, y, cell) => {
    const row = y + toBase[2 * cell + 1];
    sample(picture, x + toBase[2 * cell], row, drawn);
    for (let c = 0; c < 3; c++) colours.data[3 * cell + c] = Math.log(drawn[c] + PEDESTAL);
    return smoothstep(0.8, 0.98, drawn[PERSON_MASK]) * smoothstep(FRAME, FRAME - 3, row);
  }).data;
  const { mesh } = face.aligned;
  const [inner, alike, lips] = [blur(flesh, 2).data, likeCheeks(colours, mesh), edgesOf(mesh, OUTER_LIPS)];
  const trusted = scalarField(flesh, (x, y, cell) => {
    const open = shavable.data[cell] * smoothstep(0, -1.5, lips.depth(x, y));
    return person[cell] * open * smoothstep(0.6, 0.95, inner[cell]) * mix(0.02, 1, alike[cell]);
  }).data;
  const soft = weightedBlur(colours, trusted, DETAIL.blur);
  trusted.forEach((share, cell) => {
    const detail = share * share * (luma(colours.data, 3 * cell) - luma(soft.data, 3 * cell));
    const kept = DETAIL.gain * detail * mix(0.35, 1, smoothstep(0, 2 * DETAIL.noise, Math.abs(detail)));
    for (let c = 0; c < 3; c++) soft.data[3 * cell + c] += kept;
  });
  return soft;
}

/** Darkens `toned`, in place, where it is broadly lighter than both the cheeks and the photo. All are logs. */
function limitLightness(toned: Field, photo: Field, cheeks: number): void {
  const [drawn, own] = [toned, photo].map(
    (field) =>
      blur(
        scalarField(field, (_x, _y, cell) => luma(field.data, 3 * cell)),
        LIGHTEST.blur,
      ).data,
  );
  drawn.forEach((value, cell) => {
    const excess = Math.max(0, value - Math.max(cheeks - LIGHTEST.belowCheeks, own[cell]));
    for (let c = 0; c < 3; c++) toned.data[3 * cell + c] -= LIGHTEST.share * excess;
  });
}

/** From logs to colours plus the pedestal. What is greyer than the cheeks, as stubble left it, moves to their hue. */
function withCheeksHue(toned: Field, cheeks: number[], nearBeard: Float32Array): Field {
  const { data } = toned;
  const colours = createField(toned, 3);
  for (let at = 0; at < data.length; at += 3) {
    const greyer = smoothstep(0, GREYER.by, cheeks[0] - cheeks[2] - data[at] + data[at + 2]);
    const lighter = luma(data, at) - luma(cheeks);
    for (let c = 0; c < 3; c++)
      colours.data[at + c] = Math.exp(
        mix(data[at + c], cheeks[c] + lighter, GREYER.share * greyer * nearBeard[at / 3]),
      );
  }
  return colours;
}

/** What lies beside the face, carried in under the wisps. */
function behindOutline(rgb: Field, outline: Field): Field {
  const { cell: nearest } = nearestMarked(outline, (cell) => outline.data[cell] < 2 * OUTLINE.wisps);
  const data = rgb.data.map((own, at) => rgb.data[3 * nearest[Math.floor(at / 3)] + (at % 3)] ?? own);
  return blur({ ...rgb, data }, 1, 1);
}

/** A `PATCH` layer of the shaved face. `frame` is the generator's picture of it. */
export function shavedSkin(face: PhotoFace, zones: BeardZones, bearded: number, frame: Frame): Field {
  const { mesh } = face.aligned;
  const outline = blur(zones.flesh, OUTLINE.blur);
  const near = blur(zones.beard, WIDEN).data;
  const area = shavedArea(zones, outline, near, bearded);
  const generated = generatedSkin(face, zones, frame);
  const rgb = resample(face.aligned.rgb, area);
  const photo = logs(rgb);
  const [skin, alike] = [blur(maskOn(area, face, "skin"), 1.5).data, likeCheeks(photo, mesh)];
  const bare = skin.map(
    (share, cell) =>
      smoothstep(0.8, 0.98, share) * zones.shavable.data[cell] * (1 - area.data[cell]) ** 2 * mix(0.1, 1, alike[cell]),
  );
  const gaps = { ...photo, data: photo.data.map((value, at) => value - generated.data[at]) };
  // The generator may light the neck quite unlike the face, so each takes its own tone.
  const onNeck = zones.outside.data.map((away) => smoothstep(0, JAW_WIDTH.darker, away));
  const [faceTone, neckTone] = [0, 1].map(
    (side) =>
      weightedBlur(
        gaps,
        bare.map((share, cell) => share * mix(1 - side, side, onNeck[cell]) + OTHER_SIDE * share),
        TONE_BLUR,
      ).data,
  );
  const toned = {
    ...photo,
    data: generated.data.map((value, at) => {
      const gap = neckTone[at] - faceTone[at];
      const width = gap > 0 ? JAW_WIDTH.lighter : JAW_WIDTH.darker;
      return value + faceTone[at] + gap * smoothstep(0, width, zones.outside.data[Math.floor(at / 3)]);
    }),
  };
  limitLightness(toned, photo, luma(onCheeks(photo, mesh)));
  const smooth = withCheeksHue(toned, onCheeks(photo, mesh), near);
  const behind = behindOutline(rgb, outline);
  const inset = scalarField(
    outline,
    (_x, _y, cell) => outline.data[cell] - mix(OUTLINE.bare, OUTLINE.bearded, smoothstep(0.1, 0.5, near[cell])),
  );

  const grid = detailGrid(boundsOfMask(area), face.aligned.toPhoto);
  const pores = drawPores(face, grid).data;
  const [skinColour, behindColour, shares, inside] = [smooth, behind, area, inset].map(
    (field) => resample(field, grid).data,
  );
  const patch = createField(grid, PATCH.channels);
  for (let cell = 0, at = 0; cell < pores.length; cell++, at += PATCH.channels) {
    const alpha = (patch.data[at + PATCH.alpha] = shares[cell]);
    if (!alpha) continue;
    const onFace = smoothstep(-OUTLINE.softness, OUTLINE.softness, inside[cell]);
    for (let c = 0; c < 3; c++) {
      const textured = clamp(skinColour[3 * cell + c] * (1 + pores[cell]) - PEDESTAL, 0, 1);
      patch.data[at + PATCH.colour + c] = alpha * mix(behindColour[3 * cell + c], textured, onFace);
    }
  }
  return patch;
}

/** `shares` says how much of that layer shows in each zone. */
export function shavePatch(whole: Field, { zones }: BeardZones, shares: number[]): Field {
  if (shares.every((share) => share === 1)) return whole;
  const shown = scalarField(zones, (_x, _y, cell) => inZones(zones, cell, shares));
  const patch = createField(whole, PATCH.channels);
  eachCell(whole, (x, y, cell) => {
    const at = cell * PATCH.channels;
    if (!whole.data[at + PATCH.alpha]) return;
    const share = valueAt(shown, x, y);
    for (let c = at; c < at + PATCH.channels; c++) patch.data[c] = share * whole.data[c];
  });
  return patch;
}
