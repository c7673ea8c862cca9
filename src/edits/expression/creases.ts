// The person's own creases, which deepen as the muscle under them pulls and fade as it lets go.
import { type Field, createField, gridOver, scalarField, valueAt } from "../../base/field";
import { blur, weightedBlur } from "../../base/filters";
import { centreOf, pointOf, pointsOf } from "../../base/geometry";
import { EYES, NOSE_WINGS, OUTER_LIPS, cornersOfOpening } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import { lazy } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { Theta } from "../../confignet/parameters";
import { SKIN_SHADOW } from "../layers";
import { alongLines } from "../shared/along-lines";
import { maskOn } from "../shared/class-masks";
import { logLightness } from "../shared/detail";
import { edgesOf } from "../shared/edges";
import type { PhotoFace } from "../shared/photo-face";
import { type Region, ellipse } from "../shared/regions";

const STEP = 0.5;
/** The width of a crease and of the fold of skin around it, the length that tells it from a pore, and their depths. */
const CREASE = { width: 1.5, length: 3, deepest: 0.4 };
const FOLD = { width: 7, deepest: 0.45 };
/** A deep crease deepens no more than one of this log depth does. */
const MOST_DEEPENED = 0.14;
/** The share of a fold that goes with its crease. The rest is the face's own shape. */
const FOLD_SHARE = 0.74;
/** Half the height of the nose's tip, and how far its shadow reaches beside its wings. */
const NOSE = { height: 14, beside: 5 };

/** Hairs that stray this far from a beard would be taken for creases. */
const BEARD_MARGIN = 3;

/** The share of a shadow's warmth that goes with a fold. Stubble, which is lightened too, would turn blue with all of it. */
const FADING_WARMTH = 0.35;

interface Zone {
  /** What pulls on it. */
  shape: string;
  region: Region;
  /** For each unit of that: how much deeper its creases get, and the share of them that goes. */
  deepening: number;
  fading: number;
}

/** From the nose's wing around the mouth's corner, without the upper lip. `outwards` is the sign of x on that side. */
function smileRegion(mesh: Mesh, side: number, outwards: number): Region {
  const [[cornerX, cornerY], [wingX, wingY]] = pointsOf(mesh, [cornersOfOpening(OUTER_LIPS)[side], NOSE_WINGS[side]]);
  const { bounds, share } = ellipse([cornerX + 3 * outwards, cornerY - 2], 26, 42, 0.62);
  const innerEdge = (y: number): number => mix(wingX, cornerX, smoothstep(wingY - 4, cornerY + 4, y));
  return {
    bounds,
    share: (x, y) => share(x, y) * smoothstep(y > cornerY ? -16 : -9, -1, outwards * (x - innerEdge(y))),
  };
}

function zonesOf(mesh: Mesh): Zone[] {
  const [browX, browY] = centreOf(
    mesh,
    EYES.flatMap(({ brow }) => brow),
  );
  const sided = EYES.flatMap(({ side, lower }, i): Zone[] => {
    const [[eyeX, eyeY], outwards] = [centreOf(mesh, lower), 2 * i - 1];
    return [
      { shape: `mouthSmile${side}`, region: smileRegion(mesh, i, outwards), deepening: 1.2, fading: 1.15 },
      {
        shape: `eyeSquint${side}`,
        region: ellipse([eyeX + 5 * outwards, eyeY + 5], 24, 11, 0.5),
        deepening: 3,
        fading: 1.2,
      },
      {
        shape: `browDown${side}`,
        region: ellipse([browX + 4 * outwards, browY], 9, 16, 0.4),
        deepening: 1.8,
        fading: 0.7,
      },
    ];
  });
  return [
    ...sided,
    { shape: "browInnerUp", region: ellipse([browX, browY - 23], 48, 18, 0.5), deepening: 2.2, fading: 0.8 },
  ];
}

/** The log gains by which a region's creases, and the folds around them, shade it. */
function measureRegion(face: PhotoFace, mesh: Mesh, region: Region): Record<"creases" | "folds", Field> {
  const grid = gridOver(region.bounds, STEP);
  const beard = blur(maskOn(grid, face, "beard"), BEARD_MARGIN).data;
  const bare = maskOn(grid, face, "skin").data.map((share, cell) => share * smoothstep(0.4, 0.1, beard[cell]));
  const openings = [OUTER_LIPS, ...EYES].map((opening) => edgesOf(mesh, opening));
  const [[rightX], [leftX]] = NOSE_WINGS.map((point) => pointOf(mesh, point));
  const nose = ellipse(centreOf(mesh, NOSE_WINGS), (leftX - rightX) / 2 + NOSE.beside, NOSE.height, 0.75);
  const { distance } = face.head().fromFace;
  const skin = scalarField(grid, (x, y, cell) => {
    const clear = Math.min(...openings.map(({ depth }) => -depth(x, y)));
    return (
      smoothstep(0.5, 0.85, bare[cell]) *
      smoothstep(0.5, 2.5, clear) *
      (1 - nose.share(x, y)) *
      smoothstep(1, 0, valueAt(distance, x, y))
    );
  }).data;

  const lightness = logLightness(face.closeUp(grid));
  const [soft, smooth] = [CREASE.width, FOLD.width].map((width) => weightedBlur(lightness, skin, width).data);
  const band = (finer: Float32Array, coarser: Float32Array, deepest: number): Field =>
    scalarField(
      grid,
      (x, y, cell) => skin[cell] * region.share(x, y) * clamp(finer[cell] - coarser[cell], -deepest, deepest),
    );
  return {
    creases: alongLines(band(lightness.data, soft, CREASE.deepest), CREASE.length),
    folds: band(soft, smooth, FOLD.deepest),
  };
}

/** Returns what gives the `gains` for an edited θ. */
export function createCreases(face: PhotoFace, mesh: Mesh): (theta: Theta) => Field[] {
  const zones = zonesOf(mesh).map((zone) => ({
    ...zone,
    measured: lazy(() => measureRegion(face, mesh, zone.region)),
  }));
  return (theta) =>
    zones.flatMap(({ shape, deepening, fading, measured }) => {
      const change = theta[`expression.${shape}`] - face.start[`expression.${shape}`];
      if (!change) return [];
      const { creases, folds } = measured();
      const gains = createField(creases, 3);
      creases.data.forEach((crease, cell) => {
        const gain =
          change > 0
            ? deepening * change * clamp(crease, -MOST_DEEPENED, MOST_DEEPENED / 4)
            : Math.max(-1, fading * change) * (crease + FOLD_SHARE * folds.data[cell]);
        for (let c = 0; c < 3; c++)
          gains.data[3 * cell + c] = gain * mix(1, SKIN_SHADOW[c], change > 0 ? 1 : FADING_WARMTH);
      });
      return [gains];
    });
}
