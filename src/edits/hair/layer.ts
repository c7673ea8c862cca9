// A change of hair colour, as the painters read it. The constants say where each value lies in a field's cell.
import type { Field } from "../../base/field";

/**
 * `matte` holds the weights of red, green and blue, and the constant, that give a pixel's share of hair. `local` is the
 * mean colour of the hair nearby, and `behind` that of what shows through it. `white` is the scene's.
 */
export const HAIR = { matte: 0, local: 4, behind: 7, white: 10, channels: 13 };

/** Drawn texture: single hairs, and the wider bundles that take a highlight. */
export const TEXTURE = { strands: 0, locks: 1, channels: 2 };

/**
 * In logits. The hair's mean colour goes `from` one `to` another, less `sparse` where the hair thins out. Around that
 * mean, the photo's strands are scaled by `detail`, the light ones are held back by `limit`, and drawn texture is added
 * by `strands` and, for each channel, `locks`. `fade` is how much of a strand's own tint goes, and `fray` how far drawn
 * strands break up the matte's soft edges. The photo's blacks are first lifted to `floor`, so that their noise is not
 * taken for strands.
 */
export const DYE = {
  from: 0,
  to: 3,
  sparse: 6,
  detail: 7,
  limit: 8,
  strands: 9,
  locks: 10,
  fade: 13,
  fray: 14,
  floor: 15,
  channels: 16,
};

export interface HairLayer {
  /** A `HAIR` field. */
  matte: Field;
  /** A `TEXTURE` field. */
  texture: Field;
  /** A `DYE` field. */
  dye: Field;
}
