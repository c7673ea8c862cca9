import { type ReactNode, useRef } from "react";

interface Props {
  accept: string;
  onFile(file: File): void;
  className?: string;
  children: ReactNode;
}

export function FileButton({ accept, onFile, className = "button", children }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button className={className} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          target.value = "";
        }}
      />
    </>
  );
}
