import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { createStore } from "zustand/vanilla";
import { selectedFace, unedited } from "../../document/work";
import { keyOf } from "../../editor/scenes";
import type { Picture } from "../../render/scene";
import { useEditor, useSession, useWork } from "../hooks";
import { PictureCanvas } from "./PictureCanvas";

/** The picture before any edit, over the left `share` of the edited one. */
export function Original({
  share,
  ...rest
}: { share: number } & Pick<ComponentProps<typeof PictureCanvas>, "size" | "photoId">): ReactNode {
  const [pictures] = useState(() => createStore<{ picture?: Picture }>(() => ({})));
  const editor = useEditor();
  const face = useWork((work) => keyOf(selectedFace(work)));
  const view = useSession((state) => state.view);
  useEffect(() => {
    const wanted = new AbortController();
    const show = (picture: Picture): void => {
      if (!wanted.signal.aborted) pictures.setState({ picture });
      picture.bitmap.close();
    };
    editor.picture(unedited(editor.work()), wanted.signal).then(show, () => undefined);
    return () => wanted.abort();
  }, [editor, pictures, face, view]);
  return (
    <div className="picture-layer" style={{ clipPath: `inset(0 ${100 * (1 - share)}% 0 0)` }}>
      <PictureCanvas pictures={pictures} label="The original" {...rest} />
    </div>
  );
}
