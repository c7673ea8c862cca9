import { ArrowLeft, Dices } from "lucide-react";
import type { ReactNode } from "react";
import { previewUrl } from "../../confignet/files";
import { IconButton } from "../common/IconButton";
import { drawRandomFace } from "../explore/new-face";
import { useDocument, useEditor } from "../hooks";

export function Strip(): ReactNode {
  const editor = useEditor();
  const { source, examples, status } = editor;
  const previous = useDocument(({ others }) => others.findLast(({ work }) => !work.photo)?.work.id);
  const name = useDocument(({ work }) => work?.name);
  const inPhoto = useDocument(({ work }) => work?.photo !== undefined);
  return (
    <nav className="strip" data-in-photo={inPhoto} aria-label="Example faces">
      {name !== undefined && !inPhoto && (
        <IconButton
          icon={ArrowLeft}
          label="Previous face"
          disabled={!previous}
          onClick={() => status.attempt(() => previous && editor.showWork(previous))}
        />
      )}
      {name !== undefined && (
        <button className="button" onClick={() => drawRandomFace(editor)}>
          <Dices aria-hidden />
          New face
        </button>
      )}
      {examples.map((_, index) => (
        <button
          key={index}
          className="example"
          aria-pressed={name === `Example ${index + 1}`}
          disabled={name === undefined}
          onClick={() => status.attempt(() => editor.openExample(index))}
        >
          <img src={previewUrl(source, index)} alt={`Example ${index + 1}`} width={48} height={48} draggable={false} />
        </button>
      ))}
    </nav>
  );
}
