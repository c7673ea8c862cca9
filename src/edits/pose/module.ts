import { clamp } from "../../base/maths";
import { lazy, memoize } from "../../base/memo";
import { type Theta, isEmpty, ofFactors } from "../../confignet/parameters";
import { linkedDial } from "../dials";
import { type EditModule, type PhotoEdit, symmetricParameter } from "../module";
import type { PhotoFace } from "../shared/photo-face";
import { buildHeightField, headPivot, outlineDepth, poseLayer, turning } from "./height-field";

/** In radians from the start. Past these a generated head leaves its hair behind, and a photo runs out of cheek. */
function poseReach(start: Theta, inPhoto: boolean): Theta {
  if (!inPhoto) return { "pose.yaw": 0.35, "pose.pitch": 0.3 };
  // The more a face is turned already, the less of its far side the photo has.
  const room = (id: string): number => clamp(1.25 - Math.abs(start[id]), 0.5, 1);
  return { "pose.yaw": 0.35 * room("pose.yaw"), "pose.pitch": 0.22 * room("pose.pitch"), "pose.roll": 0.18 };
}

function inPhoto({ aligned, start, head }: PhotoFace): PhotoEdit {
  const startPose = [start["pose.yaw"], start["pose.pitch"]];
  const heightField = lazy(() => buildHeightField(head(), aligned.mesh));
  const layer = memoize((yaw: number, pitch: number, roll: number) =>
    poseLayer(heightField(), startPose, [yaw, pitch], roll),
  );
  const anglesOf = (changed: Theta) =>
    ["pose.yaw", "pose.pitch", "pose.roll"].map((id) => changed[id] ?? start[id]) as [number, number, number];
  return {
    masks: [heightField],
    moveLandmarks(mesh, changed) {
      const [yaw, pitch, roll] = anglesOf(changed);
      const turn = turning(headPivot(aligned.mesh), startPose, [yaw, pitch], roll);
      const [outline, moved] = [outlineDepth(aligned.mesh), mesh.slice()];
      for (let at = 0; at < mesh.length; at += 3)
        moved.set(turn(mesh[at], mesh[at + 1], Math.max(0, outline - mesh[at + 2])), at);
      return moved;
    },
    layers: (changed) => (isEmpty(ofFactors(changed, "pose")) ? {} : { pose: layer(...anglesOf(changed)) }),
  };
}

export const poseModule: EditModule = {
  factors: {
    pose: {
      title: "Pose",
      rank: 1,
      sliders: { yaw: ["Turn", -0.75, 0.75], pitch: ["Nod", -0.5, 0.4], roll: ["Tilt", -0.35, 0.35] },
    },
  },
  parameters: [symmetricParameter("pose", "roll", 1, 0.35)],
  reach: poseReach,
  sections: [
    {
      title: "Pose",
      rank: 2,
      factors: ["pose", "eye_rotation"],
      dials: [linkedDial("Turn", ["pose.yaw"]), linkedDial("Nod", ["pose.pitch"]), linkedDial("Tilt", ["pose.roll"])],
      lookAtCamera: true,
    },
  ],
  inPhoto,
};
