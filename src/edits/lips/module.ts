import { channelsOf, resample, scalarField } from "../../base/field";
import { scaling } from "../../base/geometry";
import { clamp, mix } from "../../base/maths";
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
const SHADE = "lipstick.shade";
const [DARKNESS, REDNESS] = ["texture.lipDarkness", "texture.lipRedness"];
/** `lipstick.shade` runs through these from 0 to 1, so their order and number never change. */
const PALETTE = Object.entries({
  Brown: [126, 68, 54],
  Nude: [184, 116, 102],
  Coral: [218, 88, 76],
  Red: [176, 34, 42],
  Rose: [190, 92, 106],
  Pink: [212, 82, 128],
  Berry: [140, 38, 76],
  Plum: [102, 40, 54],
});
const LAST = PALETTE.length - 1;
const RED = PALETTE.findIndex(([name]) => name === "Red") / LAST;
/** What a swatch puts on. */
const USUAL_AMOUNT = 0.8;
/** Lips are smooth, so their gains need fewer cells than skin does. */
const MOST_CELLS = 4;

const parameter = (name: string, mean: number): Parameter => ({
  ...{ id: `lipstick.${name}`, factor: "lipstick", name },
  ...{ min: 0, max: 1, low: 0, high: 1, mean, spread: 0.3 },
});

const swatch = (name: string, colour: string, shade: number, amount: number): Look => ({
  name: `${name} lipstick`,
  colour,
  values: fixedValues("lipstick", { amount, shade }),
});

const SHADES: Look[] = [
  swatch("No", "linear-gradient(135deg, #0000 46%, #888 0 54%, #0000 0)", RED, 0),
  ...PALETTE.map(([name, bytes], i) => swatch(name, `rgb(${bytes.join(" ")})`, i / LAST, USUAL_AMOUNT)),
];

function lipstickOf(theta: Theta): LipColour {
  const place = theta[SHADE] * LAST;
  const first = clamp(Math.floor(place), 0, LAST - 1);
  const [red, green, blue] = PALETTE[first][1].map(
    (byte, c) => mix(byte, PALETTE[first + 1][1][c], place - first) / 255,
  );
  return { red, green, blue, amount: theta[AMOUNT], darkness: 0, redness: 0 };
}

/** Lipstick; and in a photo, the lips' two parameters of `texture`. */
export const lipsModule: EditModule = {
  factors: {
    lipstick: {
      title: "Lipstick",
      rank: 9.5,
      sliders: { amount: ["Lipstick amount"], shade: ["Lipstick shade"] },
    },
  },
  parameters: [parameter("amount", 0), parameter("shade", RED)],
  sections: [
    {
      title: "Lipstick",
      rank: 5.5,
      factors: ["lipstick"],
      looks: { label: "Lipstick shades", list: SHADES },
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
