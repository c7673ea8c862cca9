import { FRAME_RECT, type Field, type Grid, gridOver, resample, scalarField } from "../../base/field";
import { smoothstep } from "../../base/maths";
import { lazy } from "../../base/memo";
import type { Mesh } from "../../base/mesh";
import type { Model } from "../../confignet/model";
import { type Theta, factorOf } from "../../confignet/parameters";
import type { Pyramid } from "../../image/pyramid";
import type { Frame } from "../../networks/frame";
import type { AlignedFace } from "../../vision/aligned-face";
import { classMask, classProbabilities } from "../../vision/parsing";
import { closeUp } from "./close-up";
import { HEAD_GRID, type Head, colourReach, locateHead } from "./head";
import type { Registration } from "./registration";
import { type SceneColour, measureScene } from "./scene-colour";
import { type SkinMesh, flowsBetween, withRings } from "./skin-mesh";
import { type Trait, findCovers, fitCovers, missingTraits } from "./traits";

/** A generated frame and where its landmarks are. */
export interface Drawing {
  frame: Frame;
  mesh: Mesh;
}

/** What every edit module may know of one face in a photo. Each mask is computed when it is first asked for. */
export interface PhotoFace {
  model: Model;
  skin: SkinMesh;
  aligned: AlignedFace;
  start: Theta;
  /** Its unedited redrawing. */
  base: Drawing;
  /** The photo's colours at up to its full resolution. See `closeUp`. */
  closeUp(grid: Grid, flow?: Field, wanted?: Float32Array): Field;
  /** How surely each cell of `HEAD_GRID` is of each of the parser's classes, for everyone in the surround. */
  classes(): Field;
  /** How the photo renders colour, which all invented colour must pass through. */
  scene(): SceneColour;
  /** What lies over the face, on `HEAD_GRID`. */
  covers(): Field;
  missing(): Trait[];
  head(): Head;
  registration(): Registration;
}

export function createPhotoFace(
  model: Model,
  skin: SkinMesh,
  photo: Pyramid,
  aligned: AlignedFace,
  start: Theta,
  base: Drawing,
): PhotoFace {
  const classes = lazy(() => classProbabilities(aligned.logits, HEAD_GRID));
  const scene = lazy(() => measureScene(resample(aligned.rgb, HEAD_GRID), classes()));
  const covers = lazy(() => findCovers(aligned.rgb, classes(), aligned.mesh));
  const missing = lazy(() => missingTraits(classes(), covers(), aligned.mesh, scene()));
  const head = lazy(() => locateHead(skin, aligned, classes(), covers()));
  const registration = lazy((): Registration => {
    const [near, hair] = [colourReach(head()).data, classMask(classes(), "hair").data];
    const reach = scalarField(HEAD_GRID, (_x, _y, cell) => near[cell] * head().head.data[cell]);
    const hidden = fitCovers(resample(aligned.rgb, HEAD_GRID), classes(), covers()).data;
    return {
      base: base.frame,
      mesh: aligned.mesh,
      toBase: flowsBetween(skin, gridOver(FRAME_RECT, 2), withRings(aligned.mesh), [
        withRings(base.mesh, aligned.mesh),
      ]),
      reach,
      bare: scalarField(reach, (_x, _y, cell) => reach.data[cell] * (1 - hidden[cell]) * (1 - hair[cell])),
    };
  });

  const colours: PhotoFace["closeUp"] = (...where) => closeUp(photo, aligned.toPhoto, ...where);
  return { model, skin, aligned, start, base, closeUp: colours, classes, scene, covers, missing, head, registration };
}

/** How far each factor is in play: 1 once any of its parameters has moved by `full`. */
export function strengthsOf(start: Theta, changed: Theta, full: number): Record<string, number> {
  const strengths: Record<string, number> = {};
  for (const [id, value] of Object.entries(changed))
    strengths[factorOf(id)] = Math.max(strengths[factorOf(id)] ?? 0, smoothstep(0, full, Math.abs(value - start[id])));
  return strengths;
}
