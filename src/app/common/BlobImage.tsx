import { type ComponentProps, type ReactNode, useCallback } from "react";

/** Decorative: whatever holds it carries the name. */
export function BlobImage({ blob, ...rest }: { blob: Blob } & ComponentProps<"img">): ReactNode {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = (image.src = URL.createObjectURL(blob));
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );
  return <img ref={show} alt="" draggable={false} {...rest} />;
}
