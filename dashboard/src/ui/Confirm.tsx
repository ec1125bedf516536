import type { UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { Field, Form } from "./forms";

type Props = { word: string; action: string; write: UseMutationResult<unknown, Error, void> };

/** For what cannot be undone: a word must be typed, so that no stray click or key does it. */
export function Confirm({ word, action, write }: Props) {
  const [typed, setTyped] = useState("");
  const ready = typed.trim() === word && !write.isPending;
  return (
    <Form className="stack" error={write.error} onSend={() => ready && write.mutate()}>
      <Field label={`Type “${word}” to confirm`}>
        <input
          value={typed}
          autoComplete="off"
          autoCapitalize="off"
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <button type="submit" className="danger" disabled={!ready}>
        {action}
      </button>
    </Form>
  );
}
