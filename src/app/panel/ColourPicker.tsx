import { type ReactNode, useCallback } from "react";
import { clamp } from "../../base/maths";
import type { SectionSpec } from "../../edits/module";
import { useEditor, useEdits, useFace } from "../hooks";

const toHex = (colour: number[]): string =>
  `#${colour
    .map((value) =>
      Math.round(255 * clamp(value, 0, 1))
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;

const fromHex = (hex: string): number[] => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);

export function ColourPicker({ label, read, write }: NonNullable<SectionSpec["picker"]>): ReactNode {
  const { doc } = useEditor();
  const { set } = useEdits();
  const hex = useFace(({ theta }) => toHex(read(theta)));
  // React calls every move of the picker a change. The browser's own change event ends the undo step.
  const follow = useCallback(
    (input: HTMLInputElement) => {
      input.addEventListener("change", doc.endGesture);
      return () => input.removeEventListener("change", doc.endGesture);
    },
    [doc],
  );
  return (
    <label className="row picker">
      <input
        ref={follow}
        type="color"
        value={hex}
        onChange={({ target: { value }, nativeEvent }) => {
          if (nativeEvent.type === "input") doc.beginGesture();
          set((face) => write(face, fromHex(value)), { absolute: true });
        }}
        onBlur={doc.endGesture}
      />
      {label}
    </label>
  );
}
