// The hair's share of each pixel, at any resolution, and what a dye needs to know of it.
import { type Field, createField, eachCell, gridOver, resample, scalarField } from "../../base/field";
import { blur, guidedValue } from "../../base/filters";
import { type Point, boundsOf, centreOf } from "../../base/geometry";
import { EYES, outlineOf } from "../../base/landmarks";
import { clamp, mix, smoothstep } from "../../base/maths";
import { lazy } from "../../base/memo";
import { ellipse } from "../shared/regions";
import { type Followers, addFacialHair, facialRegion } from "./facial-hair";
import { HAIR } from "./layer";
import { type HairShading, lightnessOf, measureShading } from "./shading";
import type { HairSource } from "./source";
import { drawTexture } from "./texture";
import { type Unmixed, unmix } from "./unmix";

export interface HairMatte extends HairShading {
  /** A `HAIR` field. */
  field: Field;
  /** A `TEXTURE` field. */
  texture(): Field;
}

/** Fewer cells of hair than this are the parser's noise. */
const FEWEST_CELLS = 30;
/** Room around the mask for wisps, in the frame's units. */
const MARGIN = 20;
/** The blurs of the parser's mask that say where its edge is, and how far from there colour may overrule it. */
const BAND = { near: 3, wide: 9 };
/** The variance of the parser's share of hair, at its edge. */
const DOUBT = 0.3;
/** Dark places on the forehead are shadows more often than wisps, and take only this share of the dye. */
const FOREHEAD_WISPS = 0.3;
/** Hair thins out over this distance towards its hairline, and by this share. */
const HAIRLINE = { width: 8, thinning: 1.2 };
/** Lashes and the shadows around an eye are not wisps. These are the radii of that place. */
const EYE = { width: 32, height: 20 };

/** The source as the brush left it. */
function brushed(source: HairSource, painted?: Field): HairSource {
  if (!painted) return source;
  const corrected = (field: Field, whenAdded: number, whenErased?: number): Field =>
    scalarField(field, (_x, _y, cell) => {
      const [value, paint] = [field.data[cell], painted.data[cell]];
      return mix(value, paint > 0 ? whenAdded : (whenErased ?? value), Math.abs(paint));
    });
  return {
    ...source,
    hair: corrected(source.hair, 1, 0),
    own: corrected(source.own, 1, 0),
    skin: corrected(source.skin, 0),
    excluded: corrected(source.excluded, 0),
  };
}

/** Fits the parser's mask to the picture. `fixed` is how far each cell must stay as it is. All lie on one grid. */
function refine(
  rgb: Field,
  mask: Field,
  skin: Float32Array,
  forehead: Field,
  fixed: Float32Array,
): Unmixed & { reach: Float32Array } {
  const share = mask.data.map((value) => smoothstep(0.25, 0.75, value));
  const [near, wide] = [BAND.near, BAND.wide].map((sigma) => blur(createField(mask, 1, share), sigma).data);
  const variance = wide.map((value, cell) => {
    const doubt = Math.max(value * (1 - value), mask.data[cell] * (1 - mask.data[cell]));
    return DOUBT * (4 * doubt) ** 1.3 * (1 - fixed[cell]);
  });
  // Thin hair has no inside, so its samples are the parser's surest cells.
  const hair = near.map((value, cell) => smoothstep(0.8, 1, value) + 0.02 * share[cell] ** 4);
  // An ear is too thin to have one either, and without its samples it looks more like hair than like the background.
  const clear = near.map(
    (value, cell) =>
      Math.max(smoothstep(0.2, 0, value), 2 * smoothstep(0.5, 0.95, skin[cell])) + 0.002 * (1 - share[cell]) ** 4,
  );
  const first = unmix(rgb, { hair, clear, share, variance }).weights.data;
  // The second fit learns from the first, which has found the parser's mistakes and samples closer to the edge.
  const found = share.map((_, cell) => clamp(guidedValue(first, 4 * cell, rgb.data, 3 * cell), 0, 1));
  const thin = blur(forehead, HAIRLINE.width).data;
  const settled = blur(createField(mask, 1, found), 1, 1).data;
  return {
    ...unmix(rgb, {
      hair: settled.map((value, cell) => smoothstep(0.7, 0.95, value) * (0.1 + hair[cell]) + 0.02 * hair[cell]),
      clear: settled.map((value, cell) => smoothstep(0.25, 0.05, value) * (0.3 + clear[cell]) + 0.2 * clear[cell]),
      share: share.map((value, cell) =>
        mix(mix(value, settled[cell], 0.5) * Math.max(0, 1 - HAIRLINE.thinning * thin[cell]), value, fixed[cell]),
      ),
      variance,
    }),
    reach: wide.map((value, cell) => Math.max(share[cell], smoothstep(0.01, 0.12, value))),
  };
}

/** Undefined for a head with no hair to speak of. `painted` is the brush's work, on the grid of the source's masks. */
export function findHair(parsed: HairSource, followers: Followers, painted?: Field): HairMatte | undefined {
  const source = brushed(parsed, painted);
  const facial = facialRegion(source, followers);
  const placesWith = ({ data }: Field): Point[] => {
    const places: Point[] = [];
    eachCell(
      facial,
      (x, y, cell) => source.hair.data[cell] * source.own.data[cell] + data[cell] > 0.4 && places.push([x, y]),
    );
    return places;
  };
  if (placesWith(facial).length < (painted ? 1 : FEWEST_CELLS)) return undefined;

  // Drawn strands start from the grid's corner, so it must not move when the brows or the beard begin to follow.
  const bounds = boundsOf(placesWith(facialRegion(source, { brows: true, beard: true })), MARGIN);
  const grid = gridOver(bounds, source.own.step);
  const [rgb, mask, skin, excluded, own] = [source.rgb, source.hair, source.skin, source.excluded, source.own].map(
    (field) => resample(field, grid),
  );
  const fixed = painted ? resample(painted, grid).data.map(Math.abs) : new Float32Array(mask.data.length);

  const eyeY = centreOf(source.mesh, EYES.flatMap(outlineOf))[1];
  // Below the eyes the face has a firm edge, whose shadow is not hair.
  const cheeks = scalarField(grid, (_x, y, cell) => skin.data[cell] * smoothstep(eyeY - 5, eyeY + 25, y));
  const forehead = scalarField(grid, (_x, _y, cell) => skin.data[cell] - cheeks.data[cell]);
  const { weights, local, behind, reach } = refine(rgb, mask, skin.data, forehead, fixed);

  const field = createField(grid, HAIR.channels);
  const eyes = EYES.map((eye) => ellipse(centreOf(source.mesh, outlineOf(eye)), EYE.width, EYE.height));
  eachCell(grid, (x, y, cell) => {
    const at = cell * HAIR.channels;
    const eye = Math.max(eyes[0].share(x, y), eyes[1].share(x, y)) * smoothstep(0.8, 0.4, mask.data[cell]);
    const barred = Math.max(
      eye,
      smoothstep(0.4, 0.85, excluded.data[cell]),
      smoothstep(0.6, 0.99, skin.data[cell]) * mix(1 - FOREHEAD_WISPS, 1, cheeks.data[cell]),
    );
    const possible = reach[cell] * own.data[cell] * (1 - barred);
    // Exact zeros let the painters skip all that is not hair.
    for (let k = 0; k < 4; k++) field.data[at + HAIR.matte + k] = possible * weights.data[4 * cell + k];
    for (let c = 0; c < 3; c++) {
      field.data[at + HAIR.local + c] = local.data[3 * cell + c];
      field.data[at + HAIR.behind + c] = behind.data[3 * cell + c];
      field.data[at + HAIR.white + c] = source.white[c];
    }
  });
  const lightness = lightnessOf(resample(source.rgb, gridOver(bounds, 1)), source.white);
  const facialShare = followers.brows || followers.beard ? addFacialHair(field, source, facial) : undefined;
  const inUse = scalarField(grid, (_x, _y, cell) => Number(field.data[cell * HAIR.channels + HAIR.matte + 3] !== 0));
  const shading = measureShading(source, { field, rgb, lightness, skin, cheeks, facial: facialShare, eyeY });
  const solid = resample(createField(shading.colours, 1, shading.amount), lightness).data;
  return { ...shading, field, texture: lazy(() => drawTexture(lightness, solid, inUse, source.scale)) };
}
