import { go, usePlace } from "../../place";
import { useDrop } from "../../ui/files";
import { Choice } from "../../ui/forms";
import { Page } from "../../ui/layout";
import { Document } from "./Document";
import { Draft } from "./Draft";
import { useDocuments } from "./documents";

export function Guard() {
  const ofDocument = usePlace().tab === "document";
  const documents = useDocuments();
  const tools = (
    <Choice
      label="What to check"
      value={ofDocument ? "document" : ""}
      options={[
        ["", "A text"],
        ["document", "A document"],
      ]}
      onPick={(tab) => go({ tab })}
    />
  );
  return (
    <div className="drop" {...useDrop(documents.add)}>
      <Page
        title="Guard"
        about="Check a statement, a draft or a whole document before anyone acts on it."
        tools={tools}
      >
        {ofDocument ? <Document documents={documents} /> : <Draft />}
      </Page>
    </div>
  );
}
