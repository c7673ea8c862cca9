import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { PRESET_LIMITS, type Preset, mergePresets, readPresetFile, writePresets } from "../../document/presets";
import { changePresets, loadPresets } from "../../document/storage";
import { differencesOf, withoutIdentity } from "../../document/work";
import { applyDifferences } from "../../editor/editing";
import { currentWork } from "../../editor/state";
import { attempt, report } from "../../editor/tasks";
import { DeleteButton } from "../common/DeleteButton";
import { FileButton } from "../common/FileButton";
import { saveFile } from "../common/files";
import { useWork } from "../hooks";

export function Presets(): ReactNode {
  const [presets, setPresets] = useState<Preset[]>([]);
  const [name, setName] = useState("");
  const edited = useWork((work) => Object.keys(withoutIdentity(differencesOf(work))).length > 0);
  useEffect(() => void loadPresets().then(setPresets, () => undefined), []);

  async function change(update: (presets: Preset[]) => Preset[]): Promise<void> {
    const expected = update(presets);
    try {
      setPresets(await changePresets(update));
    } catch {
      setPresets(expected);
      report(
        new Error(
          "This browser’s storage is full or blocked, so presets are not being saved. Export them to keep them.",
        ),
      );
    }
  }
  const add = (added: Preset[]): Promise<void> => change((all) => mergePresets(all, added));
  function save(event: FormEvent): void {
    event.preventDefault();
    attempt(add([{ name: name.trim(), differences: withoutIdentity(differencesOf(currentWork())) }]));
    setName("");
  }

  return (
    <>
      <form className="row" onSubmit={save}>
        <label className="field">
          Name these edits
          <input
            type="text"
            maxLength={PRESET_LIMITS.name}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </label>
        <button className="button" disabled={!edited || !name.trim()}>
          Save preset
        </button>
      </form>
      <ul className="stack">
        {presets.map((preset) => (
          <li key={preset.name} className="row">
            <button className="option" onClick={() => applyDifferences(preset.differences)}>
              <strong>{preset.name}</strong>
            </button>
            <DeleteButton
              label={`Delete ${preset.name}`}
              onDelete={() => attempt(change((all) => all.filter((other) => other.name !== preset.name)))}
            />
          </li>
        ))}
      </ul>
      <div className="row">
        <FileButton accept=".json,application/json" onFile={(file) => attempt(readPresetFile(file).then(add))}>
          Import presets
        </FileButton>
        <button
          className="button"
          disabled={!presets.length}
          onClick={() => saveFile(new Blob([writePresets(presets)], { type: "application/json" }), "mien-presets.json")}
        >
          Export presets
        </button>
      </div>
    </>
  );
}
