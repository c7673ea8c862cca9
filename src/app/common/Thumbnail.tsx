import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Work } from "../../document/work";
import { sceneOf } from "../../editor/scenes";
import { useEditor, useSession } from "../hooks";
import { BlobImage } from "./BlobImage";

const SIZE = 160;
const KEPT = 200;
const drawn = new Map<string, Blob>();

/** The selected face of a work, drawn once it scrolls into view. */
export function Thumbnail({ work }: { work: Work }): ReactNode {
  const editor = useEditor();
  const generatorView = useSession((state) => state.generatorView);
  const { photoId, picture, faces } = sceneOf(work, generatorView);
  const key = JSON.stringify([photoId, picture, faces.map(({ key, changed }) => [key, changed])]);
  const holder = useRef<HTMLSpanElement>(null);
  const [shown, setShown] = useState<{ key: string; face: string; blob: Blob }>();
  const request = useEffectEvent(async (signal: AbortSignal) => {
    const blob = drawn.get(key) ?? (await editor.thumbnail(work, SIZE, { generatorView, signal }));
    drawn.set(key, blob);
    if (drawn.size > KEPT) drawn.delete([...drawn.keys()][0]);
    if (!signal.aborted) setShown({ key, face: faces[0].key, blob });
  });
  useEffect(() => {
    let visible: AbortController | undefined;
    const observer = new IntersectionObserver((entries) => {
      visible?.abort();
      if (entries[entries.length - 1].isIntersecting)
        request((visible = new AbortController()).signal).catch(() => undefined);
    });
    if (holder.current) observer.observe(holder.current);
    return () => {
      visible?.abort();
      observer.disconnect();
    };
  }, [key]);
  return (
    <span ref={holder} className="thumbnail" data-ready={shown?.key === key}>
      {shown?.face === faces[0].key && <BlobImage blob={shown.blob} />}
    </span>
  );
}
