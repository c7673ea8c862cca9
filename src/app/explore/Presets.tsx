import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { PRESET_LIMITS, type Preset, mergePresets, readPresetFile, writePresets } from "../../document/presets";
import { changesOf, withoutIdentity } from "../../document/values";
import { idsOf } from "../../edits/targets";
import { storageFailure } from "../autosave";
import { DeleteButton } from "../common/DeleteButton";
import { FileButton } from "../common/FileButton";
import { saveFile } from "../common/files";
import { useEditor, useRestingWork } from "../hooks";
import { exclusively } from "../storage/database";
import { loadPresets, updatePresets } from "../storage/presets";

export function Presets(): ReactNode {
  const editor = useEditor();
  const { attempt, notify, report } = editor.status;
  const [presets, setPresets] = useState<Preset[]>([]);
  const [name, setName] = useState("");
  const changes = withoutIdentity(changesOf(editor.model, useRestingWork()));
  const edited = idsOf(changes).length > 0;
  useEffect(() => void loadPresets().then(setPresets, () => undefined), []);

  /** Returns whether the result is stored. */
  async function change(update: (presets: Preset[]) => Preset[]): Promise<boolean> {
    const expected = update(presets);
    try {
      setPresets(await exclusively(() => updatePresets(update)));
      return true;
    } catch (error) {
      setPresets(expected);
      report(
        `This browser’s storage is ${storageFailure(error)}, so presets are not being saved. Export them to keep them.`,
      );
      return false;
    }
  }

  function save(event: FormEvent): void {
    event.preventDefault();
    attempt(() => change((all) => mergePresets(all, [{ name: name.trim(), ...changes }])));
    setName("");
  }

  async function importFile(file: File): Promise<void> {
    const read = await readPresetFile(file);
    const added = mergePresets(presets, read).length - presets.length;
    if (!(await change((all) => mergePresets(all, read)))) return;
    const known = read.length - added;
    notify(
      `Imported ${added} ${added === 1 ? "preset" : "presets"}.${known ? ` ${known} ${known === 1 ? "was" : "were"} here already.` : ""}`,
      true,
    );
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
            <button className="option" onClick={() => attempt(() => editor.applyChanges(preset))}>
              <strong>{preset.name}</strong>
            </button>
            <DeleteButton
              label={`Delete ${preset.name}`}
              onDelete={() => attempt(() => change((all) => all.filter((other) => other.name !== preset.name)))}
            />
          </li>
        ))}
      </ul>
      <div className="row">
        <FileButton accept=".json,application/json" onFile={(file) => attempt(() => importFile(file))}>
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
