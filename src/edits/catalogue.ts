// The parameters, sliders and sections that the edit modules declare, gathered for one model.
import { capitalize, groupBy, sortBy, words } from "es-toolkit";
import memoizeOne from "memoize-one";
import type { Model } from "../confignet/model";
import { type Parameter, factorOf } from "../confignet/parameters";
import type { EditModule, FactorSpec, SectionSpec } from "./module";
import { MODULES } from "./modules";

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

const FACTORS: Partial<Record<string, FactorSpec>> = Object.fromEntries(
  MODULES.flatMap(({ factors = {} }) => Object.entries(factors)),
);

export const SECTIONS: SectionSpec[] = sortBy(
  MODULES.flatMap(({ sections = [] }) => sections),
  ["rank"],
);

/** The parameters that the generator does not read. */
export const OWN_PARAMETERS: Parameter[] = MODULES.flatMap(({ parameters = [] }) => parameters);

/** Every parameter, by its id: the generator's, then the modules' own. */
export const parametersOf = memoizeOne(
  (model: Model): Map<string, Parameter> =>
    new Map([...model.parameters, ...OWN_PARAMETERS.map((parameter) => [parameter.id, parameter] as const)]),
);

export const moduleOf = (factor: string): EditModule | undefined => MODULES.find(({ factors }) => factors?.[factor]);

export const isOfPicture = (id: string): boolean => FACTORS[factorOf(id)]?.ofPicture === true;

export function showsInPhoto(factor: string): boolean {
  const { inPhoto, wholePicture = false } = moduleOf(factor) ?? {};
  return wholePicture || inPhoto !== undefined;
}

export const titleOf = (factor: string): string => FACTORS[factor]?.title ?? plain(factor);

const plain = (name: string): string => capitalize(words(name).join(" "));

function slidersOf(
  parameters: Parameter[],
  { sliders = {}, numbered, reach = [Infinity, Infinity] }: Partial<FactorSpec>,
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

export const listGroups = memoizeOne((model: Model): SliderGroup[] =>
  sortBy(Object.entries(groupBy([...parametersOf(model).values()], ({ factor }) => factor)), [
    ([factor]) => FACTORS[factor]?.rank ?? Infinity,
  ]).map(([factor, parameters]) => ({
    factor,
    title: titleOf(factor),
    sliders: slidersOf(parameters, FACTORS[factor] ?? {}),
  })),
);
