import { Mutex } from "es-toolkit";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { render } from "../../editor/workers";
import type { Scene } from "../../render/scene";
import { BlobImage } from "./BlobImage";

const SIZE = 160;
const KEPT = 200;
const drawn = new Map<string, Blob>();
const queue = new Mutex();

/** One at a time, and only while the user is still, so that a drag never waits behind a row of them. */
async function draw(key: string, scene: Scene, wanted: () => boolean): Promise<Blob | undefined> {
  await queue.acquire();
  try {
    if (!drawn.has(key) && wanted()) await render((api) => api.idle());
    if (!drawn.has(key) && wanted()) drawn.set(key, await render((api) => api.thumbnail(scene, SIZE)));
    if (drawn.size > KEPT) drawn.delete([...drawn.keys()][0]);
    return drawn.get(key);
  } finally {
    queue.release();
  }
}

/** The selected face of a scene, drawn once it scrolls into view. */
export function Thumbnail({ scene }: { scene: Scene }): ReactNode {
  const key = JSON.stringify([scene.photoId, scene.tone, scene.faces.map(({ key, changed }) => [key, changed])]);
  const holder = useRef<HTMLSpanElement>(null);
  const [shown, setShown] = useState<{ key: string; face: string; blob: Blob }>();
  const request = useEffectEvent(async (wanted: () => boolean) => {
    const blob = drawn.get(key) ?? (await draw(key, scene, wanted).catch(() => undefined));
    if (blob && wanted()) setShown({ key, face: scene.faces[0].key, blob });
  });
  useEffect(() => {
    let visible = false;
    const observer = new IntersectionObserver((entries) => {
      visible = entries[entries.length - 1].isIntersecting;
      if (visible) void request(() => visible);
    });
    if (holder.current) observer.observe(holder.current);
    return () => {
      visible = false;
      observer.disconnect();
    };
  }, [key]);
  return (
    <span ref={holder} className="thumbnail" data-ready={shown?.key === key}>
      {shown?.face === scene.faces[0].key && <BlobImage blob={shown.blob} />}
    </span>
  );
}
