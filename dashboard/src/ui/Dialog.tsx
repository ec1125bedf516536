import { XIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useRef } from "react";

type Props = {
  title: string;
  onClose: () => void;
  /** For what cannot be shown again, and so is left by a button of its own. */
  held?: boolean;
  children: ReactNode;
};

export function Dialog({ title, onClose, held, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className="card"
      aria-label={title}
      onClose={() => (held ? dialog.current?.showModal() : onClose())}
    >
      <div className="stack">
        <div className="row spread">
          <h2>{title}</h2>
          <button
            type="button"
            className="icon quiet"
            aria-label="Close"
            disabled={held}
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
