import { Mutex } from "es-toolkit";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { createStore } from "zustand/vanilla";
import { selectedFace } from "../../document/work";
import { sceneOf, unedited } from "../../editor/scenes";
import { currentWork } from "../../editor/state";
import { render } from "../../editor/workers";
import type { Picture } from "../../render/scene";
import { useSession, useWork } from "../hooks";
import { PictureCanvas } from "./PictureCanvas";

/** One at a time, so that a pan does not leave a pile of views to paint. */
const queue = new Mutex();

/** The picture before any edit, over the left `share` of the edited one. */
export function Original({
  share,
  ...rest
}: { share: number } & Pick<ComponentProps<typeof PictureCanvas>, "size" | "photoId">): ReactNode {
  const [pictures] = useState(() => createStore<{ picture?: Picture }>(() => ({})));
  const face = useWork(selectedFace);
  const view = useSession((state) => state.view);
  const generatorView = useSession((state) => state.generatorView);
  useEffect(() => {
    let wanted = true;
    void (async () => {
      await queue.acquire();
      if (!wanted) return;
      const picture = await render((api) => api.picture(sceneOf(unedited(currentWork()), generatorView), view));
      if (wanted) pictures.setState({ picture });
      picture.bitmap.close();
    })()
      .catch(() => undefined)
      .finally(() => queue.release());
    return () => void (wanted = false);
  }, [pictures, face, view, generatorView]);
  return (
    <div className="picture-layer" style={{ clipPath: `inset(0 ${100 * (1 - share)}% 0 0)` }}>
      <PictureCanvas pictures={pictures} label="The original" {...rest} />
    </div>
  );
}
