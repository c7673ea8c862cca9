import * as v from "valibot";
import type { Parameter } from "../confignet/parameters";

export const METHODS = ["idperturb", "none", "noise"] as const;

const count = (message: string) => v.pipe(v.number(message), v.safeInteger(message), v.minValue(1, message));
const COUNT = "must be a whole number, 1 or more";
const LB = "must be a number from 0 to 1";
const SEED = "must be a whole number";
const RANGE = "must be two numbers, the lower first";
const end = v.pipe(v.number(RANGE), v.finite(RANGE));

const options = v.strictObject(
  {
    identities: count(COUNT),
    perIdentity: count(COUNT),
    lb: v.optional(v.pipe(v.number(LB), v.minValue(0, LB), v.maxValue(1, LB)), 0.6),
    seed: v.optional(v.pipe(v.number(SEED), v.safeInteger(SEED)), 0),
    method: v.optional(v.picklist(METHODS, `must be one of ${METHODS.join(", ")}`), "idperturb"),
    allowOverlap: v.optional(v.boolean("must be true or false"), false),
    /** By "factor.parameter": drawn uniformly between the two, in place of the photos' own distribution. */
    ranges: v.optional(
      v.record(
        v.string(),
        v.pipe(
          v.strictTuple([end, end], RANGE),
          v.check(([low, high]) => low <= high, RANGE),
        ),
        "must map parameters to ranges",
      ),
      {},
    ),
  },
  ({ expected }) => (expected === "never" ? "is not an option" : "must be given"),
);

export type DatasetInput = v.InferInput<typeof options>;
export type DatasetOptions = v.InferOutput<typeof options>;

export const isGuarded = ({ method, allowOverlap, lb }: Omit<DatasetOptions, "ranges">): boolean =>
  method === "idperturb" && !allowOverlap && lb < 1;

function checkRange(id: string, [low, high]: number[], parameter: Parameter | undefined): void {
  if (!parameter) throw new Error(`"${id}" is not a parameter of the generator.`);
  if (parameter.factor === "identity") throw new Error(`"${id}" takes no range: lb sets how far an identity varies.`);
  if (low < parameter.min || high > parameter.max) {
    throw new Error(`The range of "${id}" must lie within ${parameter.min} to ${parameter.max}.`);
  }
}

/** Fills in the defaults. Throws a message fit to show the user. */
export function parseDatasetOptions(input: unknown, parameters: Map<string, Parameter>): DatasetOptions {
  const result = v.safeParse(options, input);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`"${v.getDotPath(issue) ?? "options"}" ${issue.message}.`);
  }
  for (const [id, range] of Object.entries(result.output.ranges)) checkRange(id, range, parameters.get(id));
  return result.output;
}
