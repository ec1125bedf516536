import { useMutation } from "@tanstack/react-query";
import { send } from "../api/client";
import { graphql } from "../api/graphql";
import { useRefresh } from "../api/hooks";
import { go } from "../place";
import { Field, Form, type Values } from "../ui/forms";

const Create = graphql(`
  mutation CreateWorkspace($name: String!, $timezone: String, $dayFirst: Boolean) {
    createWorkspace(name: $name, timezone: $timezone, dayFirst: $dayFirst) { name }
  }
`);

export function NewWorkspace() {
  const refresh = useRefresh();
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = new Set([here, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  const create = useMutation({
    mutationFn: ({ name = "", timezone, order }: Values) =>
      send(Create, { name, timezone, dayFirst: order === "day" }),
    onSuccess: async ({ createWorkspace }) => {
      await refresh();
      go({ page: "inbox", workspace: createWorkspace.name, asOf: undefined, validAt: undefined });
    },
  });
  return (
    <Form
      className="stack"
      onSend={create.mutate}
      error={create.error}
      labels={{ name: "Name", timezone: "Time zone" }}
    >
      <Field label="Name">
        <input name="name" required placeholder="operations" autoComplete="off" />
      </Field>
      <Field label="Time zone">
        <select name="timezone">
          {[...zones].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </select>
      </Field>
      <Field label="In your team’s writing, 3/4 means">
        <select name="order" defaultValue={navigator.language === "en-US" ? "month" : "day"}>
          <option value="day">3 April</option>
          <option value="month">March 4</option>
        </select>
      </Field>
      <button type="submit" className="primary" disabled={create.isPending}>
        Create workspace
      </button>
    </Form>
  );
}
