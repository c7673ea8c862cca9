import { type ReactNode, useState } from "react";
import { EXTRAS, type Extra } from "../../dataset/layout";
import { Chips } from "../common/Chips";
import { saveFile } from "../common/files";
import { Range } from "../common/Range";
import { useEditor, useIsRunning } from "../hooks";

const FIELDS = { identities: "People", perIdentity: "Pictures each", seed: "Seed" };
const EXTRA_TITLES: Record<Extra, string> = { masks: "Masks", landmarks: "Landmarks", crops: "112 px crops" };

export function DataSet(): ReactNode {
  const editor = useEditor();
  const running = useIsRunning("dataset");
  const [lb, setLb] = useState(0.6);
  const [extras, setExtras] = useState<Extra[]>([]);
  const start = { identities: 5, perIdentity: 4, seed: 0 };

  async function save(form: FormData): Promise<void> {
    const [identities, perIdentity, seed] = Object.keys(FIELDS).map((name) => Number(form.get(name)));
    const { zipDataset } = await import("./dataset-zip");
    saveFile(await zipDataset(editor, { identities, perIdentity, seed, lb }, extras), `mien-dataset-${seed}.zip`);
  }
  return (
    <form
      className="section-body"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        editor.status.attempt(() => save(form));
      }}
    >
      <p className="hint">
        People who do not exist, with the exact parameters of each picture. For large sets, use the command{" "}
        <code>mien dataset</code>.
      </p>
      <div className="row">
        {(Object.keys(FIELDS) as (keyof typeof FIELDS)[]).map((name) => (
          <label key={name} className="field">
            {FIELDS[name]}
            <input
              type="number"
              name={name}
              required
              min={name === "seed" ? undefined : 1}
              defaultValue={start[name]}
            />
          </label>
        ))}
      </div>
      <Range
        label="Least likeness (lb)"
        min={0}
        max={1}
        value={lb}
        onChange={(value) => setLb(Number(value.toFixed(2)))}
      />
      <Chips
        label="Also save"
        options={EXTRA_TITLES}
        chosen={extras}
        onChange={(chosen) => setExtras(EXTRAS.filter((extra) => chosen.includes(extra)))}
      />
      <button className="button" disabled={running}>
        Save as zip
      </button>
    </form>
  );
}
