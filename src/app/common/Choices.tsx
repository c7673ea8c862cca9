import type { ReactNode } from "react";
import type { Theta } from "../../confignet/parameters";
import { faceStateOf, withValues } from "../../document/values";
import type { Work } from "../../document/work";
import type { FaceState } from "../../edits/face-state";
import { AT_TARGET } from "../../edits/targets";
import { useEditor, useEdits, useFace } from "../hooks";
import { Thumbnail } from "./Thumbnail";

export interface Choice {
  name: string;
  /** Worked out from the face that it lands on. */
  values(face: FaceState): Theta;
  /** Makes it a swatch. */
  colour?: string;
  /** Why it is not offered. */
  obstacle?: string;
}

interface Props {
  label: string;
  /** What the thumbnails show the choices on. */
  work: Work;
  choices: Choice[];
  columns?: number;
  captions?: boolean;
  /** Whether the values travel as they are. */
  absolute?: boolean;
}

function ChoiceButton({
  work,
  choice,
  captions,
  absolute = false,
}: Pick<Props, "work" | "captions" | "absolute"> & { choice: Choice }): ReactNode {
  const { model } = useEditor();
  const { set } = useEdits();
  const { name, colour, obstacle } = choice;
  const values = choice.values(faceStateOf(model, work));
  const chosen = useFace(({ theta }) =>
    Object.entries(values).every(([id, value]) => Math.abs(theta[id] - value) < AT_TARGET),
  );
  return (
    <button
      className={colour ? "swatch" : "choice"}
      style={{ background: colour }}
      aria-label={name}
      title={obstacle ?? name}
      disabled={obstacle !== undefined}
      aria-pressed={chosen}
      onClick={() => set(choice.values, { absolute })}
    >
      {/* The key drops the picture of other values, which would promise what a click does not give. */}
      {!colour && <Thumbnail key={JSON.stringify(values)} work={withValues(model, work, values)} />}
      {captions && !colour && name}
    </button>
  );
}

export const Choices = ({ label, choices, columns = 4, ...rest }: Props): ReactNode => (
  <div
    role="group"
    aria-label={label}
    className={choices[0].colour ? "swatches" : "choices"}
    style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
  >
    {choices.map((choice) => (
      <ChoiceButton key={choice.name} choice={choice} {...rest} />
    ))}
  </div>
);
