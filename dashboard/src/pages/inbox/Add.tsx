import { EyeIcon, FileIcon, UploadIcon, XIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { type DragEvent, useRef, useState } from "react";
import { useRefresh } from "../../api/hooks";
import { Field, Form, submitOnControlEnter } from "../../ui/forms";
import { Link } from "../../ui/Link";
import { Panel } from "../../ui/layout";
import { effects } from "../../ui/receipts";
import { Loading, Notice, Refused } from "../../ui/states";
import { count, shorten } from "../../words";
import { useWorkspace } from "../../workspace";
import { Preview, Problems } from "./Preview";
import { bringIn, type Material, preview, type Report } from "./upload";

export function Add() {
  const { name } = useWorkspace();
  const refresh = useRefresh();
  const chooser = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const [over, setOver] = useState(false);
  const [progress, setProgress] = useState<Report>();
  const look = useMutation({ mutationFn: (material: Material) => preview(name, material) });
  const add = useMutation({
    mutationFn: (material: Material) => bringIn(name, material, setProgress),
    onMutate: () => setProgress(undefined),
    onSuccess: () => {
      setText("");
      setFiles([]);
      look.reset();
    },
    onSettled: refresh,
  });

  /** What is added must be what was previewed, so any change takes the preview away. */
  function forget() {
    look.reset();
    if (!add.isPending) add.reset();
  }

  function choose(chosen: FileList | never[] | null) {
    setFiles([...(chosen ?? [])]);
    forget();
  }

  function drag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") choose(event.dataTransfer.files);
  }

  return (
    <Panel title="Add to the memory" about="Nothing is stored until you have seen the preview.">
      <Form
        className="padded stack drop"
        data-over={over}
        onDragOver={drag}
        onDragLeave={drag}
        onDrop={drag}
        onChange={forget}
        onSend={(options) => look.mutate({ content: files.length ? files : text, options })}
      >
        {files.length > 0 ? (
          <div className="row files">
            <FileIcon /> {shorten(files.map((file) => file.name).join(", "), 200)}
            <button
              type="button"
              className="icon quiet"
              aria-label="Remove the files"
              onClick={() => choose([])}
            >
              <XIcon />
            </button>
          </div>
        ) : (
          <textarea
            aria-label="Text to add"
            rows={3}
            required
            value={text}
            placeholder="Paste a note or a conversation, or drop files here: PDF, Word, email, CSV, a Slack export…"
            onChange={({ target }) => setText(target.value)}
            onKeyDown={submitOnControlEnter}
          />
        )}
        <Options />
        <div className="row">
          <button
            type="submit"
            className={look.data ? undefined : "primary"}
            disabled={look.isPending || add.isPending}
          >
            <EyeIcon /> Preview
          </button>
          <button type="button" onClick={() => chooser.current?.click()}>
            <UploadIcon /> Choose files
          </button>
          <input
            ref={chooser}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              choose(target.files);
              target.value = "";
            }}
          />
        </div>
      </Form>
      {look.isPending && <Loading />}
      {look.data && (
        <Preview
          report={look.data}
          busy={add.isPending}
          onAdd={() => add.mutate(look.variables)}
          onCancel={forget}
        />
      )}
      {add.isPending && (
        <progress
          aria-label="Adding"
          aria-busy="true"
          value={progress?.done}
          max={progress?.total}
        />
      )}
      <Refused error={look.error ?? add.error} />
      {add.data && <Added report={add.data} />}
    </Panel>
  );
}

function Options() {
  const { calendar } = useWorkspace();
  return (
    <details className="small">
      <summary className="soft">Who said it, and when</summary>
      <div className="fields">
        <Field label="Author">
          <input name="author" placeholder="As the text says" />
        </Field>
        <Field label="Said on">
          <input name="statedAt" type="date" max={calendar.today()} />
        </Field>
        <Field label="Kind of source">
          <select name="kind">
            <option value="">As the format suggests</option>
            <option value="PERSON">A person</option>
            <option value="DOCUMENT">A document</option>
            <option value="SYNC">Another system’s feed</option>
            <option value="AGENT">An agent</option>
          </select>
        </Field>
        <Field label="3/4 means">
          <select name="dayFirst">
            <option value="">As in this workspace</option>
            <option value="true">3 April</option>
            <option value="false">March 4</option>
          </select>
        </Field>
        <Field label="Visible to">
          <select name="visibility">
            <option value="">The workspace</option>
            <option value="PERSONAL">Only me</option>
          </select>
        </Field>
      </div>
    </details>
  );
}

function Added({ report }: { report: Report }) {
  const { imported, duplicates, notUnderstood } = report;
  return (
    <>
      <Notice tone="good">
        <span>
          Stored {count(imported, "message")}
          {duplicates > 0 && `; ${duplicates} already there`}. {effects(report)}
          {notUnderstood > 0 &&
            ` ${count(notUnderstood, "passage")} gave no fact, but can be searched.`}
        </span>
        <Link to={{ page: "timeline", days: "7" }}>See the timeline</Link>
      </Notice>
      <Problems report={report} />
    </>
  );
}
