// Edited expressions beside real ones. The photos are named PERSON-neutral, PERSON-smiling and PERSON-turned.
import { type Field, eachCell, gridOver, luma, scalarField } from "../../src/base/field";
import { invert, transformMesh } from "../../src/base/geometry";
import { INNER_LIPS } from "../../src/base/landmarks";
import { clamp, mean, range, sum } from "../../src/base/maths";
import { FRAME, type Mesh } from "../../src/base/mesh";
import { dot } from "../../src/base/vectors";
import { gazeAtCamera } from "../../src/document/gaze";
import { calibrated } from "../../src/edits/expression/calibration";
import { offsetFromLens } from "../../src/edits/expression/eyes/gaze";
import { EXPRESSIONS } from "../../src/edits/expression/looks";
import { onCheeks } from "../../src/edits/shared/cheeks";
import { closeUp } from "../../src/edits/shared/close-up";
import { edgesOf } from "../../src/edits/shared/edges";
import type { Pixels } from "../../src/image/pixels";
import { Pyramid } from "../../src/image/pyramid";
import { embed } from "../../src/vision/judge";
import { steadyLandmarks } from "../../src/vision/landmarker";
import { readNetwork } from "../node";
import { networks } from "../node-editor";
import { type NamedPhoto, type TestPhoto, thirdsBySkin } from "./test-photo";

/** Teeth are measured on a face of 768 pixels, this many pixels inside the lips, between two Gaussian blurs. */
const DETAIL = { step: FRAME / 768, inset: 3, sigmas: [0.7, 1.4] };

function gaussian({ data, columns }: Field, sigma: number): Float32Array {
  const taps = range(11).map((i) => Math.exp(-((i - 5) ** 2) / (2 * sigma ** 2)));
  const pass = (values: Float32Array, stride: number): Float32Array =>
    values.map(
      (_, at) =>
        sum(taps.map((tap, i) => tap * values[clamp(at + (i - 5) * stride, 0, values.length - 1)])) / sum(taps),
    );
  return pass(pass(data, 1), columns);
}

/** In the aligned frame of the photo that `picture` is an edit of. */
function landmarksOf({ aligned: { mesh, toPhoto } }: TestPhoto, picture: Pixels): Mesh {
  return transformMesh(
    steadyLandmarks(networks.landmarks, new Pyramid(picture), transformMesh(mesh, toPhoto)),
    invert(toPhoto),
  );
}

/** The RMS of the horizontal differences of the teeth's fine detail, over their brightness. */
export function teethDetail(opened: TestPhoto, picture: Pixels): number {
  const lips = edgesOf(calibrated(landmarksOf(opened, picture)), INNER_LIPS);
  const grid = gridOver(
    { x: lips.left, y: lips.top((lips.left + lips.right) / 2) - 15, width: lips.right - lips.left, height: 45 },
    DETAIL.step,
  );
  const { data } = closeUp(new Pyramid(picture), opened.aligned.toPhoto, grid);
  const grey = scalarField(grid, (_x, _y, cell) => luma(data, 3 * cell));
  const [fine, coarse] = DETAIL.sigmas.map((sigma) => gaussian(grey, sigma));
  const inside: number[] = [];
  eachCell(grid, (x, y, cell) => void (lips.depth(x, y) > DETAIL.inset * DETAIL.step && inside.push(cell)));
  const squares = inside.map((cell) => (fine[cell + 1] - coarse[cell + 1] - fine[cell] + coarse[cell]) ** 2);
  return Math.sqrt(mean(squares)) / mean(inside.map((cell) => grey.data[cell]));
}

const withLook = (opened: TestPhoto, look: string): Promise<Pixels> =>
  opened.edit(EXPRESSIONS.find(({ name }) => name === look)?.values(opened.face.start) ?? {});

/** A person's photos must follow one another. */
export async function measurePairs(photos: AsyncIterable<NamedPhoto>): Promise<void> {
  const faceRes = readNetwork("faceres");
  const rows: { skin: number; results: Record<string, number> }[] = [];
  let straight: { identity: Float32Array; smiled: Float32Array; detail: number } | undefined;
  for await (const { name, pixels, opened } of photos) {
    const identityOf = (picture: Pixels): Float32Array => embed(faceRes, opened.cropOf(picture));
    const { rgb, mesh } = opened.aligned;
    if (name.endsWith("neutral")) {
      const smiled = await withLook(opened, "Beaming");
      straight = { identity: identityOf(pixels), smiled: identityOf(smiled), detail: teethDetail(opened, smiled) };
      rows.push({ skin: luma(onCheeks(rgb, mesh)), results: {} });
    }
    const results = rows.at(-1)?.results;
    if (!straight || !results) continue;
    if (name.endsWith("smiling")) {
      const real = identityOf(pixels);
      results["teeth's detail"] = straight.detail / teethDetail(opened, pixels);
      results["neutral to smiling"] = dot(straight.identity, real);
      results["Beaming to smiling"] = dot(straight.smiled, real);
      results["Neutral to neutral"] = dot(identityOf(await withLook(opened, "Neutral")), straight.identity);
    }
    if (name.endsWith("turned")) {
      const turned = await opened.edit(gazeAtCamera(opened.editor.model, opened.work));
      results["off the lens"] = Math.abs(offsetFromLens(mesh)[0]);
      results["and after"] = Math.abs(offsetFromLens(landmarksOf(opened, turned))[0]);
      console.log(
        name,
        Object.values(results)
          .map((value) => value.toFixed(2))
          .join(" "),
      );
    }
  }
  const groups = [rows, ...thirdsBySkin(rows)];
  console.log("\nAll, then the darkest, middle and lightest third:");
  for (const measure of Object.keys(rows[0].results))
    console.log(
      measure.padEnd(20),
      groups.map((group) => mean(group.map(({ results }) => results[measure])).toFixed(2)).join("  "),
    );
}
