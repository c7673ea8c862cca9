import type { Theta } from "../../confignet/parameters";
import { type Dial, ROUNDING, both, ledDial, linkedDial, opposedDial, pathDial } from "../dials";
import { withinLimits } from "../face-state";

const pair = (shape: string): Dial => linkedDial(shape, Object.keys(both(shape, 0)));

const followBoth = (shape: string, low: number | undefined, high: number | undefined) =>
  Object.fromEntries(Object.keys(both(shape, 0)).map((id): [string, [typeof low, typeof high]] => [id, [low, high]]));

const [BLINK_LEFT, BLINK_RIGHT] = Object.keys(both("eyeBlink", 0));

/** Both lids, read from the more open one, so that a wink neither moves this dial nor is lost when it moves. */
const blink = pathDial({
  label: "Blink",
  ids: [BLINK_LEFT, BLINK_RIGHT],
  read: (theta) => Math.min(theta[BLINK_LEFT], theta[BLINK_RIGHT]),
  range: pair("eyeBlink").range,
  path({ start, limits }, value): Theta {
    const change = value - blink.read(start);
    return withinLimits(limits, {
      [BLINK_LEFT]: start[BLINK_LEFT] + change,
      [BLINK_RIGHT]: start[BLINK_RIGHT] + change,
    });
  },
});

const wink: Dial = {
  label: "Wink",
  ids: blink.ids,
  read: (theta) => theta[BLINK_LEFT] - theta[BLINK_RIGHT],
  range: ({ start, limits }) => [
    start[BLINK_LEFT] - limits[BLINK_RIGHT][1],
    limits[BLINK_LEFT][1] - start[BLINK_RIGHT],
  ],
  write({ start, theta, limits }, value) {
    const [before, after] = [wink.read(theta), value].map((each) => each - wink.read(start));
    const left = theta[BLINK_LEFT] - Math.max(0, before) + Math.max(0, after);
    const right = theta[BLINK_RIGHT] + Math.min(0, before) - Math.min(0, after);
    // A lid that is shut can go no further, so the other opens.
    const over = Math.max(left - limits[BLINK_LEFT][1], right - limits[BLINK_RIGHT][1]);
    const excess = over > ROUNDING ? over : 0;
    return withinLimits(limits, { [BLINK_LEFT]: left - excess, [BLINK_RIGHT]: right - excess });
  },
};

export const EXPRESSION_DIALS: Dial[] = [
  ledDial(
    { ...pair("mouthSmile"), label: "Smile" },
    {
      ...followBoth("mouthUpperUp", 0, 0.55),
      ...followBoth("mouthLowerDown", 0, 0.12),
      ...followBoth("eyeSquint", 0.3, 0.6),
      ...followBoth("mouthPress", undefined, 0.03),
    },
  ),
  ledDial(linkedDial("Mouth open", ["expression.jawOpen"]), followBoth("mouthLowerDown", 0, 0.3)),
  opposedDial("Eyes open", blink, pair("eyeWide")),
  opposedDial(
    "Brows",
    pair("browDown"),
    ledDial(linkedDial("", ["expression.browInnerUp"]), followBoth("browOuterUp", undefined, 0.45)),
  ),
  wink,
];
