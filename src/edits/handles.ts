// Dragging the face: finds the θ that takes a point of the mesh where the pointer went.
import { type Point, apply, centreOf, fitSimilarity, pointsOf } from "../base/geometry";
import { EYES, NOSE_TIP, SKULL } from "../base/landmarks";
import { clamp, range, sum } from "../base/maths";
import type { Model } from "../confignet/model";
import type { Theta } from "../confignet/parameters";
import { both } from "./dials";
import type { FaceState } from "./face-state";

export interface Handle {
  name: string;
  points: number[];
  /** The ways in which θ may move. Each is a set of parameters that go together. */
  moves: Theta[];
}

const one = (id: string): Theta => ({ [id]: 1 });

export const HEAD: Handle = { name: "Head", points: [NOSE_TIP], moves: [one("pose.yaw"), one("pose.pitch")] };

export const HANDLES: Handle[] = EYES.flatMap(({ side, iris, upper, brow }): Handle[] => [
  { name: `${side} pupil`, points: [iris[0]], moves: [one("eye_rotation.horizontal"), one("eye_rotation.vertical")] },
  {
    name: `${side} eyelid`,
    points: [upper[side === "Left" ? 6 : 2]],
    moves: [one(`expression.eyeBlink${side}`), { [`expression.eyeWide${side}`]: 0.3 }],
  },
  {
    name: `${side} brow`,
    points: [brow[2], brow[7]],
    moves: [one(`expression.browDown${side}`), one(`expression.browOuterUp${side}`), { "expression.browInnerUp": 0.6 }],
  },
  {
    name: `${side} lip corner`,
    points: [side === "Left" ? 291 : 61],
    // The generator draws a lopsided mouth poorly, so both corners move.
    moves: [
      both("mouthSmile", 1),
      both("mouthFrown", 0.3),
      both("mouthStretch", 0.3),
      { "expression.mouthPucker": 0.6 },
    ],
  },
]);

const STEPS = 200;

/** `offset` is in the aligned frame, from where the handle was at `theta`. */
export function dragHandle(model: Model, { theta, limits }: FaceState, handle: Handle): (offset: Point) => Theta {
  const rest = model.mesh(theta);
  const moved = (amounts: number[]): Theta => {
    const values: Theta = {};
    handle.moves.forEach((move, i) =>
      Object.entries(move).forEach(([id, share]) => (values[id] = theta[id] + share * amounts[i])),
    );
    return values;
  };
  // The model's frame follows the eyes and mouth; the pointer moves against the skull, or for a turn the ears.
  const anchors = handle === HEAD ? SKULL.slice(0, 6) : SKULL;
  const place = (values: Theta): Point => {
    const mesh = model.mesh({ ...theta, ...values });
    return apply(fitSimilarity(pointsOf(mesh, anchors), pointsOf(rest, anchors)), centreOf(mesh, handle.points));
  };
  const [x, y] = place({});
  const slopes = handle.moves.map((_, i) =>
    place(moved(handle.moves.map((_, j) => (i === j ? 0.1 : 0)))).map((value, axis) => (value - [x, y][axis]) / 0.1),
  );
  const bounds = handle.moves.map((move) =>
    range(2).map((end) => {
      const rooms = Object.entries(move).map(([id, share]) => (limits[id][end] - theta[id]) / share);
      return end ? Math.max(0, Math.min(...rooms)) : Math.min(0, Math.max(...rooms));
    }),
  );
  const rate = 1 / sum(slopes.flat().map((slope) => slope * slope));

  // Projected gradient descent on the distance to the pointer. From zero, it finds the smallest change that serves.
  return (offset) => {
    const amounts = handle.moves.map(() => 0);
    for (let step = 0; step < STEPS; step++) {
      const error = offset.map((wanted, axis) => wanted - sum(amounts.map((amount, i) => amount * slopes[i][axis])));
      amounts.forEach(
        (amount, i) =>
          (amounts[i] = clamp(
            amount + rate * (error[0] * slopes[i][0] + error[1] * slopes[i][1]),
            bounds[i][0],
            bounds[i][1],
          )),
      );
    }
    return moved(amounts);
  };
}
