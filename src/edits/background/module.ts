import type { Parameter } from "../../confignet/parameters";
import { linkedDial } from "../dials";
import { type EditModule, type Look, fixedValues } from "../module";
import { BACKDROP_COLOUR } from "./backdrop";

const share = (name: string, mean: number): Parameter => ({
  ...{ id: `backdrop.${name}`, factor: "backdrop", name },
  ...{ min: 0, max: 1, low: 0, high: 1, mean, spread: 0.5 },
});

const plainValues = ([red, green, blue]: number[]) =>
  fixedValues("backdrop", { plain: 1, transparency: 0, red, green, blue });

const plain = (name: string, colour: number[]): Look => ({
  name,
  colour: `rgb(${colour.join(" ")})`,
  values: plainValues(colour.map((level) => level / 255)),
});

const BACKDROPS: Look[] = [
  {
    name: "Own background",
    colour: "linear-gradient(#8ec5f0 55%, #6a9a55 0)",
    values: fixedValues("backdrop", { plain: 0, transparency: 0, red: 1, green: 1, blue: 1 }),
  },
  plain("White background", [255, 255, 255]),
  plain("Grey background", [190, 192, 196]),
  plain("Blue background", [104, 142, 188]),
  plain("Black background", [0, 0, 0]),
  {
    name: "No background",
    colour: "repeating-conic-gradient(#fff 0 25%, #bbb 0 50%) 0 0 / 12px 12px",
    values: fixedValues("backdrop", { plain: 0, transparency: 1 }),
  },
];

/** The painters apply it after every face's layers, from `backdropStyle`. */
export const backgroundModule: EditModule = {
  factors: {
    background: {
      title: "Background",
      rank: 16,
      sliders: {
        lightness: ["Background lightness", -3, 1.3],
        warmth: ["Background warmth", -3, 3],
        greenness: ["Background greenness", -3, 3],
      },
    },
    backdrop: {
      title: "Backdrop",
      rank: 17,
      ofPicture: true,
      sliders: {
        blur: ["Background blur"],
        plain: ["Plain colour"],
        red: ["Backdrop red"],
        green: ["Backdrop green"],
        blue: ["Backdrop blue"],
        transparency: ["Background transparency"],
      },
    },
  },
  parameters: [
    ...["blur", "plain", "transparency"].map((name) => share(name, 0)),
    ...["red", "green", "blue"].map((name) => share(name, 1)),
  ],
  sections: [
    {
      title: "Background",
      rank: 9,
      factors: ["backdrop", "background"],
      looks: { label: "Backgrounds", list: BACKDROPS },
      picker: {
        label: "Any background colour",
        read: (theta) => BACKDROP_COLOUR.map((id) => theta[id]),
        write: (_, colour) => plainValues(colour)(),
      },
      dials: [
        linkedDial("Background blur", ["backdrop.blur"]),
        linkedDial("Background lightness", ["background.lightness"]),
        linkedDial("Background warmth", ["background.warmth"]),
      ],
    },
  ],
  wholePicture: true,
  obstacle(id, { theta }) {
    if (id === "backdrop.blur" && theta["backdrop.plain"] === 1) return "The background is a plain colour";
    if (id !== "backdrop.transparency" && theta["backdrop.transparency"] === 1) return "The background is cut out";
    return BACKDROP_COLOUR.includes(id) && !theta["backdrop.plain"] ? "Plain colour is off" : undefined;
  },
};
