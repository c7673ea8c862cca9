// Measures edits on any folder of photos: `npm run measure -- FOLDER [--refine N] [--attributes DIR] [--most N]`.
// With `--labels DIR`, it measures the dyed pixels against the marked hair. `--names FILE` lists the photos to use.
// With `--pairs`, it measures edited expressions against real ones.
import { readFileSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { parseArgs } from "node:util";
import { createNodeEditor } from "../node-editor";
import { measureEdits } from "./edits";
import { measureHairOverlap } from "./hair-overlap";
import { measurePairs } from "./pairs";
import { openEach } from "./test-photo";

const {
  positionals: [folder],
  values: { refine, attributes, labels, names, pairs, most },
} = parseArgs({
  allowPositionals: true,
  options: {
    refine: { type: "string", default: "0" },
    attributes: { type: "string" },
    labels: { type: "string" },
    names: { type: "string" },
    pairs: { type: "boolean" },
    most: { type: "string", default: "1000" },
  },
});

const wanted = names ? readFileSync(names, "utf8").split(/\r?\n/) : undefined;
const files = readdirSync(folder)
  .filter((file) => wanted?.includes(parse(file).name) ?? true)
  .sort()
  .slice(0, Number(most));
const photos = openEach(
  await createNodeEditor(),
  files.map((file) => join(folder, file)),
);
if (pairs) await measurePairs(photos);
else if (labels) await measureHairOverlap(photos, labels);
else await measureEdits(photos, { refine: Number(refine), attributes });
