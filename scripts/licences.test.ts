import { expect, test } from "vitest";
import { NOTES } from "./licence-notes";
import { collectLicences, writeLicences } from "./licences";

test("the list has the texts that packages keep out of sight, or do not ship", () => {
  const modules = [...Object.keys(NOTES), "@tensorflow/tfjs-core"].map((name) => `/any/node_modules/${name}/index.js`);
  collectLicences().buildEnd.call({ getModuleIds: () => modules });
  let list;
  writeLicences().generateBundle.call({ emitFile: ({ source }) => (list = source) });
  for (const text of [
    "SIL OPEN FONT LICENSE",
    "GNU LESSER GENERAL PUBLIC LICENSE",
    "GNU GENERAL PUBLIC LICENSE",
    "strukturag/libde265",
    "Little CMS",
    "MediaPipe",
    "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
  ])
    expect(list.includes(text), text).toBe(true);
});
