import { Page } from "../../ui/layout";
import { useMay } from "../../workspace";
import { Add } from "./Add";
import { Queue } from "./Queue";

export function Inbox() {
  return (
    <Page
      title="Inbox"
      about="Add what your team has written, and review what Erstwhile is not sure of."
    >
      {useMay("WRITE") && <Add />}
      <Queue />
    </Page>
  );
}
