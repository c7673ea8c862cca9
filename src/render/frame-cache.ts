import { isEqual } from "es-toolkit";
import { clamp, sum } from "../base/maths";
import type { Model } from "../confignet/model";
import { type Theta, factorOf } from "../confignet/parameters";
import type { GuideFrame } from "../edits/module";

/** How far, in spreads, a colour change is carried past the frames that show it. */
const REACH = 2.5;

/** The last two frames drawn for one purpose, from which the next can be guessed. */
export class FrameCache {
  private last?: GuideFrame;
  private previous?: GuideFrame;

  constructor(
    private readonly model: Model,
    private readonly start: Theta,
  ) {}

  add(guide: GuideFrame): void {
    if (guide !== this.last) [this.last, this.previous] = [guide, this.last];
  }

  exact(changed: Theta): GuideFrame | undefined {
    return [this.last, this.previous].find((guide) => guide && isEqual(guide.changed, changed));
  }

  /** The last frame. If the last two differ only in colour, it is moved along that difference towards `changed`. */
  guess(changed: Theta): GuideFrame | undefined {
    const { last, previous, model, start } = this;
    if (!last || !previous) return last;
    const ids = Object.keys({ ...last.changed, ...previous.changed });
    const from = (theta: Theta): number[] =>
      ids.map(
        (id) => ((theta[id] ?? start[id]) - (last.changed[id] ?? start[id])) / (model.parameters.get(id)?.spread ?? 1),
      );
    const [back, ahead] = [from(previous.changed), from(changed)];
    const moves = (id: string): boolean => !model.manifest.factors.find(({ name }) => name === factorOf(id))?.stage;
    const length = Math.hypot(...back);
    if (length < 1e-3 || ids.some((id, i) => back[i] && moves(id))) return last;
    const share =
      clamp(sum(back.map((value, i) => value * ahead[i])) / length, -REACH, Math.max(REACH, length)) / length;
    const [near, far] = [last.frame.data, previous.frame.data];
    const data = new Float32Array(near.length);
    for (let i = 0; i < data.length; i++) data[i] = clamp(near[i] + share * (far[i] - near[i]), 0, 1);
    return {
      changed: { ...last.changed, ...Object.fromEntries(Object.entries(changed).filter(([id]) => !moves(id))) },
      frame: { size: last.frame.size, data },
    };
  }
}
