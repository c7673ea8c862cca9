import { channelsOf, resample, scalarField } from "../../base/field";
import { scaling } from "../../base/geometry";
import { lazy, memoize } from "../../base/memo";
import { FRAME, type Mesh } from "../../base/mesh";
import type { Parameter, Theta } from "../../confignet/parameters";
import { type Frame, frameField } from "../../networks/frame";
import { linkedDial } from "../dials";
import { type EditModule, type Look, fixedValues } from "../module";
import { detailGrid } from "../shared/detail";
import { NEUTRAL_SCENE } from "../shared/scene-colour";
import { reasonFor } from "../shared/traits";
import { findLips, lipBounds } from "./mask";
import { type LipColour, createLipTint } from "./tint";

const AMOUNT = "lipstick.amount";
const CHANNELS = ["red", "green", "blue"];
const COLOUR_IDS = CHANNELS.map((name) => `lipstick.${name}`);
const [DARKNESS, REDNESS] = ["texture.lipDarkness", "texture.lipRedness"];
const RED = [176, 34, 42];
/** What a swatch or the picker puts on. */
const USUAL_AMOUNT = 0.8;
/** Lips are smooth, so their gains need fewer cells than skin does. */
const MOST_CELLS = 4;

const parameter = (name: string, mean: number): Parameter => ({
  ...{ id: `lipstick.${name}`, factor: "lipstick", name },
  ...{ min: 0, max: 1, low: 0, high: 1, mean, spread: name === "amount" ? 0.5 : 0.08 },
});

const valuesOf = ([red, green, blue]: number[], amount: number) =>
  fixedValues("lipstick", { amount, red, green, blue });

const shade = (name: string, bytes: number[], amount = USUAL_AMOUNT): Look => ({
  name: `${name} lipstick`,
  colour: `rgb(${bytes.join(" ")})`,
  values: valuesOf(
    bytes.map((byte) => byte / 255),
    amount,
  ),
});

const SHADES: Look[] = [
  { ...shade("No", RED, 0), colour: "linear-gradient(135deg, #0000 46%, #888 0 54%, #0000 0)" },
  shade("Nude", [184, 116, 102]),
  shade("Rose", [190, 92, 106]),
  shade("Pink", [212, 82, 128]),
  shade("Coral", [218, 88, 76]),
  shade("Red", RED),
  shade("Berry", [140, 38, 76]),
  shade("Plum", [102, 40, 54]),
  shade("Brown", [126, 68, 54]),
];

function lipstickOf(theta: Theta): LipColour {
  const [red, green, blue] = COLOUR_IDS.map((id) => theta[id]);
  return { red, green, blue, amount: theta[AMOUNT], darkness: 0, redness: 0 };
}

/** Lipstick; and in a photo, the lips' two parameters of `texture`. */
export const lipsModule: EditModule = {
  factors: {
    lipstick: {
      title: "Lipstick",
      rank: 9.5,
      sliders: {
        amount: ["Lipstick amount"],
        ...Object.fromEntries(CHANNELS.map((name) => [name, [`Lipstick ${name}`]])),
      },
    },
  },
  parameters: [parameter("amount", 0), ...CHANNELS.map((name, c) => parameter(name, RED[c] / 255))],
  sections: [
    {
      title: "Lipstick",
      rank: 5.5,
      factors: ["lipstick"],
      looks: { label: "Lipstick shades", list: SHADES },
      picker: {
        label: "Any lipstick colour",
        read: (theta) => COLOUR_IDS.map((id) => theta[id]),
        write: ({ theta }, colour) => valuesOf(colour, theta[AMOUNT] || USUAL_AMOUNT)(),
      },
      dials: [linkedDial("Lipstick amount", [AMOUNT])],
    },
  ],
  obstacle: (id, { theta, missing }) =>
    reasonFor(missing, "mouth", id !== AMOUNT && "colour") ?? (theta[AMOUNT] ? undefined : "Lipstick amount is at 0"),

  inPhoto({ aligned: { mesh, rgb, toPhoto }, start, closeUp, covers, scene }) {
    const tintFor = lazy(() => {
      const lips = findLips(closeUp(detailGrid(lipBounds(mesh), toPhoto, MOST_CELLS)), mesh);
      const shown = scalarField(covers(), (_x, _y, cell) => 1 - covers().data[cell]);
      return memoize(createLipTint(lips, rgb, mesh, scene(), shown));
    });
    return {
      layers(changed) {
        if (![AMOUNT, DARKNESS, REDNESS].some((id) => id in changed)) return {};
        const theta = { ...start, ...changed };
        const [darkness, redness] = [DARKNESS, REDNESS].map((id) => theta[id] - start[id]);
        return { tints: [tintFor()({ ...lipstickOf(theta), darkness, redness })] };
      },
    };
  },

  onGenerated(start) {
    const tintFor = memoize((frame: Frame, mesh: Mesh) => {
      const picture = channelsOf(frameField(frame), 0, 3);
      const lips = findLips(resample(picture, detailGrid(lipBounds(mesh), scaling(frame.size / FRAME))), mesh);
      return createLipTint(lips, picture, mesh, NEUTRAL_SCENE);
    });
    return {
      drawn: (changed) => changed,
      readsFrame: (changed) => AMOUNT in changed,
      layers: (changed, { frame, mesh }) => ({ tints: [tintFor(frame, mesh)(lipstickOf({ ...start, ...changed }))] }),
    };
  },
};
