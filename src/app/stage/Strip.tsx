import { Dices } from "lucide-react";
import type { ReactNode } from "react";
import { openExample } from "../../editor/opening";
import { attempt } from "../../editor/tasks";
import { previewUrl } from "../../confignet/files";
import { useDocument, useSession } from "../hooks";
import { drawRandomFace } from "../explore/new-face-settings";

export function Strip(): ReactNode {
  const source = useSession((state) => state.source);
  const examples = useSession((state) => state.examples);
  const name = useDocument(({ work }) => work?.name);
  const inPhoto = useDocument(({ work }) => work?.photo !== undefined);
  return (
    <nav className="strip" data-in-photo={inPhoto} aria-label="Example faces">
      {name !== undefined && (
        <button className="button" onClick={drawRandomFace}>
          <Dices aria-hidden />
          New face
        </button>
      )}
      {source &&
        examples.map((_, index) => (
          <button
            key={index}
            className="example"
            aria-pressed={name === `Example ${index + 1}`}
            disabled={name === undefined}
            onClick={() => attempt(openExample(index))}
          >
            <img
              src={previewUrl(source, index)}
              alt={`Example ${index + 1}`}
              width={48}
              height={48}
              draggable={false}
            />
          </button>
        ))}
    </nav>
  );
}
