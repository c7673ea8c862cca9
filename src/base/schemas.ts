import * as v from "valibot";

export const real = v.pipe(v.number(), v.finite());
export const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const count = v.pipe(index, v.minValue(1));
