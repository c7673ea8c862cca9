// Grids of alternatives. Each keeps the state that it was opened on, so that picking one does not redraw the rest.
import { Shuffle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { mix, range } from "../../base/maths";
import { lookAlike } from "../../confignet/new-face";
import { type Theta, factorOf, filterTheta } from "../../confignet/parameters";
import { withValues } from "../../document/values";
import { type Work, selectedFace } from "../../document/work";
import { listGroups } from "../../edits/catalogue";
import { type Dial, linkedDial } from "../../edits/dials";
import { type FaceState, atStart } from "../../edits/face-state";
import { variesNearStart, vary } from "../../edits/variations";
import { Choices } from "../common/Choices";
import { Range } from "../common/Range";
import { Select } from "../common/Select";
import { useEditor, useRestingWork } from "../hooks";

const CELLS = 9;
const SWEEP_STEPS = 4;

/** The work with the parameters that a grid sets put back to their start. */
function useBase(setsParameter: (id: string) => boolean): Work {
  const work = useRestingWork();
  return withValues(useEditor().model, work, filterTheta(selectedFace(work).start, setsParameter));
}

const ShuffleButton = ({ onClick }: { onClick(): void }): ReactNode => (
  <button className="button" onClick={onClick}>
    <Shuffle aria-hidden />
    Shuffle
  </button>
);

export function Variations({ factors }: { factors: Record<string, string> }): ReactNode {
  const { model } = useEditor();
  const [wanted, setFactor] = useState("hair_colour");
  const factor = wanted in factors ? wanted : "hair_colour";
  const [round, setRound] = useState(0);
  const work = useBase((id) => factorOf(id) === factor);
  const choices = range(CELLS).map((i) => ({
    name: `Variation ${i + 1}`,
    values: (face: FaceState) => vary(model, face, factor, round * CELLS + i),
  }));
  return (
    <>
      <div className="row">
        <Select label="Vary" value={factor} options={factors} onChange={setFactor} />
        <ShuffleButton onClick={() => setRound(round + 1)} />
      </div>
      <Choices
        label="Alternatives"
        work={work}
        choices={choices}
        columns={3}
        absolute={!variesNearStart(model, factor)}
      />
    </>
  );
}

export function LookAlikes(): ReactNode {
  const { model } = useEditor();
  const [lb, setLb] = useState(0.6);
  const [round, setRound] = useState(0);
  const work = useBase((id) => factorOf(id) === "identity");
  const choices = range(CELLS).map((i) => ({
    name: `Look-alike ${i + 1}`,
    values: ({ start }: FaceState) => lookAlike(model, start, lb, round * CELLS + i),
  }));
  return (
    <>
      <Range label="Least likeness (lb)" min={0} max={1} value={lb} onChange={setLb} />
      <Choices label="People who look like this one" work={work} choices={choices} columns={3} />
      <ShuffleButton onClick={() => setRound(round + 1)} />
    </>
  );
}

export function Sweep(): ReactNode {
  const [axes, setAxes] = useState(["Pose: Turn", "Expression: Smile"]);
  const dials: Record<string, Dial> = Object.fromEntries(
    listGroups(useEditor().model).flatMap(({ title, sliders }) =>
      sliders.map(({ label, parameters }) => [
        `${title}: ${label}`,
        linkedDial(
          label,
          parameters.map(({ id }) => id),
        ),
      ]),
    ),
  );
  const chosen = axes.map((axis) => dials[axis]);
  const work = useBase((id) => chosen.some(({ ids }) => ids.includes(id)));
  const choices = range(SWEEP_STEPS ** 2).map((cell) => {
    const steps = [cell % SWEEP_STEPS, Math.floor(cell / SWEEP_STEPS)];
    const along = (face: FaceState, axis: number): Theta =>
      chosen[axis].write(atStart(face), mix(...chosen[axis].range(face), steps[axis] / (SWEEP_STEPS - 1)));
    return {
      name: chosen.map(({ label }, axis) => `${label} ${steps[axis] + 1}`).join(", "),
      values: (face: FaceState) => ({ ...along(face, 0), ...along(face, 1) }),
    };
  });
  const options = Object.fromEntries(Object.keys(dials).map((name) => [name, name]));
  return (
    <>
      <div className="row">
        {["Across", "Down"].map((label, axis) => (
          <Select
            key={label}
            label={label}
            value={axes[axis]}
            options={options}
            onChange={(name) => setAxes(axes.with(axis, name))}
          />
        ))}
      </div>
      <Choices label="Combinations" work={work} choices={choices} columns={SWEEP_STEPS} />
    </>
  );
}
