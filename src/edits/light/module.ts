import { memoize } from "../../base/memo";
import { ofFactors } from "../../confignet/parameters";
import { linkedDial } from "../dials";
import type { EditModule, GuideFrame } from "../module";
import { lightGain, surfaceOf } from "./gain";

export const lightModule: EditModule = {
  factors: {
    illumination: {
      title: "Light",
      rank: 4,
      reach: [5, 3.5],
      sliders: {
        side: ["Left to right", -3.5, 3.5],
        height: ["Below to above", -1.8, 2.8],
        front: ["Frontal", -2.5, 2.8],
        diagonal: ["Diagonal", -3.5, 3.5],
        sideFront: ["Side highlight", -3.5, 3.5],
        heightFront: ["Top highlight", -3.5, 3.5],
      },
    },
  },
  sections: [
    {
      title: "Light",
      rank: 4,
      factors: ["illumination"],
      sphere: true,
      dials: [
        linkedDial("Left to right", ["illumination.side"]),
        linkedDial("Below to above", ["illumination.height"]),
      ],
    },
  ],
  guides: (_, changed) => ({ light: ofFactors(changed, "illumination") }),
  inPhoto(face) {
    const gain = memoize(({ frame }: GuideFrame) => lightGain(face, frame));
    return {
      masks: [face.registration, () => surfaceOf(face)],
      layers: (_, { light }) => ({ gains: light && [gain(light)] }),
    };
  },
};
