import { difference, mapValues, omit } from "es-toolkit";
import { ImagePlus } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { mix } from "../../base/maths";
import { previewUrl } from "../../confignet/files";
import { type Theta, filterTheta } from "../../confignet/parameters";
import { createFace } from "../../document/work";
import { tiltOf } from "../../editor/reading";
import { withinLimits } from "../../edits/face-state";
import { PHOTO_TYPES } from "../../image/formats";
import { Chips } from "../common/Chips";
import { FileButton } from "../common/FileButton";
import { Range } from "../common/Range";
import { useEditor, useEdits, useIsRunning, useSession } from "../hooks";

interface Donor {
  name: string;
  theta: Theta;
  personal: boolean;
}

/** What can be copied from another face. */
const PARTS: Record<string, RegExp> = {
  Pose: /^pose\./,
  Eyes: /^(expression\.(eye|brow)|eye_rotation\.)/,
  Mouth: /^expression\.(mouth|jaw)/,
  "Hair colour": /^hair_colour\./,
  Light: /^illumination\./,
};

const ofParts = (theta: Theta, names: string[]): Theta =>
  filterTheta(theta, (id) => names.some((name) => PARTS[name].test(id)));

const PART_TITLES = mapValues(PARTS, (_, name) => name);

/** Made anew for each face. */
export function CopyParts(): ReactNode {
  const editor = useEditor();
  const { model, source, examples, status } = editor;
  const { set, beginPointerGesture, beginKeyGesture } = useEdits();
  const [donor, setDonor] = useState<Donor>();
  const [parts, setParts] = useState<string[]>([]);
  const [strength, setStrength] = useState(1);
  const reading = useIsRunning("copy");
  const waiting = useSession(({ pendingFace }) => pendingFace !== undefined);
  /** By parameter: its value before its part was chosen, and what was last copied to it. */
  const memory = useRef<{ own: Theta; copied: Theta }>({ own: {}, copied: {} });
  // A photo that is still being read must not land on the next face.
  useEffect(() => () => status.cancel("copy"), [status]);

  /** Moves parts from the user's own values towards the donor's. */
  function copy(from: Donor | undefined, names: string[], share: number): void {
    if (!from) return;
    const { own, copied } = memory.current;
    const { theta, limits } = editor.face();
    // A donor's tilt is the head's real one, and this face's θ counts from its own.
    const wanted: Theta = { ...from.theta, "pose.roll": from.theta["pose.roll"] - tiltOf(editor.work()) };
    const values = withinLimits(
      limits,
      mapValues(ofParts(theta, names), (value, id) => mix((own[id] ??= value), wanted[id], share)),
    );
    Object.assign(copied, values);
    set(values, { personal: from.personal, absolute: share === 1 });
  }

  function chooseParts(chosen: string[]): void {
    const { own, copied } = memory.current;
    const { theta } = editor.face();
    const dropped = ofParts(own, difference(parts, chosen));
    memory.current.own = omit(own, Object.keys(dropped));
    // What the user has changed since it was copied is theirs.
    set(
      filterTheta(dropped, (id) => theta[id] === copied[id]),
      { absolute: false },
    );
    copy(donor, difference(chosen, parts), strength);
    setParts(chosen);
  }

  function chooseDonor(from: Donor): void {
    setDonor(from);
    copy(from, parts, strength);
  }

  const fromPhoto = async (file: File): Promise<void> =>
    chooseDonor({ name: file.name, theta: await editor.thetaOfPhoto(file), personal: true });
  return (
    <>
      <div role="group" aria-label="Face to copy from" className="donors">
        {examples.map((example, index) => {
          const name = `Example ${index + 1}`;
          const pick = (): void => chooseDonor({ name, theta: createFace(model, example).start, personal: false });
          return (
            <button
              key={name}
              className="example"
              aria-pressed={donor?.name === name}
              disabled={waiting}
              onClick={pick}
            >
              <img src={previewUrl(source, index)} alt={`Copy from ${name}`} />
            </button>
          );
        })}
      </div>
      <FileButton accept={PHOTO_TYPES.join()} onFile={(file) => status.attempt(() => fromPhoto(file))}>
        <ImagePlus aria-hidden />
        From another photo
      </FileButton>
      <p className="hint">{donor ? `Copy from ${donor.name}:` : "Choose a face, then what to copy from it."}</p>
      <Chips
        label="Parts to copy"
        options={PART_TITLES}
        chosen={parts}
        disabled={!donor || reading || waiting}
        onChange={chooseParts}
      />
      <Range
        label="Strength"
        min={0}
        max={1}
        value={strength}
        disabled={reading || waiting}
        format={(value) => `${Math.round(100 * value)}%`}
        onPointerDown={beginPointerGesture}
        onStep={beginKeyGesture}
        onChange={(value) => {
          setStrength(value);
          copy(donor, parts, value);
        }}
      />
    </>
  );
}
