import { Eraser, Paintbrush, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { selectedFace } from "../../document/work";
import { IconButton } from "../common/IconButton";
import { Range } from "../common/Range";
import { useEditor, useWork } from "../hooks";
import type { Size } from "./camera";
import { BRUSH_SIZES, type Brush } from "./useBrush";

/** The stroke under way, or else the brush's outline. The mask itself follows when the stroke ends. */
export function BrushMark({ brush: { stroke, hover, radius }, size }: { brush: Brush; size: Size }): ReactNode {
  return (
    <svg className="picture-layer brush-mark" viewBox={`0 0 ${size.width} ${size.height}`} aria-hidden>
      {stroke && (
        <polyline
          data-erase={stroke.erase}
          points={[stroke.points[0], ...stroke.points].join(" ")}
          strokeWidth={2 * stroke.radius}
        />
      )}
      {hover && <circle cx={hover[0]} cy={hover[1]} r={radius} />}
    </svg>
  );
}

export function BrushOptions({ brush: { erase, setErase, size, setSize } }: { brush: Brush }): ReactNode {
  const { clearHairStrokes } = useEditor();
  const brushed = useWork((work) => selectedFace(work).hairStrokes !== undefined);
  return (
    <div className="toolbar brush-options" role="group" aria-label="Hair brush">
      <IconButton icon={Paintbrush} label="Add to the hair" aria-pressed={!erase} onClick={() => setErase(false)} />
      <IconButton icon={Eraser} label="Erase from the hair" aria-pressed={erase} onClick={() => setErase(true)} />
      <Range
        label="Brush size"
        value={size}
        min={BRUSH_SIZES.least}
        max={BRUSH_SIZES.most}
        format={(value) => value.toFixed(0)}
        onChange={setSize}
      />
      <IconButton icon={Trash2} label="Clear the brush’s strokes" disabled={!brushed} onClick={clearHairStrokes} />
    </div>
  );
}
