import { invert, transformMesh } from "../base/geometry";
import type { Model } from "../confignet/model";
import type { Theta } from "../confignet/parameters";
import { gazeAtLens } from "../edits/expression/eyes/gaze";
import { alignment } from "../vision/align";
import { faceStateOf } from "./values";
import type { Work } from "./work";

/** The values that make the selected face look at the camera. */
export function gazeAtCamera(model: Model, work: Work): Theta {
  const face = faceStateOf(model, work);
  const mesh = work.photo?.meshes[work.selected] ?? model.mesh(face.start);
  return gazeAtLens(face, transformMesh(mesh, invert(alignment(mesh))));
}
