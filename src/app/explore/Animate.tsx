import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import { animationLane } from "../../editor/animating";
import type { AnimationFormat } from "../../image/formats";
import { BlobImage } from "../common/BlobImage";
import { exportName, saveFile } from "../common/files";
import { Range } from "../common/Range";
import { useIsRunning, usePage, useStatus } from "../hooks";
import { timelineOf } from "./timeline";

/** Every frame is held until the loop turns back, so their number is bounded. */
const MOST_STATES = 6;

export function Animate(): ReactNode {
  const page = usePage();
  const { attempt } = useStatus();
  const timeline = timelineOf(page);
  const { states } = useStore(timeline.store);
  const [seconds, setSeconds] = useState(1);
  const [makingVideo, makingGif] = [useIsRunning(animationLane("video")), useIsRunning(animationLane("gif"))];
  async function save(format: AnimationFormat): Promise<void> {
    const file = await page.editor.animate(
      states.map(({ work }) => work),
      seconds,
      format,
    );
    saveFile(file, exportName(states[0].work.name, file));
  }
  return (
    <>
      <p className="hint">Add this state, change the edit or the face, and add another. Click a state to remove it.</p>
      <div className="donors">
        {states.map((state, i) => (
          <button
            key={state.id}
            className="example"
            aria-label={`Remove state ${i + 1}`}
            onClick={() => timeline.remove(state.id)}
          >
            <span className="thumbnail">{state.picture && <BlobImage blob={state.picture} />}</span>
          </button>
        ))}
      </div>
      <button className="button" disabled={states.length >= MOST_STATES} onClick={() => attempt(timeline.add)}>
        <Plus aria-hidden />
        Add this state
      </button>
      <Range label="Seconds between states" min={0.25} max={2} value={seconds} onChange={setSeconds} />
      <div className="row">
        <button
          className="button"
          disabled={states.length < 2 || makingVideo}
          onClick={() => attempt(() => save("video"))}
        >
          Save video
        </button>
        <button className="button" disabled={states.length < 2 || makingGif} onClick={() => attempt(() => save("gif"))}>
          Save GIF
        </button>
      </div>
    </>
  );
}
