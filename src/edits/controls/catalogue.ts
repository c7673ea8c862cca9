// Plain names and ranges for the sliders. The ranges were chosen from pictures: past them faces turn garish, change
// build or fall apart. A parameter that is not listed gets a slider from the manifest alone.
import { capitalize, words } from "es-toolkit";
import type { Model } from "../../confignet/model";
import type { Parameter } from "../../confignet/parameters";

export interface Slider {
  label: string;
  /** One parameter, or the subject's left and right of a pair. */
  parameters: Parameter[];
  range: [number, number];
  /** How far it may go from its start: on a generated face, and in a photo. */
  reach: [number, number];
}

export interface SliderGroup {
  title: string;
  factor: string;
  sliders: Slider[];
}

type Entry = [label: string, low?: number, high?: number];

interface GroupEntry {
  title: string;
  reach?: [number, number];
  /** What numbered parameters are called. */
  numbered?: string;
  sliders?: Record<string, Entry>;
}

const GROUPS: Record<string, GroupEntry> = {
  pose: {
    title: "Pose",
    sliders: { yaw: ["Turn", -0.75, 0.75], pitch: ["Nod", -0.5, 0.4], roll: ["Tilt", -0.35, 0.35] },
  },
  expression: {
    title: "Expression",
    sliders: {
      mouthSmile: ["Smile", 0, 1],
      mouthUpperUp: ["Upper lip up", 0, 0.85],
      jawOpen: ["Jaw open", 0, 0.5],
      mouthLowerDown: ["Lower lip down", 0, 0.7],
      eyeBlink: ["Blink", 0, 0.95],
      eyeSquint: ["Squint", 0, 0.9],
      eyeWide: ["Eyes wide", 0, 0.3],
      browInnerUp: ["Inner brows up", 0, 0.85],
      browOuterUp: ["Outer brow up", 0, 0.55],
      browDown: ["Brow down", 0, 0.9],
      mouthFrown: ["Mouth corner down", 0, 0.35],
      mouthPucker: ["Pucker", 0, 1],
      mouthFunnel: ["Lips forward", 0, 0.25],
      mouthPress: ["Lips pressed", 0, 0.6],
      mouthStretch: ["Mouth stretched", 0, 0.55],
      mouthDimple: ["Dimple", 0, 0.18],
      mouthRollUpper: ["Upper lip tucked in", 0, 0.3],
      mouthRollLower: ["Lower lip tucked in", 0, 0.5],
      mouthShrugUpper: ["Upper lip pushed up", 0, 0.35],
      mouthShrugLower: ["Chin pushed up", 0, 0.8],
      mouthLeft: ["Mouth to their left", 0, 0.3],
      mouthRight: ["Mouth to their right", 0, 0.3],
    },
  },
  hair_colour: {
    title: "Hair colour",
    sliders: { melanin: ["Darkness", 0.05, 1], greyness: ["Greyness", 0.15, 0.72], redness: ["Redness", 0.24, 0.62] },
  },
  illumination: {
    title: "Light",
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
  eye_rotation: {
    title: "Gaze",
    reach: [8, 3],
    sliders: { horizontal: ["Look sideways", -3.5, 3.5], vertical: ["Look up", -3.5, 3] },
  },
  eye_colour: {
    title: "Eye colour",
    sliders: {
      lightness: ["Iris lightness", -3, 2.8],
      blueness: ["Iris blueness", -2.5, 3.2],
      greenness: ["Iris greenness", -2.5, 3],
    },
  },
  beard_style: {
    title: "Beard",
    sliders: {
      amount: ["Beard", -2, 4.3],
      moustache: ["Moustache", -2, 3],
      cheeks: ["Sideburns", -1.8, 2],
      stubble: ["Stubble", -1.8, 1.8],
    },
  },
  eyebrow_style: {
    title: "Eyebrows",
    reach: [6, 2.5],
    sliders: { density: ["Brow thickness", -2, 3], taper: ["Brow taper", -3, 3] },
  },
  texture: {
    title: "Skin and lips",
    reach: [1.8, 1.5],
    sliders: {
      lightness: ["Skin lightness", -3, 1.7],
      warmth: ["Skin warmth", -1.2, 1.6],
      rosiness: ["Rosiness", -1.4, 1.4],
      lipDarkness: ["Lip darkness", -1.5, 3.5],
      lipRedness: ["Lip redness", -2, 3],
      lines: ["Lines", -2, 2.5],
    },
  },
  upper_eyelash_style: { title: "Upper lashes", sliders: { darkness: ["Upper lash darkness", -2.3, 3.2] } },
  lower_eyelash_style: { title: "Lower lashes", sliders: { darkness: ["Lower lash darkness", -2, 3.5] } },
  picture: { title: "Picture", sliders: { exposure: ["Exposure"], warmth: ["Warmth"] } },
  hair_style: { title: "Hair style", numbered: "Style", reach: [2.5, 1] },
  head_shape: { title: "Head shape", numbered: "Shape", reach: [3, 2] },
  identity: { title: "Identity", numbered: "Trait", reach: [0.4, 0.15] },
  background: {
    title: "Background",
    sliders: {
      lightness: ["Background lightness", -3, 1.3],
      warmth: ["Background warmth", -3, 3],
      greenness: ["Background greenness", -3, 3],
    },
  },
};

const plain = (name: string): string => capitalize(words(name).join(" "));

function slidersOf(
  parameters: Parameter[],
  { sliders = {}, numbered, reach = [Infinity, Infinity] }: Partial<GroupEntry>,
): Slider[] {
  const named = (name: string): Parameter[] =>
    parameters.filter((parameter) => parameter.name.replace(/^(.{6,})(Left|Right)$/, "$1") === name);
  const listed = Object.entries(sliders).flatMap(([name, [label, low, high]]): Slider[] => {
    const own = named(name);
    return own.length ? [{ label, parameters: own, range: [low ?? own[0].low, high ?? own[0].high], reach }] : [];
  });
  const rest = parameters.filter((parameter) => !listed.some((slider) => slider.parameters.includes(parameter)));
  return [
    ...listed,
    ...rest.map((parameter, i): Slider => ({
      label: numbered ? `${numbered} ${i + 1}` : plain(parameter.name),
      parameters: [parameter],
      range: [parameter.low, parameter.high],
      reach,
    })),
  ];
}

export function listGroups(model: Model): SliderGroup[] {
  const parameters = [...model.parameters.values()];
  const factors = new Set([...Object.keys(GROUPS), ...parameters.map(({ factor }) => factor)]);
  return [...factors]
    .map((factor) => {
      const entry: Partial<GroupEntry> = GROUPS[factor] ?? {};
      return {
        factor,
        title: entry.title ?? plain(factor),
        sliders: slidersOf(
          parameters.filter((parameter) => parameter.factor === factor),
          entry,
        ),
      };
    })
    .filter(({ sliders }) => sliders.length);
}
