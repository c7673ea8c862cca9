import { Download, History, ImagePlus, Redo2, RotateCcw, Share2, Undo2 } from "lucide-react";
import { type ReactNode, useContext, useState } from "react";
import { isFaceEdited, selectedFace } from "../../document/work";
import { PHOTO_TYPES } from "../../image/formats";
import { FileButton } from "../common/FileButton";
import { IconButton } from "../common/IconButton";
import { PageContext, useDocument } from "../hooks";
import { ExportDialog } from "./ExportDialog";
import { RecentDialog } from "./RecentDialog";
import { ShareDialog } from "./ShareDialog";

const DIALOGS = { share: ShareDialog, export: ExportDialog, recent: RecentDialog };

export function Header({ onPhoto }: { onPhoto(file: File): void }): ReactNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const { status, page } = useContext(PageContext);
  const waiting = useDocument(({ work }) => !work);
  const canUndo = useDocument(({ past }) => Boolean(past?.length));
  const canRedo = useDocument(({ future }) => Boolean(future?.length));
  const edited = useDocument(({ work }) => work !== undefined && isFaceEdited(selectedFace(work)));
  const OpenDialog = open && DIALOGS[open];
  return (
    <header className="header">
      <h1>
        <img src="icon.svg" alt="" width={26} height={26} />
        <span className="wide-only">Mien</span>
      </h1>
      <FileButton className="button primary" accept={PHOTO_TYPES.join()} onFile={onPhoto}>
        <ImagePlus aria-hidden />
        <span>
          Open<span className="wide-only"> photo</span>
        </span>
      </FileButton>
      <button className="button quiet" disabled={waiting} onClick={() => setOpen("recent")}>
        <History aria-hidden />
        <span className="wide-only">Recent</span>
      </button>
      <span className="gap" />
      <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={page?.editor.doc.undo} />
      <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={page?.editor.doc.redo} />
      <IconButton
        icon={RotateCcw}
        label="Reset this face"
        disabled={!edited}
        onClick={() => status.attempt(() => page?.editor.resetFace())}
      />
      <button className="button" disabled={waiting} onClick={() => setOpen("share")}>
        <Share2 aria-hidden />
        <span className="wide-only">Share</span>
      </button>
      <button className="button" disabled={waiting} onClick={() => setOpen("export")}>
        <Download aria-hidden />
        <span className="wide-only">Export</span>
      </button>
      {OpenDialog && <OpenDialog onClose={() => setOpen(undefined)} />}
    </header>
  );
}
