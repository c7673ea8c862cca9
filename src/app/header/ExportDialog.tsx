import { Copy, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EXPORT_TYPES, type ExportType } from "../../image/formats";
import { Dialog } from "../common/Dialog";
import { exportName, saveFile } from "../common/files";
import { useEditor, useSession, useWork } from "../hooks";

const ABOUT: Record<ExportType, string> = {
  "image/png": "Exact, with transparency",
  "image/jpeg": "Small, opens anywhere",
  "image/webp": "Small, with transparency",
};

export function ExportDialog({ onClose }: { onClose(): void }): ReactNode {
  const editor = useEditor();
  const { attempt, notify, runTask } = editor.status;
  const [metadata, setMetadata] = useState(true);
  const photo = useWork((work) => work.photo);
  const generatorView = useSession((state) => state.generatorView);
  const { width = editor.model.manifest.imageSize, height = width } = (!generatorView && photo) || {};
  // A lane for each, so that no export cancels another.
  const exported = (type?: string): Promise<Blob> =>
    runTask(`export ${type}`, ({ progress }) => {
      progress("Exporting");
      return editor.exportImage(type, { metadata });
    });
  async function save(type: string): Promise<void> {
    const { name } = editor.work();
    const file = await exported(type);
    saveFile(file, exportName(name, file));
    onClose();
  }
  async function copy(): Promise<void> {
    // The write must begin within the click, so it is given a promise; and it hides why that promise failed.
    const file = exported();
    await navigator.clipboard.write([new ClipboardItem({ "image/png": file })]).catch(async () => {
      await file;
      throw new Error("The browser did not let Mien use the clipboard. Save the picture instead.");
    });
    notify("The picture is on the clipboard.", true);
    onClose();
  }
  return (
    <Dialog title="Export" onClose={onClose}>
      <div className="stack">
        {Object.entries(EXPORT_TYPES).map(([type, name]) => (
          <button key={type} className="option" onClick={() => attempt(() => save(type))}>
            <Download aria-hidden />
            <span>
              <strong>Save {name}</strong>
              <span className="hint">{ABOUT[type as ExportType]}</span>
            </span>
          </button>
        ))}
        <button className="option" onClick={() => attempt(copy)}>
          <Copy aria-hidden />
          <strong>Copy to the clipboard</strong>
        </button>
      </div>
      {photo && generatorView && (
        <div className="row spread">
          <p>The generator’s picture is showing, so that is what is saved.</p>
          <button className="button" onClick={() => editor.session.setState({ generatorView: false })}>
            Show the photo
          </button>
        </div>
      )}
      {photo && !generatorView && (
        <label className="row">
          <input type="checkbox" checked={!metadata} onChange={({ target }) => setMetadata(!target.checked)} />
          No metadata: leave out author, copyright, caption, date and resolution
        </label>
      )}
      <p className="hint">
        {width} × {height} pixels. Files never hold location or camera data, and are marked as edited with AI.
      </p>
    </Dialog>
  );
}
