// A change of hair colour, as the painters read it. The constants say where each value lies in a field's cell.
import type { Field } from "../../base/field";

/**
 * `matte` holds guided-filter weights, and `local` the mean colour of the hair nearby. `strands` and `locks` are drawn:
 * single hairs, and the wider bundles that take a highlight.
 */
export const HAIR = { matte: 0, local: 4, strands: 7, locks: 8, channels: 9 };

/**
 * `shift` is the log gain of the hair's mean colour. Around that mean, the photo's strands are scaled by `detail`, its
 * highlights are held back by `shine`, and what is drawn is added by `strands` and `locks`. Each channel follows a
 * strand's lightness by its `slopes`, and `fade` is how much of a strand's own tint goes.
 */
export const DYE = { shift: 0, detail: 3, shine: 4, strands: 5, locks: 6, slopes: 7, fade: 10, channels: 11 };

export interface HairLayer {
  /** A `HAIR` field. */
  matte: Field;
  /** A `DYE` field. */
  dye: Field;
}
