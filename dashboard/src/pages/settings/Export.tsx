import { DownloadIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { ApiError, address, type Refusal, request, unreachable } from "../../api/client";
import { Panel } from "../../ui/layout";
import { Refused } from "../../ui/states";
import { useWorkspace } from "../../workspace";

const TAIL_BYTES = 4096;
const RELEASE_AFTER = 60_000;

/** A link could not carry the key. A failure, early or late, is the answer's last line. */
async function fetchExport(workspace: string): Promise<Blob> {
  const response = await request(address("export", { workspace }));
  const whole = await response.blob().catch(() => {
    throw unreachable("The export was cut off.");
  });
  const last = (await whole.slice(-TAIL_BYTES).text()).trimEnd().split("\n").at(-1) ?? "";
  if (last.startsWith('{"errors"')) throw new ApiError(JSON.parse(last).errors[0] as Refusal);
  if (!response.ok) throw unreachable(`The service answered with status ${response.status}.`);
  return whole;
}

function save(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), RELEASE_AFTER);
}

export function Export() {
  const { name, calendar } = useWorkspace();
  const download = useMutation({
    mutationFn: async () => save(await fetchExport(name), `${name}-${calendar.today()}.jsonl`),
  });
  return (
    <Panel title="Export" about="The whole history, without other people’s personal memories.">
      <div className="padded row">
        <button type="button" disabled={download.isPending} onClick={() => download.mutate()}>
          <DownloadIcon /> Download
        </button>
        <small>
          <code>erstwhile restore</code> reads it.
        </small>
      </div>
      <Refused error={download.error} />
    </Panel>
  );
}
