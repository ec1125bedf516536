import { XIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useRef } from "react";

type Props = { title: string; onClose: () => void; children: ReactNode };

export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  return (
    <dialog ref={dialog} className="card" aria-label={title} onClose={onClose}>
      <div className="stack">
        <div className="row spread">
          <h2>{title}</h2>
          <button
            type="button"
            className="icon quiet"
            aria-label="Close"
            onClick={() => dialog.current?.close()}
          >
            <XIcon />
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}
