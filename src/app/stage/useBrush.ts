import { useRef, useState } from "react";
import { type Point, distance } from "../../base/geometry";
import type { Stroke } from "../../edits/hair/brush";
import { useEditor } from "../hooks";

export type BrushKind = "hair" | "heal";

/** Diameters, in CSS pixels. */
const SIZES = { hair: { least: 6, first: 32, most: 120 }, heal: { least: 6, first: 20, most: 80 } };
/** A stroke gains a point each time that it has moved by this share of its radius. */
const SPACING = 0.25;

/** A brush's settings, and the stroke under way. Points are the photo's. The healing brush acts where it is lifted. */
export function useBrush(zoom: number, kind: BrushKind) {
  const { brushHair, healSpot, status } = useEditor();
  const [erase, setErase] = useState(false);
  const [size, setSize] = useState(SIZES[kind].first);
  const [hover, setHover] = useState<Point>();
  const [stroke, showStroke] = useState<Stroke>();
  // A pointer can lift before React has drawn its last move.
  const latest = useRef<Stroke>(undefined);
  const setStroke = (next?: Stroke): void => showStroke((latest.current = next));
  const radius = size / 2 / zoom;

  return {
    ...{ erase, setErase, size, setSize, radius, hover, setHover, stroke },
    sizes: SIZES[kind],
    /** `erasing` is for a pen that is turned over. */
    begin: (point: Point, erasing = false): void => setStroke({ erase: erase || erasing, radius, points: [point] }),
    extend(point: Point): void {
      const { current } = latest;
      if (current && kind === "heal") setStroke({ ...current, points: [point] });
      else if (current && distance(current.points[current.points.length - 1], point) > SPACING * current.radius)
        setStroke({ ...current, points: [...current.points, point] });
    },
    finish(): void {
      const { current } = latest;
      if (current && kind === "hair") brushHair(current);
      else if (current) status.attempt(() => healSpot({ centre: current.points[0], radius: current.radius }));
      setStroke(undefined);
    },
    cancel: (): void => setStroke(undefined),
  };
}

export type Brush = ReturnType<typeof useBrush>;
