import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./IconButton";
import { Status } from "./Status";

interface Props {
  title: string;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null];
    element?.showModal();
    return () => {
      element?.close();
      // The button that opened it may have gone with it.
      queueMicrotask(() => (opener?.isConnected ? opener : document.querySelector<HTMLElement>(".viewer"))?.focus());
    };
  }, []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && close()}
    >
      <div className="dialog-body">
        <div className="row spread">
          <h2>{title}</h2>
          <IconButton icon={X} label="Close" onClick={close} />
        </div>
        {children}
        <Status />
      </div>
    </dialog>
  );
}
