import { type Point, type Rect, clipRect } from "../../base/geometry";
import { clamp } from "../../base/maths";
import type { Mesh } from "../../base/mesh";
import type { View } from "../../render/scene";
import { boxOf } from "../../vision/box";

export interface Size {
  width: number;
  height: number;
}

/** The picture's point at the centre of the stage, and CSS pixels for each of the picture's. */
export interface Camera {
  centre: Point;
  zoom: number;
}

/** A small picture stops growing here, before it turns to mush. */
const LARGEST_FIT = 2.5;
const LARGEST_ZOOM = 8;
const PHONE_STAGE = 560;

export const fitZoom = (picture: Size, stage: Size): number =>
  Math.min(LARGEST_FIT, stage.width / picture.width, stage.height / picture.height);

/** The face, with room for its hair. */
export function onFace(mesh: Mesh, stage: Size): Camera {
  const { centre, side } = boxOf(mesh);
  return { centre, zoom: Math.min(stage.width, stage.height) / (1.9 * side) };
}

/** On a phone a whole photo leaves the face too small to edit, so a lone face starts close. */
export const firstCamera = (meshes: Mesh[], stage: Size): Camera | undefined =>
  meshes.length === 1 && stage.width < PHONE_STAGE ? onFace(meshes[0], stage) : undefined;

/** Keeps the picture on the stage. With no camera it fits. */
export function constrain(camera: Camera | undefined, picture: Size, stage: Size): Camera {
  const fit = fitZoom(picture, stage);
  const zoom = clamp(camera?.zoom ?? fit, fit, LARGEST_ZOOM);
  const axis = (at = 0, length: number, room: number): number => {
    const half = Math.min(length, room / zoom) / 2;
    return clamp(at, half, length - half);
  };
  return {
    zoom,
    centre: [
      axis(camera?.centre[0], picture.width, stage.width),
      axis(camera?.centre[1], picture.height, stage.height),
    ],
  };
}

/** Zooms by a factor, keeping `fixed` (a point of the picture) where it is on screen. */
export function zoomed({ centre, zoom }: Camera, factor: number, fixed: Point = centre): Camera {
  const by = Math.min(factor, LARGEST_ZOOM / zoom);
  return { zoom: zoom * by, centre: [fixed[0] + (centre[0] - fixed[0]) / by, fixed[1] + (centre[1] - fixed[1]) / by] };
}

export const panned = ({ centre, zoom }: Camera, dx: number, dy: number): Camera => ({
  zoom,
  centre: [centre[0] - dx / zoom, centre[1] - dy / zoom],
});

export function viewOf({ centre, zoom }: Camera, picture: Size, stage: Size): View {
  const [width, height] = [stage.width / zoom, stage.height / zoom];
  return {
    rect: clipRect({ x: centre[0] - width / 2, y: centre[1] - height / 2, width, height }, picture),
    scale: zoom * devicePixelRatio,
  };
}

/** CSS that places a rectangle of the picture inside an element that is the whole picture. */
export const placeRect = ({ x, y, width, height }: Rect, picture: Size) => ({
  left: `${(100 * x) / picture.width}%`,
  top: `${(100 * y) / picture.height}%`,
  width: `${(100 * width) / picture.width}%`,
  height: `${(100 * height) / picture.height}%`,
});
