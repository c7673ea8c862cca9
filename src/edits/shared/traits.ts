// What a photo lacks or hides of a face. An edit leaves a cover whole, and a control that cannot act says why.
import { type Field, eachCell, scalarField, valueAt } from "../../base/field";
import { blur, guidedValue, guidedWeights } from "../../base/filters";
import { boundsOf, centreOf, distance, pointOf, pointsOf } from "../../base/geometry";
import { CHEEKS, EYES, JAW, NOSE_TIP, OUTER_LIPS, outlineOf } from "../../base/landmarks";
import { clamp, mean, median, mix, smoothstep } from "../../base/maths";
import { FRAME, type Mesh } from "../../base/mesh";
import { classMask } from "../../vision/parsing";
import { PEDESTAL } from "../layers";
import { ellipse } from "./regions";
import type { SceneColour } from "./scene-colour";

export type Trait = "mouth" | "eyes" | "hair" | "colour" | "jaw";

const REASONS: Record<Trait, string> = {
  mouth: "The mouth is covered",
  eyes: "The eyes are covered",
  hair: "No hair was found",
  colour: "The photo is monochrome",
  jaw: "The beard hides the jaw",
};

/** Why a parameter cannot act, given the traits that it needs. */
export function reasonFor(missing: Trait[], ...needs: (Trait | false)[]): string | undefined {
  const lacking = missing.find((trait) => needs.includes(trait));
  return lacking && REASONS[lacking];
}

/** A lens hides the eye if it takes this much red from the skin, in log units: in all, plus beyond its loss of blue. */
const DARK_LENS = 0.7;
/** Where the skin under an eye lies, from its centre. */
const UNDER_EYE = 9;
/** The least area of hair within `HAIR_RADIUS` of the frame's centre, in the frame's units. */
const LEAST_HAIR = 150;
const HAIR_RADIUS = 0.6 * FRAME;
const LEAST_SATURATION = 0.1;
/** The share of its outline under a cover at which a feature is hidden, and the room that an edit takes around it. */
const MOSTLY = 0.6;
const MARGIN = { mouth: 18, eye: 12 };

/** How far a cover's outline may be out; the guided filter's window; and the variance of colour that is noise. */
const EDGE = { band: 7, window: 16, epsilon: 1e-3 };

function wearsSunglasses(rgb: Field, classes: Field, mesh: Mesh): boolean {
  const glasses = classMask(classes, "glasses");
  const lenses = EYES.flatMap((eye) => {
    const [x, y] = centreOf(mesh, outlineOf(eye));
    return [-1, 0, 1].map((side) => [x + side * UNDER_EYE, y + UNDER_EYE]);
  });
  const [red, blue] = [0, 2].map((c) => {
    const [lens, cheek] = [lenses, pointsOf(mesh, CHEEKS)].map((points) =>
      median(points.map(([x, y]) => valueAt(rgb, x, y, c))),
    );
    return Math.log((cheek + PEDESTAL) / (lens + PEDESTAL));
  });
  return mean(lenses.map(([x, y]) => valueAt(glasses, x, y))) > 0.5 && red + Math.max(0, red - blue) > DARK_LENS;
}

const MOUTH = outlineOf(OUTER_LIPS);

const isCovered = (covers: Field, mesh: Mesh, points: number[]): boolean =>
  mean(pointsOf(mesh, points).map(([x, y]) => valueAt(covers, x, y))) > MOSTLY;

/** 1 on what lies over a face and is no part of it: a mask, a hand, sunglasses, a hat or clothes. */
export function findCovers(rgb: Field, classes: Field, mesh: Mesh): Field {
  const lenses = wearsSunglasses(rgb, classes, mesh) ? (["glasses"] as const) : [];
  const found = classMask(classes, "cover", "headwear", "clothes", ...lenses);
  // A feature that is mostly covered is covered whole, so that no tooth shows through a gap in the mask.
  const hidden = [MOUTH, ...EYES.map(outlineOf)]
    .filter((points) => isCovered(found, mesh, points))
    .map((points) => {
      const { width, height } = boundsOf(pointsOf(mesh, points), points === MOUTH ? MARGIN.mouth : MARGIN.eye);
      return ellipse(centreOf(mesh, points), width / 2, height / 2);
    });
  return scalarField(classes, (x, y, cell) =>
    hidden.reduce((most, { share }) => Math.max(most, share(x, y)), smoothstep(0.35, 0.65, found.data[cell])),
  );
}

/** Moves the covers' outline to the photo's own edge, or a rim of skin would keep its old colour. All lie on one grid. */
export function fitCovers(rgb: Field, classes: Field, covers: Field): Field {
  const near = blur(covers, EDGE.band).data;
  // Only skin stands against a cover: hair or a background of the cover's own colour would confuse the fit.
  const skin = classMask(classes, "skin").data;
  const certainty = near.map(
    (share, cell) => 0.002 + smoothstep(0.75, 1, share) + skin[cell] * smoothstep(0.3, 0, share),
  );
  const { data } = guidedWeights(rgb, covers.data, EDGE.window, EDGE.epsilon, certainty);
  return scalarField(covers, (_x, _y, cell) =>
    clamp(
      smoothstep(0.4, 0.75, guidedValue(data, 4 * cell, rgb.data, 3 * cell)),
      smoothstep(0.97, 1, near[cell]),
      smoothstep(0.02, 0.1, near[cell]),
    ),
  );
}

/** A beard that still shows this far past the jaw's landmarks, along this share of them, has an outline of its own. */
const LONG_BEARD = { past: 12, share: 0.5 };

function hidesJaw(beard: Field, mesh: Mesh): boolean {
  const nose = pointOf(mesh, NOSE_TIP);
  const beyond = pointsOf(mesh, JAW).map((point) => {
    const reach = 1 + LONG_BEARD.past / distance(nose, point);
    return valueAt(beard, mix(nose[0], point[0], reach), mix(nose[1], point[1], reach));
  });
  return mean(beyond) > LONG_BEARD.share;
}

export function missingTraits(classes: Field, covers: Field, mesh: Mesh, { saturation }: SceneColour): Trait[] {
  const hair = classMask(classes, "hair");
  let area = 0;
  eachCell(hair, (x, y, cell) => {
    if (hair.data[cell] > 0.5 && distance([x, y], [FRAME / 2, FRAME / 2]) < HAIR_RADIUS) area += hair.step ** 2;
  });
  const missing: Record<Trait, boolean> = {
    mouth: isCovered(covers, mesh, MOUTH),
    eyes: EYES.every((eye) => isCovered(covers, mesh, outlineOf(eye))),
    hair: area < LEAST_HAIR,
    colour: saturation < LEAST_SATURATION,
    jaw: hidesJaw(classMask(classes, "beard"), mesh),
  };
  return (Object.keys(missing) as Trait[]).filter((trait) => missing[trait]);
}
