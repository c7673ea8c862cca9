import { expect, test } from "vitest";
import { readGolden } from "../../bench/golden";
import { readJson, readModel } from "../../bench/node";
import { largestGap } from "../../test/numbers";
import { limitsFor } from "../edits/limits";
import { mean } from "../base/maths";
import { editLatent } from "./edit-latent";
import { createRandom } from "../base/random";
import { recoverTheta } from "./recover";

const model = readModel();
const examples = readJson("public/models/examples.json");
const encode = (theta) => model.encoders.flatMap((encoder) => [...encoder.encode(encoder.ids.map((id) => theta[id]))]);

test("E_S and the mesh give the golden values", () => {
  for (const { theta: byFactor, pose, zOfTheta, meshEveryTenth } of readGolden()) {
    const theta = Object.fromEntries(
      model.encoders.flatMap(({ ids, factor }) => ids.map((id, i) => [id, byFactor[factor.name][i]])),
    );
    expect(largestGap(encode(theta), zOfTheta)).toBeLessThan(1e-3);
    const mesh = model.mesh({ ...theta, "pose.yaw": pose[0], "pose.pitch": pose[1] });
    expect(
      largestGap(
        mesh.filter((_, i) => i % 30 < 3),
        meshEveryTenth,
      ),
    ).toBeLessThan(0.02);
  }
});

test("recovery finds a valid θ with the same z, wherever the sliders are", () => {
  const errors = examples.flatMap((example, index) =>
    [0.1, 0.5, 1].map((share) => {
      const random = createRandom(index, share);
      const start = recoverTheta(model.encoders, example);
      const limits = limitsFor(model, start, false);
      const theta = Object.fromEntries(
        Object.entries(start).map(([id, value]) => [
          id,
          random.uniform() < share ? random.uniform(...limits[id]) : value,
        ]),
      );
      const z = encode(theta);
      const recovered = recoverTheta(model.encoders, {
        z: [...Array(model.manifest.detail.size).fill(0), ...z],
        pose: [0, 0],
      });
      for (const { id, min, max } of model.parameters.values())
        expect(recovered[id] >= min && recovered[id] <= max).toBe(true);
      return Math.sqrt(mean(encode(recovered).map((value, i) => (value - z[i]) ** 2)));
    }),
  );
  expect(mean(errors)).toBeLessThan(0.03);
});

test("an edit changes only its own factor's part of z", () => {
  const [origin] = examples;
  const start = recoverTheta(model.encoders, origin);
  expect(editLatent(model.encoders, origin, start, start)).toEqual(origin);
  const { z } = editLatent(model.encoders, origin, start, { "hair_colour.melanin": 0.1 });
  expect(z.flatMap((value, i) => (value === origin.z[i] ? [] : [i]))).toEqual([244, 245, 246]);
});
