import { isEqual } from "es-toolkit";
import memoizeOne from "memoize-one";
import { type Field, scalarField } from "../../base/field";
import { blur } from "../../base/filters";
import { mix, smoothstep } from "../../base/maths";
import { lazy, memoize } from "../../base/memo";
import { type Theta, isEmpty, ofFactors } from "../../confignet/parameters";
import { fromLogit, hairColour } from "../hair/colour";
import type { EditModule } from "../module";
import { boundsOfMask, detailGrid } from "../shared/detail";
import { inScene } from "../shared/scene-colour";
import { reasonFor } from "../shared/traits";
import { beardColour, lightOnJaw } from "./colour";
import { type BeardPlan, planBeard, shaves } from "./growth";
import { LONGEST_HAIR, drawBeard, plantRoots } from "./hairs";
import { BEARDS, SHAVED } from "./looks";
import { hasBeard, shavePatch, shavedSkin } from "./shave";
import { findZones, inZones } from "./zones";

const planFor = (start: Theta, changed: Theta): BeardPlan => planBeard(start, { ...start, ...changed });

export const beardModule: EditModule = {
  factors: {
    beard_style: {
      title: "Beard",
      rank: 7,
      sliders: {
        amount: ["Beard", -1, 4.3],
        moustache: ["Moustache", -2, 3],
        cheeks: ["Sideburns", -1.8, 2],
        stubble: ["Stubble", -1.8, 1.8],
      },
    },
  },
  sections: [
    { title: "Beard", rank: 7, factors: ["beard_style"], closed: true, looks: { label: "Beards", list: BEARDS } },
  ],
  // The same frame serves every step of a drag.
  guides: (start, changed) => ({ shaved: shaves(planFor(start, changed)) ? SHAVED.values(start) : {} }),
  obstacle: (_, { start, theta, missing }) => reasonFor(missing, "mouth", shaves(planBeard(start, theta)) && "jaw"),

  inPhoto(face) {
    const { start, aligned, scene, missing } = face;
    const zones = lazy(() => findZones(face));
    const shavable = lazy(() => (missing().includes("jaw") ? 0 : hasBeard(face, zones())));
    // Every shaved frame is the same picture, though a thumbnail draws its own.
    let skin: Field | undefined;
    const shave = memoize((whole: Field, shares: number[]) => shavePatch(whole, zones(), shares));

    const roots = lazy(() => plantRoots(zones()));
    const ownColour = lazy(() => beardColour(face));
    const style = lazy(() => ({
      grid: detailGrid(boundsOfMask(zones().density, LONGEST_HAIR), aligned.toPhoto),
      white: inScene(scene(), [1, 1, 1]),
      light: lightOnJaw(face, zones()),
      grain: aligned.grain,
    }));
    const bearded = lazy(() => blur(zones().beard, 2).data);
    const grow = memoizeOne(({ shaved, added, growth }: BeardPlan, colour: number[]) => {
      const { zones: shares } = zones();
      const had = bearded();
      const wanted = scalarField(shares, (_x, _y, cell) =>
        Math.max(inZones(shares, cell, added), inZones(shares, cell, shaved) * smoothstep(0.1, 0.7, had[cell])),
      );
      return drawBeard(zones(), roots(), { ...style(), colour }, wanted, growth);
    }, isEqual);

    /** A new beard follows a dye as the photo's own does. */
    function colourFor(changed: Theta): number[] {
      const theta = { ...start, ...changed };
      const follows = theta["hair_dye.beard"] * theta["hair_dye.strength"];
      const dyed = inScene(scene(), hairColour(theta).map(fromLogit));
      return ownColour().map((value, c) => mix(value, dyed[c], follows));
    }

    return {
      layers(changed, { shaved: guide }) {
        if (isEmpty(ofFactors(changed, "beard_style")) || missing().includes("mouth")) return {};
        const plan = planFor(start, changed);
        // A preview may be given the unedited frame in its place.
        if (guide && !isEmpty(guide.changed) && shavable()) skin ??= shavedSkin(face, zones(), shavable(), guide.frame);
        if (!skin) plan.shaved = [0, 0, 0];
        const shaved = skin && shaves(plan) ? [shave(skin, plan.shaved)] : [];
        const grows = plan.growth.some((growth, zone) => growth && (plan.added[zone] || plan.shaved[zone]));
        return {
          patches: [...shaved, ...(grows ? [grow(plan, colourFor(changed))] : [])],
        };
      },
    };
  },
};
