import { mapValues } from "es-toolkit";
import { ImagePlus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { withinLimits } from "../../edits/controls/limits";
import { PARTS } from "../../edits/controls/looks";
import { createFace } from "../../document/work";
import { thetaOfPhoto } from "../../editor/copying";
import { markPersonal, setValues } from "../../editor/editing";
import { loaded } from "../../editor/state";
import { attempt, cancel } from "../../editor/tasks";
import { previewUrl } from "../../confignet/files";
import { mix } from "../../base/maths";
import type { Theta } from "../../confignet/parameters";
import { Chips } from "../common/Chips";
import { FileButton } from "../common/FileButton";
import { PHOTO_TYPES } from "../common/files";
import { Range } from "../common/Range";
import { beginKeyGesture, beginPointerGesture, currentFace, useSession } from "../hooks";

interface Donor {
  name: string;
  theta: Theta;
  personal: boolean;
}

const PART_TITLES = mapValues(PARTS, (_, name) => name);

/** Made anew for each face. */
export function CopyParts(): ReactNode {
  const examples = useSession((state) => state.examples);
  const [donor, setDonor] = useState<Donor>();
  const [parts, setParts] = useState<string[]>([]);
  const [strength, setStrength] = useState(1);
  const reading = useSession(({ tasks }) => tasks.copy !== undefined);
  // A photo that is still being read must not land on the next face.
  useEffect(() => () => cancel("copy"), []);

  /** Chosen parts move from their start towards the donor's; a part that is no longer chosen goes back. */
  function copy(from: Donor | undefined, chosen: string[], share: number): void {
    setDonor(from);
    setParts(chosen);
    setStrength(share);
    if (!from) return;
    const { start, limits } = currentFace();
    const within = (names: string[], id: string): boolean => names.some((name) => PARTS[name].test(id));
    const ids = Object.keys(start).filter((id) => within([...parts, ...chosen], id));
    if (from.personal && chosen.length) markPersonal();
    setValues(
      withinLimits(
        limits,
        Object.fromEntries(ids.map((id) => [id, mix(start[id], from.theta[id], within(chosen, id) ? share : 0)])),
      ),
    );
  }

  const fromPhoto = async (file: File): Promise<void> =>
    copy({ name: file.name, theta: await thetaOfPhoto(file), personal: true }, parts, strength);
  return (
    <>
      <div role="group" aria-label="Face to copy from" className="donors">
        {examples.map((example, index) => {
          const name = `Example ${index + 1}`;
          const pick = (): void =>
            copy({ name, theta: createFace(loaded().model, example).start, personal: false }, parts, strength);
          return (
            <button key={name} className="example" aria-pressed={donor?.name === name} onClick={pick}>
              <img src={previewUrl(loaded().source, index)} alt={`Copy from ${name}`} />
            </button>
          );
        })}
      </div>
      <FileButton accept={PHOTO_TYPES} onFile={(file) => attempt(fromPhoto(file))}>
        <ImagePlus aria-hidden />
        From another photo
      </FileButton>
      <p className="hint">{donor ? `Copy from ${donor.name}:` : "Choose a face, then what to copy from it."}</p>
      <Chips
        label="Parts to copy"
        options={PART_TITLES}
        chosen={parts}
        disabled={!donor || reading}
        onChange={(chosen) => copy(donor, chosen, strength)}
      />
      <Range
        label="Strength"
        min={0}
        max={1}
        value={strength}
        disabled={reading}
        format={(value) => `${Math.round(100 * value)}%`}
        onPointerDown={beginPointerGesture}
        onStep={beginKeyGesture}
        onChange={(value) => copy(donor, parts, value)}
      />
    </>
  );
}
