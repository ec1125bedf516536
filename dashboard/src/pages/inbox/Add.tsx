import { EyeIcon, FileIcon, XIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useRefresh } from "../../api/hooks";
import { ChooseFiles, useDrop } from "../../ui/files";
import { Form, submitOnControlEnter, type Values } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { Link } from "../../ui/Link";
import { Panel } from "../../ui/layout";
import { effects } from "../../ui/receipts";
import { Loading, Notice } from "../../ui/states";
import { count } from "../../words";
import { useWorkspace } from "../../workspace";
import { useDropped } from "./dropped";
import { inWords, LABELS, Options } from "./Options";
import { Preview, Problems } from "./Preview";
import { bringIn, factsOf, type Material, preview, type Report } from "./upload";

/** Something that was just read, to try the guard on. */
function firstClaim({ sources = [] }: Report): string | undefined {
  const read = sources.flatMap(factsOf);
  return read.find(({ stance, doubt }) => !doubt && stance !== "ENDS" && stance !== "DENIES")
    ?.content;
}

export function Add() {
  const { name, highestKind } = useWorkspace();
  const usual = highestKind === "PERSON" ? {} : { kind: highestKind };
  const refresh = useRefresh();
  const [text, setText] = useKept("note", "");
  const [options, setOptions] = useKept<Values>("options", usual);
  const { files, keep, remove } = useDropped();
  const [example, setExample] = useState<string>();
  const [progress, setProgress] = useState<Report>();
  const look = useMutation({ mutationFn: (material: Material) => preview(name, material) });
  const add = useMutation({
    mutationFn: (material: Material) => bringIn(name, material, setProgress),
    onMutate: () => setProgress(undefined),
    onSuccess: (_, stored) => {
      setText("");
      // Files may have been dropped meanwhile.
      remove(stored.files);
      setOptions(usual);
      look.reset();
    },
    onSettled: refresh,
  });

  /** What is added must be what was previewed, so any change takes the preview away. */
  function forget() {
    look.reset();
    if (!add.isPending) add.reset();
  }

  function choose(chosen: File[]) {
    keep(chosen);
    forget();
  }

  function takeOut(file: File) {
    remove([file]);
    forget();
  }

  return (
    <Panel title="Add to the memory" about="Nothing is stored until you have seen the preview.">
      <Form
        className="padded stack drop"
        {...useDrop(choose)}
        onChange={forget}
        onSend={(options) =>
          (text.trim() || files.length > 0) && look.mutate({ text, files, options })
        }
        error={look.error ?? add.error}
        labels={LABELS}
      >
        <textarea
          aria-label="Text to add"
          rows={3}
          required={files.length === 0}
          readOnly={add.isPending}
          value={text}
          placeholder="Paste a note or a conversation, or drop files here: PDF, Word, email, CSV, a Slack export…"
          onChange={({ target }) => setText(target.value)}
          onKeyDown={submitOnControlEnter}
        />
        <Files files={files} onRemove={takeOut} />
        <Options chosen={options} onChange={setOptions} />
        <div className="row">
          <button
            type="submit"
            className={look.data ? undefined : "primary"}
            disabled={look.isPending || add.isPending}
          >
            <EyeIcon /> Preview
          </button>
          <ChooseFiles onChoose={choose} />
        </div>
      </Form>
      {look.isPending && <Loading />}
      {look.data && (
        <Preview
          report={look.data}
          busy={add.isPending}
          onAdd={() => {
            setExample(firstClaim(look.data));
            add.mutate(look.variables);
          }}
          onCancel={forget}
          onKeepBoth={() =>
            look.mutate({
              ...look.variables,
              options: { ...look.variables.options, keepBoth: "true" },
            })
          }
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
      {add.data && <Added report={add.data} example={example} options={add.variables.options} />}
    </Panel>
  );
}

function Files({ files, onRemove }: { files: File[]; onRemove: (file: File) => void }) {
  if (files.length === 0) return null;
  return (
    <ul className="files" aria-label="Files to add">
      {files.map((file) => (
        <li key={`${file.name} ${file.size} ${file.lastModified}`} className="row">
          <FileIcon /> {file.name}
          <button
            type="button"
            className="icon quiet"
            aria-label={`Remove ${file.name}`}
            onClick={() => onRemove(file)}
          >
            <XIcon />
          </button>
        </li>
      ))}
    </ul>
  );
}

function Added({
  report,
  options,
  example,
}: {
  report: Report;
  options: Values;
  example?: string;
}) {
  const { imported, duplicates, notUnderstood } = report;
  return (
    <>
      <Notice tone="good">
        <span>
          Stored {count(imported, "message")}
          {inWords(options) && ` (${inWords(options)})`}
          {duplicates > 0 && `; ${duplicates} already there`}. {effects(report)}
          {notUnderstood > 0 &&
            ` ${count(notUnderstood, "passage is", "passages are")} kept only word for word.`}
        </span>
        <span className="row">
          <Link to={{ page: "guard", q: example }}>Check a statement</Link>
          <Link to={{ page: "timeline", days: "7" }}>See the timeline</Link>
        </span>
      </Notice>
      <Problems report={report} />
    </>
  );
}
