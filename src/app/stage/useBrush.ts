import { useRef, useState } from "react";
import { type Point, distance } from "../../base/geometry";
import type { Stroke } from "../../edits/hair/brush";
import { useEditor } from "../hooks";

/** Diameters, in CSS pixels. */
export const BRUSH_SIZES = { least: 6, first: 32, most: 120 };
/** A stroke gains a point each time that it has moved by this share of its radius. */
const SPACING = 0.25;

/** The hair brush's settings, and the stroke under way. Points are the photo's. */
export function useBrush(zoom: number) {
  const { brushHair } = useEditor();
  const [erase, setErase] = useState(false);
  const [size, setSize] = useState(BRUSH_SIZES.first);
  const [hover, setHover] = useState<Point>();
  const [stroke, showStroke] = useState<Stroke>();
  // A pointer can lift before React has drawn its last move.
  const latest = useRef<Stroke>(undefined);
  const setStroke = (next?: Stroke): void => showStroke((latest.current = next));
  const radius = size / 2 / zoom;

  return {
    ...{ erase, setErase, size, setSize, radius, hover, setHover, stroke },
    /** `erasing` is for a pen that is turned over. */
    begin: (point: Point, erasing = false): void => setStroke({ erase: erase || erasing, radius, points: [point] }),
    extend(point: Point): void {
      const { current } = latest;
      if (current && distance(current.points[current.points.length - 1], point) > SPACING * current.radius)
        setStroke({ ...current, points: [...current.points, point] });
    },
    finish(): void {
      if (latest.current) brushHair(latest.current);
      setStroke(undefined);
    },
    cancel: (): void => setStroke(undefined),
  };
}

export type Brush = ReturnType<typeof useBrush>;
