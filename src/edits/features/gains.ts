// Beard, brows, lashes, irises and skin: the ratio of two generated frames, each in its own region.
import { FRAME_RECT, type Field, createField, eachCell, gridOver, valueAt } from "../../base/field";
import { boundsOf, centreOf, clipRect, cornersOf, distance, pointOf, pointsOf } from "../../base/geometry";
import { CHEEKS, EYES, INNER_LIPS, NOSE_TIP, outlineOf } from "../../base/landmarks";
import { clamp, median, mix, smoothstep } from "../../base/maths";
import { FRAME, type Mesh } from "../../base/mesh";
import type { Frame } from "../../networks/frame";
import { type Region, ellipse } from "../shared/regions";
import { type Registration, fadeTint, limit, logRatio } from "../shared/registration";
import { lineIntegralNoise } from "../shared/strands";

/** The skin's colour carries on this far down the neck, past the frame. */
const NECK = 64;
/** Resampling softens the generator's stubble; this gives it back its weight. */
const BEARD_GAIN = 1.45;

function beardRegion(mesh: Mesh): Region {
  const noseY = pointOf(mesh, NOSE_TIP)[1];
  const jaw = ellipse(centreOf(mesh, outlineOf(INNER_LIPS)), 100, 78);
  const top = noseY - 22;
  return {
    bounds: { ...jaw.bounds, y: top, height: jaw.bounds.y + jaw.bounds.height - top },
    share: (x, y) => smoothstep(top, noseY - 2, y) * smoothstep(FRAME, FRAME - 16, y) * jaw.share(x, y),
  };
}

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
    beard_style: [beardRegion(mesh)],
    texture: [{ bounds: FRAME_RECT, share: () => 1 }],
  };
}

/** Fills the rows below the frame from the last ones in it, ever more smoothly. */
function carryDown({ columns, data }: Field): void {
  const across = 3 * columns;
  for (let at = (FRAME - 2) * across; at < data.length; at++)
    data[at] = 0.8 * data[at - across] + 0.1 * (data[at - across - 3] + data[at - across + 3]);
}

/** Hairs that fan out from above the nose, finer than the generator can draw. `zoom` is photo pixels to the frame's. */
export function drawBristles(mesh: Mesh, zoom: number): Field {
  const [noseX, noseY] = pointOf(mesh, NOSE_TIP);
  const ways = createField(gridOver(beardRegion(mesh).bounds, clamp(1 / zoom, 0.5, 2)), 2);
  eachCell(ways, (x, y, cell) => {
    const angle = Math.atan2(y - noseY + 45, 30 * Math.tanh((x - noseX) / 25));
    ways.data[2 * cell] = Math.cos(angle);
    ways.data[2 * cell + 1] = Math.sin(angle);
  });
  return lineIntegralNoise(ways, Math.round(2 / ways.step));
}

/** Log gains. `strengths` says, from 0 to 1, how far each factor is in play, and `growing` how far a beard is. */
export function featureGains(
  registration: Registration,
  frame: Frame,
  strengths: Record<string, number>,
  growing: number,
  bristles: () => Field,
): Field[] {
  const regions = Object.entries(regionsOf(registration.mesh)).flatMap(([factor, list]) =>
    strengths[factor] ? list.map((region) => ({ region, strength: strengths[factor] })) : [],
  );
  if (!regions.length) return [];
  const { texture = 0, beard_style: beard = 0 } = strengths;
  const bounds = texture
    ? { ...FRAME_RECT, height: FRAME + NECK }
    : clipRect(boundsOf(regions.flatMap(({ region }) => cornersOf(region.bounds))), FRAME_RECT);
  const { ratio } = logRatio(registration, frame, gridOver(bounds, 1));
  if (texture) carryDown(ratio);
  limit(ratio, (x, y) => {
    let share = 0;
    for (const { region, strength } of regions) share = Math.max(share, strength * region.share(x, y));
    const inFrame = smoothstep(0, 20, Math.min(x, y, FRAME - x)) * smoothstep(FRAME + NECK, FRAME - 10, y);
    return share && share * inFrame * valueAt(registration.bare, x, y);
  });
  if (!beard) return [ratio];

  const jaw = beardRegion(registration.mesh);
  const growth = createField(ratio, 1);
  // Darker skin is not a beard, so hairs grow only where the jaw darkens more than the cheeks.
  const cheeks = texture && median(pointsOf(registration.mesh, CHEEKS).map(([x, y]) => valueAt(ratio, x, y, 1)));
  eachCell(ratio, (x, y, cell) => {
    const share = beard * jaw.share(x, y);
    if (!share) return;
    // The generator's beards turn the skin blue, and widen the jaw, which would light up its outline.
    const own = share * (1 - texture);
    const lightness = fadeTint(ratio, cell, mix(1, 0.3, own));
    growth.data[cell] = share * smoothstep(-0.06, -0.5, lightness - cheeks);
    const gain = mix(1, lightness > 0 ? BEARD_GAIN * (1 - 0.85 * growing) : BEARD_GAIN, own);
    for (let c = 0; c < 3; c++) ratio.data[3 * cell + c] *= gain;
  });
  const hairs = createField(bristles(), 3);
  const { data } = bristles();
  eachCell(hairs, (x, y, cell) => {
    const gain = 0.27 * valueAt(growth, x, y) * data[cell];
    hairs.data[3 * cell] = hairs.data[3 * cell + 1] = hairs.data[3 * cell + 2] = gain;
  });
  return [ratio, hairs];
}
