import { isEqual } from "es-toolkit";
import { RotateCcw } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useShallow } from "zustand/shallow";
import { mix } from "../../base/maths";
import type { Theta } from "../../confignet/parameters";
import { withValues } from "../../document/values";
import { changedOf } from "../../document/work";
import { type Dial, resetDial } from "../../edits/dials";
import { IconButton } from "../common/IconButton";
import { Range } from "../common/Range";
import { useEditor, useEdits, useFace, useSession } from "../hooks";

const degrees = (radians: number): string => `${Math.round((radians * 180) / Math.PI) || 0}°`;

interface Props {
  dial: Dial;
  /** The other dials of its section, which its reset leaves as they are. */
  siblings?: Dial[];
  children?: ReactNode;
}

export function DialSlider({ dial, siblings, children }: Props): ReactNode {
  const editor = useEditor();
  const { set, beginPointerGesture, beginKeyGesture } = useEdits();
  const [value, start, low, high] = useFace(
    useShallow((face) => [dial.read(face.theta), dial.read(face.start), ...dial.range(face)]),
  );
  // Its range and value are still those of the face before.
  const waiting = useSession(({ pendingFace }) => pendingFace !== undefined);
  const beforeClicks = useRef<Theta>(undefined);
  const reset = (): void => set((face) => resetDial(face, dial, siblings), { absolute: false });

  /** Its two clicks have moved the slider, which undo must not go back to. */
  function resetByDoubleClick(): void {
    for (let click = 0; click < 2 && !isEqual(changedOf(editor.work()), beforeClicks.current); click++)
      editor.doc.undo();
    reset();
  }

  function anticipate(): void {
    const values = dial.write(editor.face(), mix(value, value - low > high - value ? low : high, 0.5));
    editor.anticipate(withValues(editor.model, editor.work(), values));
  }
  return (
    <Range
      label={dial.label}
      {...{ value, start }}
      min={Math.min(low, value)}
      max={Math.max(high, value)}
      format={dial.ids[0].startsWith("pose.") ? degrees : undefined}
      onChange={(next) => set((face) => dial.write(face, next))}
      disabled={waiting}
      onPointerDown={beginPointerGesture}
      onPointerEnter={({ buttons }) => !buttons && /^(hair_colour|illumination)/.test(dial.ids[0]) && anticipate()}
      onMouseDown={({ detail }) => detail === 1 && (beforeClicks.current = changedOf(editor.work()))}
      onDoubleClick={resetByDoubleClick}
      onKeyDown={({ key }) => {
        if (key === "Delete" || key === "Backspace") reset();
      }}
      onStep={beginKeyGesture}
    >
      <IconButton
        icon={RotateCcw}
        label={`Reset ${dial.label}`}
        className="reset"
        disabled={Math.abs(value - start) < 1e-9}
        onClick={reset}
      />
      {children}
    </Range>
  );
}
