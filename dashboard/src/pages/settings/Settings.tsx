import { Page } from "../../ui/layout";
import { useMay, useWorkspace } from "../../workspace";
import { Delete } from "./Delete";
import { Export } from "./Export";
import { Keys } from "./Keys";
import { Policy } from "./Policy";

export function Settings() {
  const admin = useMay("ADMIN");
  return (
    <Page
      title="Settings"
      about={`How ${useWorkspace().name} weighs its sources. Only an admin can change these.`}
    >
      <Policy />
      {admin && <Keys />}
      {admin && (
        <div className="halves">
          <Export />
          <Delete />
        </div>
      )}
    </Page>
  );
}
