import { type ReactNode, useContext } from "react";
import { useStore } from "zustand";
import { Status } from "../common/Status";
import { PageContext, useDocument, useEditor, useSession } from "../hooks";
import { Faceless } from "./Faceless";
import { Strip } from "./Strip";
import { Viewer } from "./Viewer";
import { WaitingEdits } from "./WaitingEdits";

const Poster = (): ReactNode => (
  <div className="viewer poster">
    <img src="models/previews/0.webp" alt="A face drawn by Mien" />
  </div>
);

function LivePicture(): ReactNode {
  const photoId = useDocument(({ work }) => work && (work.photo?.id ?? "generated"));
  const generatorView = useSession((state) => state.generatorView);
  const live = useStore(useEditor().workers.pictures, ({ picture }) => picture !== undefined);
  return photoId && live ? <Viewer key={`${photoId}/${generatorView}`} /> : <Poster />;
}

function Offers(): ReactNode {
  const faceless = useSession((state) => state.faceless);
  return faceless ? <Faceless photo={faceless} /> : <WaitingEdits />;
}

export function Stage(): ReactNode {
  const { page } = useContext(PageContext);
  return (
    <main className="stage">
      {page ? <LivePicture /> : <Poster />}
      {page ? <Strip /> : <div className="strip" />}
      <div className="stage-status">
        <Status />
        {page && <Offers />}
      </div>
    </main>
  );
}
