import { type ReactNode, useMemo } from "react";
import type { Mesh } from "../../base/mesh";
import { selectFace } from "../../editor/faces";
import { attempt } from "../../editor/tasks";
import { boxOf } from "../../vision/box";
import { useWork } from "../hooks";
import { type Size, placeRect } from "./camera";

export function FaceMarks({ meshes, size }: { meshes: Mesh[]; size: Size }): ReactNode {
  const selected = useWork(({ edits }) => edits.selected);
  const boxes = useMemo(() => meshes.map(boxOf), [meshes]);
  return boxes.map(({ centre: [x, y], side, angle }, index) => (
    <button
      key={index}
      className="face-mark"
      aria-label={`Face ${index + 1} of ${meshes.length}`}
      aria-pressed={index === selected}
      style={{
        ...placeRect({ x: x - 0.55 * side, y: y - 0.62 * side, width: 1.1 * side, height: 1.24 * side }, size),
        rotate: `${angle}rad`,
      }}
      onClick={() => attempt(selectFace(index))}
    />
  ));
}
