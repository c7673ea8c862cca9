// Brows, lashes and irises: the ratio of two generated frames, each in its own region.
import { FRAME_RECT, type Field, gridOver, valueAt } from "../../base/field";
import { boundsOf, centreOf, clipRect, cornersOf, distance, pointOf } from "../../base/geometry";
import { EYES, outlineOf } from "../../base/landmarks";
import type { Mesh } from "../../base/mesh";
import type { Frame } from "../../networks/frame";
import { type Region, ellipse } from "../shared/regions";
import { type Registration, limit, logRatio } from "../shared/registration";

/** Where each factor may show. The generator lets some leak over the whole face. */
function regionsOf(mesh: Mesh): Record<string, Region[]> {
  const eyes = EYES.map((eye) => ellipse(centreOf(mesh, outlineOf(eye)), 27, 17));
  return {
    eye_colour: EYES.map(({ iris }) => {
      const radius = distance(pointOf(mesh, iris[1]), pointOf(mesh, iris[3])) / 2 + 1;
      return ellipse(pointOf(mesh, iris[0]), radius, radius);
    }),
    upper_eyelash_style: eyes,
    lower_eyelash_style: eyes,
    eyebrow_style: EYES.map(({ brow }) => ellipse(centreOf(mesh, brow), 38, 19)),
  };
}

/** Log gains. `strengths` says, from 0 to 1, how far each factor is in play. */
export function featureGains(registration: Registration, frame: Frame, strengths: Record<string, number>): Field[] {
  const regions = Object.entries(regionsOf(registration.mesh)).flatMap(([factor, list]) =>
    strengths[factor] ? list.map((region) => ({ region, strength: strengths[factor] })) : [],
  );
  if (!regions.length) return [];
  const bounds = clipRect(boundsOf(regions.flatMap(({ region }) => cornersOf(region.bounds))), FRAME_RECT);
  const { ratio } = logRatio(registration, frame, gridOver(bounds, 1));
  limit(ratio, (x, y) => {
    let share = 0;
    for (const { region, strength } of regions) share = Math.max(share, strength * region.share(x, y));
    return share && share * valueAt(registration.bare, x, y);
  });
  return [ratio];
}
