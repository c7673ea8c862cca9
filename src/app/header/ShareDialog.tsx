import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { changesOf, withoutIdentity } from "../../document/values";
import { selectedFace } from "../../document/work";
import { idsOf } from "../../edits/targets";
import { Dialog } from "../common/Dialog";
import { usePage, useRestingWork } from "../hooks";

export function ShareDialog({ onClose }: { onClose(): void }): ReactNode {
  const { editor, linkTo } = usePage();
  const { report } = editor.status;
  const work = useRestingWork();
  const [withFace, setWithFace] = useState(!work.personal);
  const [copied, setCopied] = useState<string>();
  const link = linkTo(work, withFace);
  const isBlank = !withFace && !idsOf(withoutIdentity(changesOf(editor.model, work))).length;
  const copy = (): void =>
    void navigator.clipboard.writeText(link).then(
      () => setCopied(link),
      () => report(new Error("The browser did not let Mien use the clipboard. Select the link, and copy it.")),
    );
  const aboutFace = work.personal
    ? `Anyone who has the link can draw this person’s face, as the generator sees it${selectedFace(work).refinement ? " before refining" : ""}. It holds none of the photo’s pixels.`
    : "Opens on this same face, with your edits.";
  const options = [
    {
      face: false,
      title: "Edits only",
      about: "Applies your edits to the receiver’s own photo. It holds nothing of this face.",
    },
    { face: true, title: "With this face", about: aboutFace },
  ];
  return (
    <Dialog title="Share a link" onClose={onClose}>
      <div role="radiogroup" aria-label="What the link holds" className="stack">
        {options.map(({ face, title, about }) => (
          <label key={title} className="option">
            <input type="radio" name="link" checked={withFace === face} onChange={() => setWithFace(face)} />
            <span>
              <strong>{title}</strong>
              <span className="hint">{about}</span>
            </span>
          </label>
        ))}
      </div>
      {isBlank ? (
        <p role="status">
          {work.faces.length > 1 ? "The selected face" : "This face"} has no edits that a link can pass on. Make one
          first{work.faces.length > 1 && ", or select another face"}.
        </p>
      ) : (
        <div className="row">
          <input type="text" aria-label="Link" readOnly value={link} onFocus={({ target }) => target.select()} />
          <button className="button primary" onClick={copy}>
            {copied === link ? <Check aria-hidden /> : <Copy aria-hidden />}
            <span aria-live="polite">{copied === link ? "Copied" : "Copy link"}</span>
          </button>
        </div>
      )}
    </Dialog>
  );
}
