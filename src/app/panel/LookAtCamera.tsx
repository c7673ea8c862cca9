import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { useEditor } from "../hooks";

export function LookAtCamera(): ReactNode {
  const { lookAtCamera, status } = useEditor();
  return (
    <div className="row">
      <button className="button" onClick={() => void lookAtCamera().catch(status.report)}>
        <Eye aria-hidden />
        Look at the camera
      </button>
    </div>
  );
}
