import * as v from "valibot";
import { selectedFace, withSpots } from "../document/work";
import { MOST_SPOTS, type Spot, isNearFace, spotSchema } from "../edits/skin/spots";
import { alignment } from "../vision/align";
import type { Core } from "./core";

/** The selected face's healed spots. Each change is one undo step. */
export const createHealing = ({ doc }: Core) => ({
  healSpot: (spot: Spot): void =>
    doc.edit((work) => {
      if (!work.photo) throw new Error("Only a photo has spots to heal.");
      if (!v.is(spotSchema, spot)) throw new Error("A spot needs a centre, and a radius above 0.");
      if (!isNearFace(spot, alignment(work.photo.meshes[work.selected])))
        throw new Error("That spot is too far from the selected face to heal.");
      const { spots = [] } = selectedFace(work);
      if (spots.length >= MOST_SPOTS) throw new Error(`A face can have at most ${MOST_SPOTS} healed spots.`);
      return withSpots(work, [...spots, spot]);
    }),

  clearSpots: (): void => doc.edit((work) => withSpots(work, undefined)),
});
