import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Random, createRandom } from "../base/random";
import { dot, unit } from "../base/vectors";
import { mean, range } from "../base/maths";
import type { Measurement } from "./measure";
import { ReportBuilder } from "./report";
import { reportPage } from "./report-page";
import { Scores, separation } from "./scores";

const picture = (embedding: number[], rest: Partial<Measurement> = {}): Measurement => ({
  embedding: Float32Array.from(unit(embedding)),
  features: [0],
  pose: [0, 0],
  ageDecade: 2,
  emotion: 0,
  ...rest,
});

/** `shared` is added to every embedding, which makes strangers alike. */
function person(samples: number, noise: number, random: Random, shared = 0): Measurement[] {
  const centre = random.normals(16);
  return range(samples).map(() => picture(random.normals(16).map((value, i) => shared + centre[i] + noise * value)));
}

function reportOf(people: Measurement[][], groupOf?: (identity: number) => string) {
  const builder = new ReportBuilder();
  people.forEach((samples, i) => builder.addIdentity(samples, groupOf?.(i)));
  return builder.finish();
}

function exactMeans(people: Measurement[][]) {
  const all = people.flatMap((samples, identity) => samples.map(({ embedding }) => ({ identity, embedding })));
  const scores: number[][] = [[], []];
  all.forEach((a, i) =>
    all.slice(0, i).forEach((b) => scores[Number(a.identity !== b.identity)].push(dot(a.embedding, b.embedding))),
  );
  return scores.map(mean);
}

it("finds the known errors of two Gaussians two deviations apart", () => {
  const random = createRandom(1);
  const [genuine, impostor] = [0.3, 0.1].map((centre) => {
    const scores = new Scores();
    for (const value of random.normals(100_000)) scores.add(centre + 0.1 * value);
    return scores;
  });
  const { eer, fmr100, fdr, accuracy } = separation(genuine, impostor)!;
  // Φ(−1), Φ(2.326 − 2), 0.2² / (2 × 0.1²) and Φ(1).
  expect(eer).toBeCloseTo(0.1587, 2);
  expect(Math.abs(fmr100 - 0.628)).toBeLessThan(0.015);
  expect(fdr).toBeCloseTo(2, 1);
  expect(accuracy).toBeCloseTo(0.8413, 2);
});

describe("ReportBuilder", () => {
  it("scores every pair of a small set", () => {
    const sizes = fc.array(fc.integer({ min: 2, max: 6 }), { minLength: 2, maxLength: 8 });
    const holds = fc.property(fc.integer(), sizes, (seed, counts) => {
      const random = createRandom(seed);
      const people = counts.map((count) => person(count, 0.5, random));
      const { genuine, impostor } = reportOf(people);
      const exact = exactMeans(people);
      expect(genuine?.mean).toBeCloseTo(exact[0], 9);
      expect(impostor?.mean).toBeCloseTo(exact[1], 9);
    });
    fc.assert(holds, { seed: 1, numRuns: 30 });
  });

  it("samples a large set without favouring its start", () => {
    const random = createRandom(2);
    const people = range(60).map((i) => person(i % 20 ? 15 : 100, 0.5, random, i < 20 ? 2 : 0));
    const { genuine, impostor } = reportOf(people);
    const exact = exactMeans(people);
    expect(Math.abs(genuine!.mean - exact[0])).toBeLessThan(0.01);
    expect(Math.abs(impostor!.mean - exact[1])).toBeLessThan(0.02);
  });

  it("averages what varies inside identities", () => {
    const varied = [
      picture([1, 0], { features: [0, 0], pose: [-0.1, 0], ageDecade: 1, emotion: 0 }),
      picture([1, 0], { features: [3, 4], pose: [0, 0], ageDecade: 2, emotion: 0 }),
      picture([-1, 0], { features: [6, 8], pose: [0.1, 0], ageDecade: 3, emotion: 0 }),
    ];
    const { variation } = reportOf([varied, [picture([0, 1]), picture([0, 1])], [picture([1, 1])]]);
    expect(variation).toEqual({
      consistency: expect.closeTo((2 / 3 + 1) / 2),
      diversity: expect.closeTo(20 / 3 / 2),
      yawDeviation: expect.closeTo(0.1 / 2, 9),
      pitchDeviation: 0,
      ageEntropy: expect.closeTo(Math.log2(3) / 2),
      emotionEntropy: 0,
    });
  });

  it("compares the groups' errors", () => {
    const random = createRandom(3);
    const people = range(40).map((i) => person(5, i % 2 ? 1.5 : 0.8, random));
    const { groups, fairness } = reportOf(people, (i) => (i % 2 ? "hard" : "easy"));
    const [easy, hard] = groups.map(({ accuracy }) => accuracy!);
    expect(easy).toBeGreaterThan(hard + 0.05);
    expect(fairness?.ser).toBeCloseTo((1 - hard) / (1 - easy), 9);
    expect(fairness?.std).toBeCloseTo((easy - hard) / Math.SQRT2, 9);
  });
});

describe("reportPage", () => {
  const random = createRandom(4);

  it.each([[[]], [[1]], [[3]], [[1, 1]]])("says n/a for a set of sizes %j", (sizes: number[]) => {
    const page = reportPage(
      reportOf(
        sizes.map((size) => person(size, 1, random)),
        () => "all",
      ),
      "small",
    );
    expect(page).toContain("<td>FDR</td><td>n/a</td>");
    expect(page).not.toMatch(/NaN|Infinity|undefined|null/);
  });

  it("shows the figures, and the user's names as text", () => {
    const report = reportOf(
      range(6).map(() => person(4, 1, random)),
      (i) => `<b>${i % 2} & co`,
    );
    const page = reportPage(report, "</title><i>set");
    expect(page).toContain(`<td>FDR</td><td>${report.separation?.fdr.toFixed(2)}</td>`);
    expect(page).toContain("&lt;b&gt;1 &amp; co");
    expect(page).not.toMatch(/<b>|<i>/);
  });
});
