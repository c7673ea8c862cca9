import type { ReactNode } from "react";
import { useStore } from "zustand";
import { pictures } from "../../editor/workers";
import { Status } from "../common/Status";
import { useDocument, useSession } from "../hooks";
import { Faceless } from "./Faceless";
import { Strip } from "./Strip";
import { Viewer } from "./Viewer";

export function Stage(): ReactNode {
  const photoId = useDocument(({ work }) => work && (work.photo?.id ?? "generated"));
  const generatorView = useSession((state) => state.generatorView);
  const faceless = useSession((state) => state.faceless);
  const live = useStore(pictures, ({ picture }) => picture !== undefined);
  return (
    <main className="stage">
      {photoId && live ? (
        <Viewer key={`${photoId}/${generatorView}`} />
      ) : (
        <div className="viewer poster">
          <img src="models/previews/0.webp" alt="A face drawn by Mien" />
        </div>
      )}
      <Strip />
      <div className="stage-status">
        <Status />
        {faceless && <Faceless photo={faceless} />}
      </div>
    </main>
  );
}
