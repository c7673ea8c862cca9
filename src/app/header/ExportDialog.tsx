import { Copy, Download } from "lucide-react";
import type { ReactNode } from "react";
import { exportImage } from "../../editor/editing";
import { currentWork } from "../../editor/state";
import { attempt, notify, runTask } from "../../editor/tasks";
import { EXPORT_TYPES, type ExportType } from "../../image/formats";
import { Dialog } from "../common/Dialog";
import { saveFile, exportName } from "../common/files";

const ABOUT: Record<ExportType, string> = {
  "image/png": "Exact, with transparency",
  "image/jpeg": "Small, opens anywhere",
  "image/webp": "Small, with transparency",
};

const exported = (type?: string): Promise<Blob> =>
  runTask("export", ({ progress }) => {
    progress("Exporting");
    return exportImage(type);
  });

export function ExportDialog({ onClose }: { onClose(): void }): ReactNode {
  async function save(type: string): Promise<void> {
    const { name } = currentWork();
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
          <button key={type} className="option" onClick={() => attempt(save(type))}>
            <Download aria-hidden />
            <span>
              <strong>Save {name}</strong>
              <span className="hint">{ABOUT[type as ExportType]}</span>
            </span>
          </button>
        ))}
        <button className="option" onClick={() => attempt(copy())}>
          <Copy aria-hidden />
          <strong>Copy to the clipboard</strong>
        </button>
      </div>
      <p className="hint">At full size. Files hold no location or camera data, and are marked as edited with AI.</p>
    </Dialog>
  );
}
