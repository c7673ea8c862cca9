import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import { createStore } from "zustand/vanilla";
import type { Work } from "../../document/work";
import { animate } from "../../editor/animating";
import { sceneOf } from "../../editor/scenes";
import { currentWork } from "../../editor/state";
import { attempt } from "../../editor/tasks";
import { render } from "../../editor/workers";
import type { AnimationFormat } from "../../image/formats";
import { BlobImage } from "../common/BlobImage";
import { saveFile, exportName } from "../common/files";
import { Range } from "../common/Range";

/** Every frame is held until the loop turns back, so their number is bounded. */
const MOST_STATES = 6;

interface State {
  work: Work;
  picture?: Blob;
}

/** Outside the component, so that states outlast a visit to another tab of the panel. */
const timeline = createStore<{ states: State[] }>(() => ({ states: [] }));

async function addState(): Promise<void> {
  const added: State = { work: currentWork() };
  timeline.setState(({ states }) => ({ states: [...states, added] }));
  const picture = await render((api) => api.thumbnail(sceneOf(added.work), 128));
  timeline.setState(({ states }) => ({
    states: states.map((state) => (state === added ? { ...state, picture } : state)),
  }));
}

export function Animate(): ReactNode {
  const { states } = useStore(timeline);
  const [seconds, setSeconds] = useState(1);
  async function save(format: AnimationFormat): Promise<void> {
    const file = await animate(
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
            key={i}
            className="example"
            aria-label={`Remove state ${i + 1}`}
            onClick={() => timeline.setState({ states: states.toSpliced(i, 1) })}
          >
            <span className="thumbnail">{state.picture && <BlobImage blob={state.picture} />}</span>
          </button>
        ))}
      </div>
      <button
        className="button"
        disabled={states.length >= MOST_STATES}
        onClick={() => void addState().catch(() => undefined)}
      >
        <Plus aria-hidden />
        Add this state
      </button>
      <Range label="Seconds between states" min={0.25} max={2} value={seconds} onChange={setSeconds} />
      <div className="row">
        <button className="button" disabled={states.length < 2} onClick={() => attempt(save("video"))}>
          Save video
        </button>
        <button className="button" disabled={states.length < 2} onClick={() => attempt(save("gif"))}>
          Save GIF
        </button>
      </div>
    </>
  );
}
