// Files that were brought to be checked. The import's preview gives their text, and stores nothing.
import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { go } from "../../place";
import { useKept } from "../../ui/kept";
import { type OpenWorkspace, useWorkspace } from "../../workspace";
import { preview, type Report } from "../inbox/upload";

export type Document = { id: string; name: string; text: string; gaps: string[] };

const MOST_MESSAGES = 500;

async function read(file: File, { name, highestKind }: OpenWorkspace): Promise<Document> {
  // A key is refused even the preview of a kind that it may not speak as.
  const options = highestKind === "PERSON" ? {} : { kind: highestKind };
  const report = await preview(name, { text: "", files: [file], options }, MOST_MESSAGES);
  const text = (report.sources ?? []).map((source) => source.text).join("\n\n");
  if (!text.trim()) throw new Error(`${file.name}: It holds no text to check.`);
  const id = `${file.name} ${file.size} ${file.lastModified}`;
  return { id, name: file.name, text, gaps: gapsIn(report) };
}

/** What the file holds and its text does not. Other notices are about storing it. */
function gapsIn({ sources = [], total, problems, notices }: Report): string[] {
  const cut = `Only the first ${sources.length} of its ${total} messages or rows are checked.`;
  return [
    ...(sources.length < total ? [cut] : []),
    ...[...problems, ...notices.filter(({ code }) => code === "LEFT_OUT")].map((p) => p.message),
  ];
}

export type Documents = ReturnType<typeof useDocuments>;

export function useDocuments() {
  const workspace = useWorkspace();
  const [all, setAll] = useKept<Document[]>("documents", []);
  const latest = useRef(all);
  latest.current = all;
  const reading = useMutation({
    mutationFn: async (files: File[]) => {
      const results = await Promise.allSettled(files.map((file) => read(file, workspace)));
      const added = results.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
      const others = latest.current.filter((old) => !added.some(({ id }) => id === old.id));
      setAll([...others, ...added]);
      const failures = results.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
      return { first: added[0], failures: failures as Error[] };
    },
  });
  return {
    all,
    reading,
    add(files: File[]) {
      if (files.length === 0) return;
      go({ tab: "document", source: undefined, file: undefined });
      reading.mutate(files, {
        onSuccess: ({ first }) => first && go({ file: first.id }, { replace: true }),
      });
    },
    remove: (gone: Document) => setAll(all.filter((each) => each !== gone)),
  };
}
