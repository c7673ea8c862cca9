// What the beard's four parameters ask of a photo: how much to shave, and what to grow, in each zone.
import { clamp, mix, smoothstep } from "../../base/maths";
import { norm } from "../../base/vectors";
import type { Theta } from "../../confignet/parameters";
import type { Look } from "../module";
import { BEARDS } from "./looks";

/** Each list has a number for the moustache, the chin and the cheeks. All run from 0 to 1. */
export interface BeardPlan {
  /** How much of the photo's own beard goes. */
  shaved: number[];
  /** How many new hairs grow. They also grow wherever the photo's own were shaved. */
  added: number[];
  /** Their growth: none at 0, stubble at about 0.6, and a full beard at 1. */
  growth: number[];
}

/** The `amount` of a shaved face, and the sum of parameters that is a full beard. */
const LEVEL = { shaved: -1, full: 5.5 };
/** What a unit of each parameter adds to that sum, below 0 and above it. */
const WEIGHTS = { moustache: [0.5, 1.5], cheeks: [0.5, 1.8], stubble: [0.4, 1.2] };
/** Over these ranges a parameter clears its own zone, and a heavy moustache the other two. */
const CLEARS = { moustache: [-1, -2], cheeks: [-1, -1.8], allButMoustache: [1.8, 3] };
/** A change of growth, or of `amount`, by this much has its whole effect. */
const WHOLE = { growth: 0.2, amount: 1.5, least: 0.04 };

function growthOf(start: Theta, theta: Theta): number[] {
  const value = (name: string): number => theta[`beard_style.${name}`];
  const term = (name: keyof typeof WEIGHTS): number => value(name) * WEIGHTS[name][Number(value(name) > 0)];
  const kept = (name: "moustache" | "cheeks"): number => {
    const [from, to] = CLEARS[name];
    // A face that starts within the range must still be able to grow hair there.
    const shift = Math.min(0, start[`beard_style.${name}`] - from);
    return smoothstep(to + shift, from + shift, value(name));
  };
  const growth = (extra: number): number =>
    clamp((value("amount") + term("stubble") + extra - LEVEL.shaved) / (LEVEL.full - LEVEL.shaved), 0, 1);
  const rest = 1 - smoothstep(CLEARS.allButMoustache[0], CLEARS.allButMoustache[1], value("moustache"));
  return [
    growth(term("moustache")) * kept("moustache"),
    growth(0) * rest,
    growth(term("cheeks")) * kept("cheeks") * rest,
  ];
}

/** 1 where θ is at a look, and 0 at the start, or once θ is a unit away. */
function nearness(look: Look, start: Theta, theta: Theta): number {
  const values = Object.entries(look.values(start));
  const [from, to] = [start, theta].map((each) => norm(values.map(([id, value]) => each[id] - value)));
  return from ? Math.max(0, 1 - to / Math.min(from, 1)) : 0;
}

export function planBeard(start: Theta, theta: Theta): BeardPlan {
  const [before, growth] = [growthOf(start, start), growthOf(start, theta)];
  // The start is only an estimate, and may put no growth where the photo has some. Less beard must still shave it.
  const [from, to] = [start, theta].map((each) => each["beard_style.amount"]);
  const less = clamp((from - to) / clamp(from - LEVEL.shaved, WHOLE.least, WHOLE.amount), 0, 1);
  // For the same reason, a look does not count from the start.
  const near = BEARDS.map((look) => nearness(look, start, theta));
  const trimmed = Math.max(...near.filter((_, i) => BEARDS[i].needs === "jaw"));
  return {
    shaved: growth.map((now, zone) =>
      Math.max(
        trimmed,
        clamp((before[zone] - now) / clamp(before[zone], WHOLE.least, WHOLE.growth), 0, 1),
        mix(less, 0, smoothstep(0, WHOLE.growth, now)),
      ),
    ),
    added: growth.map((now, zone) => Math.max(clamp((now - before[zone]) / WHOLE.growth, 0, 1), ...near)),
    growth,
  };
}

export const shaves = ({ shaved }: BeardPlan): boolean => shaved.some((share) => share > 0);
