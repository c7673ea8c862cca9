import { type Work, selectedFace } from "../document/work";
import { mix, range, smoothstep } from "../base/maths";
import type { Theta } from "../confignet/parameters";
import { type AnimationFormat, FRAMES_A_SECOND } from "../image/formats";
import { checkpointFor } from "../base/checkpoint";
import type { Scene } from "../render/scene";
import { latentOf } from "./generating";
import { sceneOf } from "./scenes";
import { currentWork, loaded, session } from "./state";
import { runTask } from "./tasks";
import { render } from "./workers";

function mixTheta(start: Theta, from: Theta = {}, to: Theta = {}, share: number): Theta {
  return Object.fromEntries(
    Object.keys({ ...from, ...to }).map((id) => [id, mix(from[id] ?? start[id], to[id] ?? start[id], share)]),
  );
}

/** Between two states of the open work. */
function editedBetween(open: Work, from: Work, to: Work, share: number): Scene {
  const faces = Object.fromEntries(
    Object.entries(open.faces).map(([key, face]) => [
      key,
      mixTheta(face?.start ?? {}, from.edits.faces[Number(key)], to.edits.faces[Number(key)], share),
    ]),
  );
  const tone = mixTheta(selectedFace(open).start, from.edits.tone, to.edits.tone, share);
  return sceneOf({ ...open, edits: { ...open.edits, faces, tone } }, session.getState().generatorView);
}

/** Between two faces, which only the generator can draw. */
function morphedBetween(from: Work, to: Work, share: number): Scene {
  const [a, b] = [from, to].map(latentOf);
  const origin = {
    z: a.z.map((value, i) => mix(value, b.z[i], share)),
    pose: a.pose.map((value, i) => mix(value, b.pose[i], share)),
  };
  const { start } = selectedFace(from);
  const [rollFrom, rollTo] = [from, to].map(({ edits }) => ({
    "pose.roll": edits.faces[edits.selected]?.["pose.roll"] ?? 0,
  }));
  const changed = mixTheta(start, rollFrom, rollTo, share);
  return {
    faces: [{ key: crypto.randomUUID(), origin, start, changed }],
    tone: mixTheta(start, from.edits.tone, to.edits.tone, share),
  };
}

/** A loop through `states` and back, taking `seconds` from each to the next. */
export const animate = (states: Work[], seconds: number, format: AnimationFormat): Promise<Blob> =>
  runTask("animate", ({ signal, progress }) => {
    const open = currentWork();
    const same = states.every(({ id }) => id === open.id);
    const steps = Math.round(seconds * FRAMES_A_SECOND);
    const scenes = range((states.length - 1) * steps + 1).map((frame) => {
      const leg = Math.min(states.length - 2, Math.floor(frame / steps));
      const share = smoothstep(0, 1, frame / steps - leg);
      return same
        ? editedBetween(open, states[leg], states[leg + 1], share)
        : morphedBetween(states[leg], states[leg + 1], share);
    });
    const { imageSize } = loaded().model.manifest;
    const rect = (scenes[0].photoId !== undefined && session.getState().view?.rect) || {
      x: 0,
      y: 0,
      width: imageSize,
      height: imageSize,
    };
    progress("Animating", 0);
    return render((api) =>
      api.animate(
        scenes,
        rect,
        format,
        checkpointFor(signal, (done) => progress("Animating", done)),
      ),
    );
  });
