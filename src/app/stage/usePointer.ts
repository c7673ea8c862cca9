import { type PointerEvent, useRef } from "react";
import { type Point, apply, centroid, distance, invert } from "../../base/geometry";
import { dragHandle } from "../../edits/handles";
import { alignment } from "../../vision/align";
import { useEditor, useEdits } from "../hooks";
import { type Camera, panned, zoomed } from "./camera";
import { handleAt } from "./Handles";
import type { Brush } from "./useBrush";

/** The picture's point under a place on the screen. */
export function pointUnder(stage: Element, { centre, zoom }: Camera, [x, y]: Point): Point {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [centre[0] + (x - left - width / 2) / zoom, centre[1] + (y - top - height / 2) / zoom];
}

const placeOf = ({ clientX, clientY }: PointerEvent): Point => [clientX, clientY];

/** The `button` of a pen's eraser. */
const PEN_ERASER = 5;

/**
 * One pointer drags the face, or pans beside it; two pinch. `onPoint` takes the next press instead. With `brush`, one
 * pointer paints.
 */
export function usePointer(
  camera: Camera,
  move: (change: (camera: Camera) => Camera) => void,
  onPoint?: (point: Point) => void,
  brush?: Brush,
) {
  const editor = useEditor();
  const { pictures } = editor.workers;
  const { set, beginPointerGesture } = useEdits();
  const pointers = useRef(new Map<number, Point>());
  const drag = useRef<(point: Point) => void>(undefined);
  const pointOf = (event: PointerEvent): Point => pointUnder(event.currentTarget, camera, placeOf(event));

  function grab(event: PointerEvent): typeof drag.current {
    if (brush) {
      brush.begin(pointOf(event), event.button === PEN_ERASER);
      return brush.extend;
    }
    const landmarks = pictures.getState().picture?.landmarks;
    const handle = landmarks && handleAt(landmarks, pointOf(event), camera.zoom);
    // While another face is being read, the handles are still those of the face before.
    if (!handle || editor.session.getState().pendingFace) return undefined;
    const toFrame = invert(alignment(landmarks));
    const [fromX, fromY] = apply(toFrame, pointOf(event));
    const solve = dragHandle(editor.model, editor.face(), handle);
    beginPointerGesture(event);
    return (point) => {
      const [x, y] = apply(toFrame, point);
      // Undo, or another face, ends the gesture.
      if (editor.doc.store.getState().gesture) set(solve([x - fromX, y - fromY]));
    };
  }

  return {
    onPointerDown(event: PointerEvent<HTMLElement>): void {
      const pressed = !event.button || (brush && event.button === PEN_ERASER);
      // The brush goes over other faces' marks, which hair often lies under.
      if (!pressed || (event.target as Element).closest(brush ? "input" : "input, button[aria-pressed=false]")) return;
      if (onPoint) return onPoint(pointOf(event));
      event.currentTarget.setPointerCapture(event.pointerId);
      pointers.current.set(event.pointerId, placeOf(event));
      // A second finger makes it a pinch.
      brush?.cancel();
      drag.current = pointers.current.size === 1 ? grab(event) : undefined;
      // A finger does not hover, so its first touch shows the handles.
      event.currentTarget.dataset.overFace = String(drag.current !== undefined);
    },

    onPointerMove(event: PointerEvent<HTMLElement>): void {
      const stage = event.currentTarget;
      brush?.setHover(pointOf(event));
      if (!pointers.current.has(event.pointerId)) {
        const landmarks = pictures.getState().picture?.landmarks;
        stage.dataset.overFace = String(Boolean(landmarks && handleAt(landmarks, pointOf(event), camera.zoom)));
        return;
      }
      const before = [...pointers.current.values()];
      const after = [...pointers.current.set(event.pointerId, placeOf(event)).values()];
      if (drag.current) return drag.current(pointOf(event));
      const [from, to] = [centroid(before), centroid(after)];
      const factor = after.length > 1 ? distance(after[0], after[1]) / Math.max(1, distance(before[0], before[1])) : 1;
      move((current) =>
        panned(zoomed(current, factor, pointUnder(stage, current, from)), to[0] - from[0], to[1] - from[1]),
      );
    },
    onPointerUp({ pointerId }: PointerEvent): void {
      pointers.current.delete(pointerId);
      brush?.finish();
    },
    onPointerCancel({ pointerId }: PointerEvent): void {
      pointers.current.delete(pointerId);
      brush?.cancel();
    },
    onPointerLeave: (): void => brush?.setHover(undefined),
  };
}
