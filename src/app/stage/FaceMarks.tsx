import { type ReactNode, useMemo } from "react";
import type { Mesh } from "../../base/mesh";
import { boxOf } from "../../vision/box";
import { useEditor, useSession, useWork } from "../hooks";
import { type Size, placeRect } from "./camera";

export function FaceMarks({ meshes, size }: { meshes: Mesh[]; size: Size }): ReactNode {
  const { selectFace, status } = useEditor();
  const selected = useWork((work) => work.selected);
  const pending = useSession(({ pendingFace }) => pendingFace?.mesh);
  const boxes = useMemo(() => meshes.map(boxOf), [meshes]);
  return boxes.map(({ centre: [x, y], side, angle }, index) => (
    <button
      key={index}
      className="face-mark"
      aria-label={`Face ${index + 1} of ${meshes.length}`}
      aria-pressed={index === selected}
      aria-busy={meshes[index] === pending}
      style={{
        ...placeRect({ x: x - 0.55 * side, y: y - 0.62 * side, width: 1.1 * side, height: 1.24 * side }, size),
        rotate: `${angle}rad`,
      }}
      onClick={() => status.attempt(() => selectFace(index))}
    />
  ));
}
