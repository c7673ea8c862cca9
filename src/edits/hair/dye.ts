// Only the hair's broad colour is taken from the generator: its strands are not the photo's, and it streaks.
// Colours here are logs, so that a gain is a sum.
import { FRAME_RECT, type Field, createField, eachCell, gridOver, luma, resample, valueAt } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { insetIn } from "../../base/geometry";
import { clamp, mix, range, smoothstep } from "../../base/maths";
import { type Frame, HAIR_MASK, frameField } from "../../networks/frame";
import { PEDESTAL } from "../layers";
import { DYE } from "./layer";
import type { HairMatte } from "./matte";

/** The matte's edges and the highlights' shoulder take some of a change back. */
const OVERSHOOT = 0.11;
/** How far the strands of fair hair differ from their neighbours. Drawn ones make up what the photo lacks. */
const ROUGHNESS = 0.11;

function logsOf(field: Field): Field {
  const logs = createField(field, 3);
  for (let cell = 0; cell < field.columns * field.rows; cell++) {
    for (let c = 0; c < 3; c++) logs.data[3 * cell + c] = Math.log(field.data[cell * field.channels + c] + PEDESTAL);
  }
  return logs;
}

function meanOf({ data }: Field, weights: Float32Array): number[] {
  const total = weights.reduce((a, b) => a + b, 1e-6);
  return range(3).map((c) => weights.reduce((sum, weight, cell) => sum + weight * data[3 * cell + c], 0) / total);
}

/** The mean colour of the generator's hair before and after, and how light it ends up at each place. */
function drawnHair(base: Frame, frame: Frame) {
  const [before, after] = [base, frame].map((each) => resample(frameField(each), gridOver(FRAME_RECT, 4)));
  const weights = new Float32Array(after.columns * after.rows).map((_, cell) => {
    const at = cell * after.channels + HAIR_MASK;
    return Math.min(before.data[at], after.data[at]) ** 4;
  });
  const logs = logsOf(after);
  const lightness = createField(
    logs,
    1,
    weights.map((_, cell) => luma(logs.data, 3 * cell)),
  );
  return {
    old: meanOf(logsOf(before), weights),
    aim: meanOf(logs, weights),
    shading: weightedBlur(lightness, weights, 10),
  };
}

export function measureDye(hair: HairMatte, base: Frame, frame: Frame): Field {
  const { old, aim, shading } = drawnHair(base, frame);
  const own = logsOf(hair.local);
  const mean = meanOf(own, hair.amount);
  const change = aim.map((value, c) => value - old[c]);
  // A strong change aims at the generator's colour itself, whatever the redrawing missed of the photo's.
  const strength = smoothstep(0, 0.5, Math.hypot(...change));
  const fairness = luma(aim);
  // Platinum has no room to be lighter still.
  const headroom = smoothstep(-0.12, -0.42, fairness);
  const target = aim.map((value, c) => value + OVERSHOOT * headroom * clamp(change[c], -0.8, 1.2));
  const lightening = fairness - luma(mean);
  const lifted = strength * smoothstep(0.3, 1, lightening);

  // Fair hair scatters light into its own shadows, where it arrives more coloured. Dark hair shines.
  const slopes = aim.map((value) => 1 - 1.4 * smoothstep(-1.3, -0.5, fairness) * (value - fairness));
  const contrast = clamp(Math.exp(-0.5 * lightening), 0.25, 2.5);
  const roughness = ROUGHNESS * Math.exp(-0.7 * (fairness + 0.5));
  // Past this, what is brought out of dark hair is noise.
  const mostDetail = 2 * Math.exp(0.8 * Math.max(0, -lightening));

  const field = createField(own, DYE.channels);
  const offset = new Float32Array(3);
  eachCell(field, (x, y, cell) => {
    const at = cell * DYE.channels;
    for (let c = 0; c < 3; c++) offset[c] = own.data[3 * cell + c] - mean[c];
    const lightness = luma(offset);
    // What is light at the hair's edges is what lies behind it, and lightening that would draw a halo.
    const edge = Math.max(hair.thin[cell], hair.outline[cell]);
    const shine = smoothstep(0, 0.8, lightening) * (1.5 + 6 * edge);
    const inFrame = smoothstep(-40, 0, insetIn(FRAME_RECT, x, y));
    let shade = contrast * lightness + 0.3 * inFrame * (valueAt(shading, x, y) - fairness);
    if (shade > 0) shade /= 1 + (1 + shine * edge) * shade;
    // Dark hair does not show the shadows that fair hair would: at the roots, and where light is kept from it. The rest
    // is lightened to keep the mean.
    shade -= lifted * (0.44 * hair.thin[cell] + 2.2 * hair.hidden[cell] - 0.12 * headroom);
    for (let c = 0; c < 3; c++) {
      const wanted = target[c] + slopes[c] * shade + 0.15 * (offset[c] - lightness);
      field.data[at + DYE.shift + c] = mix(change[c], wanted - own.data[3 * cell + c], strength);
    }
    for (let c = 0; c < 3; c++) field.data[at + DYE.slopes + c] = mix(1, slopes[c], strength);
    field.data[at + DYE.fade] = 0.85 * strength;
    const detail = clamp(roughness / (hair.roughness[cell] + 0.005), 0.3, mostDetail) ** 0.7;
    field.data[at + DYE.detail] = mix(1, detail, strength);
    field.data[at + DYE.shine] = 2 * shine * strength;
    field.data[at + DYE.strands] =
      lifted * Math.sqrt(Math.max(0, ROUGHNESS ** 2 - (0.9 * detail * hair.roughness[cell]) ** 2));
  });
  return field;
}
