import { Eraser, Paintbrush, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { selectedFace } from "../../document/work";
import { IconButton } from "../common/IconButton";
import { Range } from "../common/Range";
import { useEditor, useWork } from "../hooks";
import type { Size } from "./camera";
import type { Brush } from "./useBrush";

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

const BrushSize = ({ brush: { size, sizes, setSize } }: { brush: Brush }): ReactNode => (
  <Range
    label="Brush size"
    value={size}
    min={sizes.least}
    max={sizes.most}
    format={(value) => value.toFixed(0)}
    onChange={setSize}
  />
);

export function HairOptions({ brush }: { brush: Brush }): ReactNode {
  const { erase, setErase } = brush;
  const { clearHairStrokes } = useEditor();
  const brushed = useWork((work) => selectedFace(work).hairStrokes !== undefined);
  return (
    <div className="toolbar brush-options" role="group" aria-label="Hair brush">
      <IconButton icon={Paintbrush} label="Add to the hair" aria-pressed={!erase} onClick={() => setErase(false)} />
      <IconButton icon={Eraser} label="Erase from the hair" aria-pressed={erase} onClick={() => setErase(true)} />
      <BrushSize brush={brush} />
      <IconButton icon={Trash2} label="Clear the brush’s strokes" disabled={!brushed} onClick={clearHairStrokes} />
    </div>
  );
}

export function HealOptions({ brush }: { brush: Brush }): ReactNode {
  const { clearSpots } = useEditor();
  const healed = useWork((work) => selectedFace(work).spots !== undefined);
  return (
    <div className="toolbar brush-options" role="group" aria-label="Healing brush">
      <BrushSize brush={brush} />
      <IconButton icon={Trash2} label="Bring back the healed spots" disabled={!healed} onClick={clearSpots} />
    </div>
  );
}
