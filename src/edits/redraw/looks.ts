import { factorOf, filterTheta } from "../../confignet/parameters";
import type { Look } from "../module";

const style = (name: string, changes: Record<number, number>): Look => ({
  name,
  values: (start) => ({
    ...filterTheta(start, (id) => factorOf(id) === "hair_style"),
    ...Object.fromEntries(
      Object.entries(changes).map(([number, by]) => [
        `hair_style.style${number}`,
        start[`hair_style.style${number}`] + by,
      ]),
    ),
  }),
});

export const HAIR_STYLES: Look[] = [
  style("Cropped", { 1: 2.5 }),
  style("Shorter", { 1: 1.2 }),
  style("Longer", { 1: -1.6 }),
  style("Fringe", { 3: 2.5 }),
  style("Long fringe", { 1: -1.4, 3: 2.5 }),
  style("Swept back", { 3: -2 }),
  style("Fuller", { 2: 2.5 }),
  style("Sleeker", { 2: -2.5 }),
];
