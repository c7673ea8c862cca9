import { FRAME_RECT, type Field, createField, eachCell, gridOver, sample } from "../../base/field";
import { weightedBlur } from "../../base/filters";
import { insetIn } from "../../base/geometry";
import { smoothstep } from "../../base/maths";
import { FRAME } from "../../base/mesh";
import type { Frame } from "../../networks/frame";
import { SURROUND } from "../../vision/aligned-face";
import { ellipse } from "../shared/regions";
import { type Registration, fadeTint, limit, logRatio } from "../shared/registration";

/** Light varies slowly and is nearly colourless, so only that much of the ratio is kept: the rest redraws the face. */
export function lightGain(registration: Registration, frame: Frame): Field {
  const { ratio, person } = logRatio(registration, frame, gridOver(SURROUND, 4));
  person.forEach((_, cell) => fadeTint(ratio, cell, 0.5));
  // Its weight fades before the frame ends, or that edge would show.
  eachCell(ratio, (x, y, cell) => (person[cell] *= smoothstep(0, 28, insetIn(FRAME_RECT, x, y)) ** 2));
  const smooth = weightedBlur(ratio, person, 5);
  const { reach } = registration;
  const head = ellipse([FRAME / 2, FRAME * 0.4], 185, 210, 0.6);
  const gain = createField(reach, 3);
  const values = new Float32Array(3);
  eachCell(gain, (x, y, cell) => {
    if (!reach.data[cell]) return;
    sample(smooth, x, y, values);
    for (let c = 0; c < 3; c++) gain.data[3 * cell + c] = values[c];
  });
  return limit(gain, (x, y, cell) => reach.data[cell] * head.share(x, y));
}
