import { CheckIcon, CopyIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { CreateKeyMutationVariables, SourceKind } from "../../../generated/graphql";
import { send } from "../../api/client";
import { graphql } from "../../api/graphql";
import { useRefresh } from "../../api/hooks";
import { FIRST_KEY, storeKey } from "../../api/key";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, Select, type Values } from "../../ui/forms";
import { useKept } from "../../ui/kept";
import { kindsUpTo } from "../../ui/kinds";
import { Notice } from "../../ui/states";
import { type Role, useWorkspace } from "../../workspace";

const CreateKey = graphql(`
  mutation CreateKey(
    $user: String!, $role: Role!, $workspaces: [String!], $allWorkspaces: Boolean!,
    $highestKind: SourceKind, $note: String
  ) {
    createKey(
      user: $user, role: $role, workspaces: $workspaces, allWorkspaces: $allWorkspaces,
      highestKind: $highestKind, note: $note
    ) { secret key { user } }
  }
`);

const ROLES: [Role, string][] = [
  ["READ", "Read and check"],
  ["WRITE", "Write: also add and correct"],
  ["REVIEW", "Review: also approve and settle"],
  ["ADMIN", "Admin: also erase and delete"],
];
const LABELS = { user: "For", note: "Note (optional)" };

export function NewKey({ onClose }: { onClose: () => void }) {
  const { name, user, keyId, highestKind } = useWorkspace();
  // It stays as it was when the dialog opened, though the service has a key by its end.
  const [first] = useState(!keyId);
  const [typed, setTyped] = useKept<Values>("key", {});
  const refresh = useRefresh();
  const make = useMutation({
    mutationKey: first ? FIRST_KEY : undefined,
    gcTime: 0,
    async mutationFn(variables: CreateKeyMutationVariables) {
      const { createKey } = await send(CreateKey, variables);
      if (first) storeKey(createKey.secret, false);
      setTyped({});
      return createKey;
    },
    onSettled: () => void refresh(),
  });

  const role = (first ? "ADMIN" : (typed.role ?? "READ")) as Role;
  const usualKind = role === "REVIEW" || role === "ADMIN" ? highestKind : "AGENT";
  const shown: Values = { user: first ? user : "", role, kind: usualKind, reach: "one", ...typed };
  const bound = (field: string) => ({
    name: field,
    value: shown[field] ?? "",
    onChange: ({ target }: { target: { value: string } }) =>
      setTyped({ ...typed, [field]: target.value }),
  });

  function create({ user = "", note, kind, reach }: Values) {
    if (make.isPending) return;
    const workspaces = reach === "one" ? [name] : null;
    const highestKind = kind as SourceKind | undefined;
    make.mutate({ user, note, role, highestKind, workspaces, allWorkspaces: !workspaces });
  }

  return (
    <Dialog
      title={first ? "Make the first key" : "Make a key"}
      onClose={onClose}
      held={make.isPending || make.isSuccess}
    >
      {make.data ? (
        <Secret of={make.data.key.user} secret={make.data.secret} first={first} onDone={onClose} />
      ) : (
        <Form className="stack" onSend={create} error={make.error} labels={LABELS}>
          {first && (
            <Notice tone="doubt">
              From then on every agent, command and browser needs a key, and is refused until it has
              one. This one is yours, as an admin of all workspaces.
            </Notice>
          )}
          <Field label={LABELS.user}>
            <input {...bound("user")} required autoComplete="off" autoCapitalize="off" />
          </Field>
          {first ? (
            <small>
              Personal memories made so far belong to “{user}”, and need a key of that name.
            </small>
          ) : (
            <>
              <Field label="Role">
                <Select {...bound("role")} options={ROLES} />
              </Field>
              <Field label="Opens">
                <Select
                  {...bound("reach")}
                  options={[
                    ["one", `Only ${name}`],
                    ["all", "All workspaces"],
                  ]}
                />
              </Field>
              <Field label="Speaks at most as">
                <Select {...bound("kind")} options={kindsUpTo(highestKind)} />
              </Field>
            </>
          )}
          <Field label={LABELS.note}>
            <input {...bound("note")} autoComplete="off" />
          </Field>
          <button type="submit" className="primary" disabled={make.isPending}>
            Make the key
          </button>
        </Form>
      )}
    </Dialog>
  );
}

type SecretProps = { of: string; secret: string; first: boolean; onDone: () => void };

function Secret({ of, secret, first, onDone }: SecretProps) {
  const copy = useMutation({ mutationFn: async () => navigator.clipboard.writeText(secret) });
  return (
    <>
      <Notice tone="doubt">
        Save it now: it is not stored, and cannot be shown again.
        {first && " This tab is signed in with it. Any other will ask for it."}
      </Notice>
      <Field label={`The key of ${of}`}>
        {/* biome-ignore lint/a11y/noAutofocus: the button that had the focus is gone */}
        <textarea readOnly autoFocus value={secret} onFocus={({ target }) => target.select()} />
      </Field>
      {copy.isError && <small role="alert">The browser would not copy it. Copy it by hand.</small>}
      <div className="row">
        <button type="button" onClick={() => copy.mutate()}>
          {copy.isSuccess ? <CheckIcon /> : <CopyIcon />} {copy.isSuccess ? "Copied" : "Copy"}
        </button>
        <button type="button" className="primary" onClick={onDone}>
          I have saved it
        </button>
      </div>
    </>
  );
}
