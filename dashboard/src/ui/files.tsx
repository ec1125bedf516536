import { UploadIcon } from "@primer/octicons-react";
import { type DragEvent, useRef, useState } from "react";

type Take = (files: File[]) => void;

/** The properties that let an element of the class `drop` take files. */
export function useDrop(take: Take) {
  const [over, setOver] = useState(false);
  function drag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  }
  return { "data-over": over, onDragOver: drag, onDragLeave: drag, onDrop: drag };
}

export function ChooseFiles({ onChoose }: { onChoose: Take }) {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => chooser.current?.click()}>
        <UploadIcon /> Choose files
      </button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onChoose([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
