import { Dices } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { Chips } from "../common/Chips";
import { Range } from "../common/Range";
import { drawFace, drawRandomFace, newFaceSettings } from "./new-face-settings";

export function NewFace({ factors }: { factors: Record<string, string> }): ReactNode {
  const { seed, variety, locked } = useStore(newFaceSettings);
  return (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          drawFace();
        }}
      >
        <label className="field">
          Seed
          <input
            type="number"
            required
            value={Number.isNaN(seed) ? "" : seed}
            onChange={({ target }) => newFaceSettings.setState({ seed: target.valueAsNumber })}
          />
        </label>
        <button className="button">Draw</button>
        <button className="button" type="button" onClick={drawRandomFace}>
          <Dices aria-hidden />
          Random
        </button>
      </form>
      <Range
        label="Variety"
        min={0}
        max={1.5}
        value={variety}
        onChange={(value) => newFaceSettings.setState({ variety: value })}
      />
      <p className="hint">Keep from this face:</p>
      <Chips
        label="Keep from this face"
        options={factors}
        chosen={locked}
        onChange={(locked) => newFaceSettings.setState({ locked })}
      />
    </>
  );
}
