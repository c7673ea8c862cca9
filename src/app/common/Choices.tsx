import type { ReactNode } from "react";
import { type Work, thetaOf } from "../../document/work";
import { sceneWith, setValues } from "../../editor/editing";
import type { Theta } from "../../confignet/parameters";
import { useWork } from "../hooks";
import { Thumbnail } from "./Thumbnail";

export interface Choice {
  name: string;
  values: Theta;
  /** Makes it a swatch. */
  colour?: string;
}

interface Props {
  label: string;
  /** What the thumbnails show the choices on. */
  work: Work;
  choices: Choice[];
  columns?: number;
  captions?: boolean;
}

function ChoiceButton({
  work,
  choice: { name, values, colour },
  captions,
}: Pick<Props, "work" | "captions"> & { choice: Choice }): ReactNode {
  const chosen = useWork((open) => {
    const theta = thetaOf(open);
    return Object.entries(values).every(([id, value]) => Math.abs(theta[id] - value) < 1e-4);
  });
  return (
    <button
      className={colour ? "swatch" : "choice"}
      style={{ background: colour }}
      aria-label={name}
      title={name}
      aria-pressed={chosen}
      onClick={() => setValues(values)}
    >
      {!colour && <Thumbnail scene={sceneWith(work, values)} />}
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
