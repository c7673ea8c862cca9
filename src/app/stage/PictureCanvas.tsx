import { type ReactNode, useEffect, useRef } from "react";
import type { StoreApi } from "zustand";
import type { Picture } from "../../render/scene";
import { useEditor } from "../hooks";
import { type Size, placeRect } from "./camera";

interface Props {
  pictures: StoreApi<{ picture?: Picture }>;
  photoId?: string;
  size: Size;
  label: string;
}

/** Browsers enlarge a canvas bilinearly, so a small picture is first enlarged with a better filter. */
const SMALL = 300;

/** Follows a store of pictures directly: React is not involved in a frame. */
export function PictureCanvas({ pictures, photoId, size: { width, height }, label }: Props): ReactNode {
  const { redraw } = useEditor();
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let context: CanvasRenderingContext2D | null = null;
    const element = holder.current;
    function draw({ picture }: { picture?: Picture }): void {
      if (!picture?.bitmap.width || picture.photoId !== photoId) return;
      const { bitmap, colorSpace, rect, exact } = picture;
      context ??= document.createElement("canvas").getContext("2d", { colorSpace });
      if (!context) return;
      const { canvas } = context;
      const zoom = photoId === undefined && bitmap.width < SMALL ? 2 : 1;
      if (canvas.width !== zoom * bitmap.width || canvas.height !== zoom * bitmap.height) {
        Object.assign(canvas, { width: zoom * bitmap.width, height: zoom * bitmap.height });
      }
      context.globalCompositeOperation = "copy";
      context.imageSmoothingQuality = exact ? "high" : "low";
      context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
      Object.assign(canvas.style, placeRect(rect, { width, height }));
      canvas.dataset.exact = String(exact);
      if (canvas.isConnected) return;
      element?.replaceChildren(canvas);
      // A GPU reset wipes the canvas, and the bitmap with it.
      canvas.addEventListener("contextrestored", redraw);
    }
    draw(pictures.getState());
    const stop = pictures.subscribe(draw);
    return () => {
      stop();
      element?.replaceChildren();
    };
  }, [pictures, photoId, width, height, redraw]);
  return <div ref={holder} className="picture-layer" role="img" aria-label={label} />;
}
