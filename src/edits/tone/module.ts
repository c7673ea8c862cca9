import { linkedDial } from "../dials";
import { type EditModule, symmetricParameter } from "../module";

/** Exposure and warmth. The painters apply them last, through `toneTable`. */
export const toneModule: EditModule = {
  factors: {
    picture: { title: "Picture", rank: 12, ofPicture: true, sliders: { exposure: ["Exposure"], warmth: ["Warmth"] } },
  },
  parameters: [symmetricParameter("picture", "exposure", 3, 1.5), symmetricParameter("picture", "warmth", 2, 1)],
  sections: [
    {
      title: "Picture",
      rank: 10,
      factors: ["picture"],
      dials: [linkedDial("Exposure", ["picture.exposure"]), linkedDial("Warmth", ["picture.warmth"])],
    },
  ],
  wholePicture: true,
};
