import { EYES } from "../../base/landmarks";
import { mix } from "../../base/maths";
import { memoize } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { EditModule } from "../module";
import { closingOf, lidLayers } from "./lids";

/** Shows the expression's `eyeBlink` parameters where they rise above their start. */
export const lidsModule: EditModule = {
  inPhoto({ aligned, start }) {
    const lids = EYES.map((eye) =>
      memoize((to: Mesh, closing: number) => lidLayers(aligned.rgb, aligned.mesh, to, eye, closing)),
    );
    return {
      moveLandmarks(mesh, changed) {
        const moved = mesh.slice();
        for (const eye of EYES) {
          const closing = closingOf(eye, start, changed);
          eye.upper.forEach(
            (point, i) => (moved[3 * point + 1] = mix(mesh[3 * point + 1], mesh[3 * eye.lower[i] + 1], closing)),
          );
        }
        return moved;
      },
      layers: (changed, _, mesh) => ({
        parts: EYES.flatMap((eye, i) => lids[i](mesh, closingOf(eye, start, changed))),
      }),
    };
  },
};
