import {
  Bandage,
  Bot,
  Brush,
  Columns2,
  Eye,
  Maximize,
  ScanFace,
  Sparkles,
  UserRoundMinus,
  UserRoundPlus,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import type { ReactNode } from "react";
import { selectedFace } from "../../document/work";
import { IconButton } from "../common/IconButton";
import { useEditor, useIsRunning, useSession, useWork } from "../hooks";

export interface Modes {
  holding: boolean;
  split: boolean;
  pointing: boolean;
  brushing: boolean;
  healing: boolean;
}

interface Props {
  modes: Modes;
  setModes(change: Partial<Modes>): void;
  zoom: number;
  zoomBy(factor: number): void;
  /** Absent while the whole picture shows. */
  fit?(): void;
  showFace(): void;
}

function PhotoTools({ modes, setModes }: Pick<Props, "modes" | "setModes">): ReactNode {
  const { session, status, refine, removeFace } = useEditor();
  const removable = useWork(({ faces }) => faces.length > 1);
  const refined = useWork((work) => selectedFace(work).refinement !== undefined);
  const refining = useIsRunning("refine");
  const generatorView = useSession((state) => state.generatorView);
  return (
    <>
      <hr />
      <IconButton
        icon={UserRoundPlus}
        label="Point at a missed face"
        aria-pressed={modes.pointing}
        disabled={generatorView}
        onClick={() => setModes({ pointing: !modes.pointing, brushing: false, healing: false })}
      />
      <IconButton
        icon={Brush}
        label="Brush the hair’s mask"
        aria-pressed={modes.brushing}
        disabled={generatorView}
        onClick={() => setModes({ brushing: !modes.brushing, pointing: false, healing: false })}
      />
      <IconButton
        icon={Bandage}
        label="Heal a spot"
        aria-pressed={modes.healing}
        disabled={generatorView}
        onClick={() => setModes({ healing: !modes.healing, pointing: false, brushing: false })}
      />
      {removable && (
        <IconButton
          icon={UserRoundMinus}
          label="Unmark this face"
          disabled={generatorView}
          onClick={() => status.attempt(removeFace)}
        />
      )}
      <IconButton
        icon={Bot}
        label="Show the generator’s picture"
        aria-pressed={generatorView}
        onClick={() => session.setState({ generatorView: !generatorView })}
      />
      <button
        className="button quiet"
        title="Teach the model this face, for truer teeth, eyelids and colours"
        disabled={refined || refining}
        onClick={() => status.attempt(refine)}
      >
        <Sparkles aria-hidden />
        <span className="wide-only">{refined ? "Refined" : "Refine"}</span>
      </button>
    </>
  );
}

export function Toolbar({ modes, setModes, zoom, zoomBy, fit, showFace }: Props): ReactNode {
  const inPhoto = useWork(({ photo }) => photo !== undefined);
  const hold = (holding: boolean) => () => setModes({ holding });
  return (
    <div className="toolbar" role="group" aria-label="View">
      <IconButton
        icon={Eye}
        label="Hold to see the original"
        aria-pressed={modes.holding}
        onPointerDown={hold(true)}
        onPointerUp={hold(false)}
        onPointerLeave={hold(false)}
        onKeyDown={({ key }) => [" ", "Enter"].includes(key) && setModes({ holding: true })}
        onKeyUp={hold(false)}
        onBlur={hold(false)}
        onContextMenu={(event) => event.preventDefault()}
      />
      <IconButton
        icon={Columns2}
        label="Split view"
        aria-pressed={modes.split}
        onClick={() => setModes({ split: !modes.split })}
      />
      <hr />
      <IconButton icon={ZoomOut} label="Zoom out" disabled={!fit} onClick={() => zoomBy(1 / 1.5)} />
      <span className="value wide-only">{Math.round(100 * zoom)}%</span>
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoomBy(1.5)} />
      <IconButton
        icon={fit ? Maximize : ScanFace}
        label={fit ? "Show the whole picture" : "Zoom to the face"}
        onClick={fit ?? showFace}
      />
      {inPhoto && <PhotoTools {...{ modes, setModes }} />}
    </div>
  );
}
