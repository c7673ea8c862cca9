// What an edit module declares. docs/edits.md shows how to write one.
import type { Mesh } from "../base/mesh";
import type { Parameter, Theta } from "../confignet/parameters";
import type { Frame } from "../networks/frame";
import type { Dial } from "./dials";
import type { FaceState } from "./face-state";
import type { HairBrush } from "./hair/brush";
import type { Inpainting } from "./inpainting";
import type { Layers } from "./layers";
import type { Drawing, PhotoFace } from "./shared/photo-face";
import type { Trait } from "./shared/traits";
import type { Spot } from "./skin/spots";

/** A slider's label, and its range where that is not the parameter's natural one. */
export type SliderSpec = [label: string, low?: number, high?: number];

/** A factor's group of sliders. A parameter that is not listed gets a slider from the manifest alone. */
export interface FactorSpec {
  title: string;
  /** Its place among all groups. */
  rank: number;
  /** How far a slider may go from its start: on a generated face, and in a photo. */
  reach?: [number, number];
  /** Whether its parameters belong to the picture and not to a face. */
  ofPicture?: boolean;
  /** What numbered parameters are called. */
  numbered?: string;
  sliders?: Record<string, SliderSpec>;
}

/** Ready-made values. Links and presets hold its name, so a released name never changes. */
export interface Look {
  name: string;
  /** A swatch's colour. Looks without one are shown as thumbnails. */
  colour?: string;
  /** It is not offered for a photo that lacks this. */
  needs?: Trait;
  values(start: Theta): Theta;
}

/** A section of the Simple tab. */
export interface SectionSpec {
  title: string;
  /** Its place among all sections. */
  rank: number;
  /** What its reset button covers. The first also prefixes the ids of its looks and dials. */
  factors: string[];
  closed?: boolean;
  looks?: { label: string; list: Look[] };
  dials?: Dial[];
  /** A picker for any colour. Colours are red, green and blue from 0 to 1. */
  picker?: { label: string; read(theta: Theta): number[]; write(face: FaceState, colour: number[]): Theta };
  /** Whether its two dials are also shown as a light on a sphere. */
  sphere?: boolean;
  /** Whether it has the button that turns the eyes to the lens. */
  lookAtCamera?: boolean;
}

/** A generated frame, and the changes from the face's start that it shows. */
export interface GuideFrame {
  changed: Theta;
  frame: Frame;
}

export type GuideFrames = Partial<Record<string, GuideFrame>>;

/** What the user has marked on one face of a photo. */
export interface Brushwork extends HairBrush {
  spots?: Spot[];
}

/** One module at work on one face of a photo. It memoizes its layers, so that a drag recomputes only its own. */
export interface PhotoEdit {
  /** The masks that it needs, to be computed while the user is idle. */
  masks?: (() => unknown)[];
  /** Where it takes the landmarks, in the aligned frame. `mesh` must not be changed. */
  moveLandmarks?(mesh: Mesh, changed: Theta): Mesh;
  /** `frames` may be missing or behind `changed`, in a preview. `mesh` is as the modules before it left it. */
  layers(changed: Theta, frames: GuideFrames, mesh: Mesh, brush: Brushwork): Partial<Layers>;
  /** What a network is to redraw. These parts lie under those of `layers`. */
  inpaintings?(changed: Theta): Inpainting[];
}

/** One module at work on the generator's own picture of a face, for its parameters that the generator does not read. */
export interface GeneratedEdit {
  /** The changes that the generator is to draw. */
  drawn(changed: Theta): Theta;
  /** Whether it has layers for these changes. The frame must then be read back from a GPU. */
  readsFrame(changed: Theta): boolean;
  layers(changed: Theta, drawing: Drawing): Partial<Layers>;
}

export interface EditModule {
  /** The factors that it shows, by name. */
  factors?: Record<string, FactorSpec>;
  /** Its own parameters, which the generator does not read. Each starts at its `mean`. */
  parameters?: Parameter[];
  /** How far parameters may go from their start, where that depends on the face. */
  reach?(start: Theta, inPhoto: boolean): Theta;
  sections?: SectionSpec[];
  /** The frames that it needs, each as the changes to draw. An empty set of changes needs none. */
  guides?(start: Theta, changed: Theta): Record<string, Theta>;
  /** Absent if it cannot show on a photo, or if it is `wholePicture`. */
  inPhoto?(face: PhotoFace): PhotoEdit;
  onGenerated?(start: Theta): GeneratedEdit;
  /** Whether the painters apply it to the whole picture, after every face's layers. */
  wholePicture?: boolean;
  /** Why one of its parameters can do nothing here, as the first clause of a sentence. */
  obstacle?(id: string, face: { start: Theta; theta: Theta; missing: Trait[] }): string | undefined;
}

/** A parameter that starts at 0, may go to ±`limit`, and whose slider goes to ±`natural`. */
export function symmetricParameter(factor: string, name: string, limit: number, natural: number): Parameter {
  const range = { min: -limit, max: limit, low: -natural, high: natural, mean: 0, spread: natural / 2 };
  return { id: `${factor}.${name}`, factor, name, ...range };
}

/** A look's `values`, where they are the same on every face. */
export const fixedValues = (factor: string, values: Record<string, number>) => (): Theta =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`${factor}.${name}`, value]));
