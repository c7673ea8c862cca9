import { type Look, fixedValues } from "../module";

const beard = (name: string, amount: number, moustache: number, cheeks: number, stubble: number): Look => ({
  name,
  values: fixedValues("beard_style", { amount, moustache, cheeks, stubble }),
});

export const SHAVED = beard("Shaved", -1, 0, 0, 0);

export const BEARDS: Look[] = [
  { ...SHAVED, needs: "jaw" },
  { ...beard("Stubble", 2.2, 0, 0, 0.8), needs: "jaw" },
  { ...beard("Moustache", 3, 3, -1, 1.5), needs: "jaw" },
  beard("Full", 4.3, 0.8, 1, 1),
];
