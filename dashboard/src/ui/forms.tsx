import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import { isDay } from "../calendar";

export type Values = Record<string, string | undefined>;

/** A form's named fields, trimmed. Those that are blank are undefined. */
export function valuesOf(form: HTMLFormElement): Values {
  const pairs = [...new FormData(form)];
  return Object.fromEntries(pairs.map(([name, value]) => [name, `${value}`.trim() || undefined]));
}

type FormProps = { onSend: (values: Values) => void } & ComponentProps<"form">;

export function Form({ onSend, ...rest }: FormProps) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(valuesOf(event.currentTarget));
      }}
    />
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function submitOnControlEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.currentTarget.form?.requestSubmit();
  }
}

/** State for a field that follows `value`, from the URL, but may differ while it is edited. */
export function useDraft<T>(value: T): [T, (draft: T) => void] {
  const [draft, setDraft] = useState(value);
  const [followed, setFollowed] = useState(value);
  if (followed !== value) {
    setFollowed(value);
    setDraft(value);
  }
  return [draft, setDraft];
}

type DayProps = {
  label: string;
  value: string;
  onDay: (day: string) => void;
  min?: string;
  max?: string;
  title?: string;
};

/** A half-typed year is a date too (0002, 0020, 0202), so only a likely day is passed on. */
export function DayInput({ label, value, onDay, title, min, max = "2999-12-31" }: DayProps) {
  const [draft, setDraft] = useDraft(value);
  return (
    <label className="inline-field" title={title}>
      <span>{label}</span>
      <input
        type="date"
        value={draft}
        min={min}
        max={max}
        onBlur={() => setDraft(value)}
        onChange={({ target }) => {
          setDraft(target.value);
          if (isDay(target.value) && target.validity.valid) onDay(target.value);
        }}
      />
    </label>
  );
}

type ChoiceProps<T extends string> = {
  label: string;
  value: T;
  options: [value: T, text: string][];
  onPick: (value: T) => void;
};

export function Choice<T extends string>({ label, value, options, onPick }: ChoiceProps<T>) {
  return (
    <fieldset className="choice" aria-label={label}>
      {options.map(([each, text]) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => onPick(each)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
