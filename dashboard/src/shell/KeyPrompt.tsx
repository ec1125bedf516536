import { storedKey, storeKey } from "../api/key";
import { Field, Form } from "../ui/forms";
import { Notice } from "../ui/states";
import { Gate } from "./Gate";

export function KeyPrompt({ onKey }: { onKey: () => void }) {
  return (
    <Gate title="Enter your key">
      <p className="soft">
        This Erstwhile needs a key. An admin can make one under Settings, or with{" "}
        <code>erstwhile keys create</code>.
      </p>
      {storedKey() && <Notice tone="bad">That key was refused. It may have been revoked.</Notice>}
      <Form
        className="stack"
        onSend={({ key = "", remember }) => {
          storeKey(key, Boolean(remember));
          onKey();
        }}
      >
        <Field label="Key">
          <input name="key" type="password" required pattern="\s*[!-~]+\s*" autoComplete="off" />
        </Field>
        <label className="check">
          <input name="remember" type="checkbox" /> Remember it in this browser
        </label>
        <button type="submit" className="primary">
          Continue
        </button>
      </Form>
    </Gate>
  );
}
