import type { ReactNode } from "react";
import { useStore } from "zustand";
import { type Point, centreOf, distance } from "../../base/geometry";
import type { Mesh } from "../../base/mesh";
import { HANDLES, HEAD, type Handle } from "../../edits/handles";
import { boxOf } from "../../vision/box";
import { useEditor } from "../hooks";
import { type Size, placeRect } from "./camera";

/** On a face smaller than this, in CSS pixels, the handles would crowd each other; only the head drags. */
const SMALLEST_FACE = 130;
const GRAB_RADIUS = 20;

const handlesOn = (landmarks: Mesh, zoom: number): Handle[] =>
  boxOf(landmarks).side * zoom < SMALLEST_FACE ? [] : HANDLES;

/** What a press at a point of the picture takes hold of. */
export function handleAt(landmarks: Mesh, point: Point, zoom: number): Handle | undefined {
  const away = ({ points }: Handle): number => distance(centreOf(landmarks, points), point) * zoom;
  const [nearest] = handlesOn(landmarks, zoom)
    .filter((handle) => away(handle) < GRAB_RADIUS)
    .sort((a, b) => away(a) - away(b));
  const { centre, side } = boxOf(landmarks);
  return nearest ?? (distance(centre, point) < 0.55 * side ? HEAD : undefined);
}

/** Hints for pointers. Everything that they do is also a slider. */
export function Handles({ size, zoom, photoId }: { size: Size; zoom: number; photoId?: string }): ReactNode {
  const landmarks = useStore(useEditor().workers.pictures, ({ picture }) =>
    picture?.photoId === photoId ? picture?.landmarks : undefined,
  );
  if (!landmarks) return null;
  return [HEAD, ...handlesOn(landmarks, zoom)].map(({ name, points }) => {
    const [x, y] = centreOf(landmarks, points);
    const { left, top } = placeRect({ x, y, width: 0, height: 0 }, size);
    return <span key={name} className="handle" data-handle={name} style={{ left, top }} aria-hidden />;
  });
}
