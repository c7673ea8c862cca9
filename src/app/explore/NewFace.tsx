import { Dices } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { Chips } from "../common/Chips";
import { Range } from "../common/Range";
import { useEditor } from "../hooks";
import { pageState } from "../page-state";
import { drawNewFace, drawRandomFace, setNewFace } from "./new-face";

export function NewFace({ factors }: { factors: Record<string, string> }): ReactNode {
  const editor = useEditor();
  const { seed, variety, locked } = useStore(pageState, (state) => state.newFace);
  return (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          drawNewFace(editor);
        }}
      >
        <label className="field">
          Seed
          <input
            type="number"
            required
            value={Number.isNaN(seed) ? "" : seed}
            onChange={({ target }) => setNewFace({ seed: target.valueAsNumber })}
          />
        </label>
        <button className="button">Draw</button>
        <button className="button" type="button" onClick={() => drawRandomFace(editor)}>
          <Dices aria-hidden />
          Random
        </button>
      </form>
      <Range label="Variety" min={0} max={1.5} value={variety} onChange={(value) => setNewFace({ variety: value })} />
      <p className="hint">Keep from this face:</p>
      <Chips
        label="Keep from this face"
        options={factors}
        chosen={locked}
        onChange={(locked) => setNewFace({ locked })}
      />
    </>
  );
}
