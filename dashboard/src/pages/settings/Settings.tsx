import { Backlog } from "../../ui/Backlog";
import { Page } from "../../ui/layout";
import { useMay, useWorkspace } from "../../workspace";
import { Alerts } from "./Alerts";
import { Connectors } from "./Connectors";
import { Delete } from "./Delete";
import { Export } from "./Export";
import { Keys } from "./Keys";
import { Policy } from "./Policy";

export function Settings() {
  const admin = useMay("ADMIN");
  return (
    <Page
      title="Settings"
      about={`What ${useWorkspace().name} is connected to, and how it weighs its sources. Only an admin can change these.`}
    >
      <div className="halves even">
        <Connectors />
        <Alerts />
      </div>
      <Backlog />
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
