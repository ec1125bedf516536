import {
  type ComponentProps,
  createContext,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useContext,
  useState,
} from "react";
import { isDay } from "../calendar";
import { explain, type Labels } from "./refusals";
import { Notice } from "./states";

export type Values = Record<string, string | undefined>;

/** A form's named fields, trimmed. Those that are blank are undefined. */
export function valuesOf(form: HTMLFormElement): Values {
  const pairs = [...new FormData(form)];
  return Object.fromEntries(pairs.map(([name, value]) => [name, `${value}`.trim() || undefined]));
}

type FormProps = {
  onSend: (values: Values) => void;
  /** Shown beside the field that `labels` gives for its argument, or else at the form's end. */
  error?: Error | null;
  labels?: Labels;
} & ComponentProps<"form">;

const Problem = createContext<{ label?: string; words?: string }>({});

export function Form({ onSend, error, labels = {}, children, ...rest }: FormProps) {
  const problem = error ? explain(error, labels) : undefined;
  const placed = Object.values(labels).includes(problem?.label ?? "");
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(valuesOf(event.currentTarget));
      }}
    >
      <Problem value={problem ?? {}}>{children}</Problem>
      {problem && !placed && <Notice tone="bad">{problem.words}</Notice>}
    </form>
  );
}

/** A field may be folded away or scrolled out of sight when its error comes. */
function reveal(message: HTMLElement | null) {
  message?.closest("details")?.setAttribute("open", "");
  message?.scrollIntoView({ block: "nearest" });
}

type FieldProps = {
  label: string;
  /** What the form's `labels` call it, where its label is not its own. */
  knownAs?: string;
  children: ReactNode;
};

export function Field({ label, knownAs = label, children }: FieldProps) {
  const problem = useContext(Problem);
  return (
    <div className="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {problem.label === knownAs && (
        <p ref={reveal} role="alert">
          {problem.words}
        </p>
      )}
    </div>
  );
}

type SelectProps = { options: [value: string, text: string][] } & ComponentProps<"select">;

export function Select({ options, ...rest }: SelectProps) {
  return (
    <select {...rest}>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

const DOUBLE_CLICK_MS = 600;
let lastClick = { spot: "", at: 0 };

/** Firefox does not always count a second click as one. A key's click has a count of 0. */
function isSecondClick({ detail, clientX, clientY, timeStamp }: MouseEvent): boolean {
  const { spot, at } = lastClick;
  lastClick = { spot: `${clientX} ${clientY}`, at: timeStamp };
  const again = spot === lastClick.spot && timeStamp - at < DOUBLE_CLICK_MS;
  return detail > 1 || (detail === 1 && again);
}

/** A double click's second half may land on whatever has moved into the button's place. */
export function once(action: () => void) {
  return (event: MouseEvent) => !isSecondClick(event) && action();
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
  max?: string;
  title?: string;
};

/** A half-typed year is a date too (0002, 0020, 0202), so only a likely day is passed on. */
export function DayInput({ label, value, onDay, title, max = "2999-12-31" }: DayProps) {
  const [draft, setDraft] = useDraft(value);
  return (
    <label className="inline-field" title={title}>
      <span>{label}</span>
      <input
        type="date"
        value={draft}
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
