import { type Theta, factorOf, filterTheta } from "../../confignet/parameters";
import { both } from "../dials";
import type { Look } from "../module";

function expression(name: string, ...parts: Theta[]): Look {
  const values = (start: Theta): Theta => {
    // The eyes' resting shape is part of the person, so it is eased and not zeroed.
    const rest = Object.entries(filterTheta(start, (id) => factorOf(id) === "expression")).map(([id, value]) => [
      id,
      Math.min(
        value,
        id.includes("eyeSquint") ? 0.35 : id.includes("eyeBlink") ? 0.15 : id.includes("brow") ? 0.15 : 0.02,
      ),
    ]);
    return Object.assign(Object.fromEntries(rest), ...parts) as Theta;
  };
  return { name, values };
}

const jaw = (value: number): Theta => ({ "expression.jawOpen": value });
const innerBrows = (value: number): Theta => ({ "expression.browInnerUp": value, ...both("browDown", 0) });

export const EXPRESSIONS: Look[] = [
  expression("Neutral", both("mouthPress", 0.12), { "expression.mouthShrugLower": 0.12 }),
  expression("Gentle", both("mouthSmile", 0.65), both("mouthPress", 0.2), both("eyeSquint", 0.45)),
  expression(
    "Beaming",
    both("mouthSmile", 0.95),
    both("mouthUpperUp", 0.48),
    both("mouthLowerDown", 0.15),
    both("eyeSquint", 0.55),
  ),
  expression(
    "Surprised",
    jaw(0.3),
    innerBrows(0.7),
    both("browOuterUp", 0.4),
    both("eyeWide", 0.2),
    both("eyeBlink", 0),
    both("eyeSquint", 0.05),
  ),
  expression(
    "Sad",
    innerBrows(0.75),
    both("mouthFrown", 0.3),
    { "expression.mouthShrugLower": 0.5 },
    both("eyeBlink", 0.25),
  ),
  expression("Stern", both("browDown", 0.85), both("eyeSquint", 0.65), both("mouthPress", 0.25), {
    "expression.mouthShrugLower": 0.3,
  }),
  expression("Kiss", { "expression.mouthPucker": 0.95, "expression.mouthFunnel": 0.12 }),
  expression("Serene", both("eyeBlink", 0.85), both("mouthSmile", 0.45)),
];
