import { CalendarIcon } from "@primer/octicons-react";
import { showDay } from "../calendar";
import { go, useMisdated, usePlace } from "../place";
import { Empty } from "../ui/states";
import { shorten } from "../words";
import { useCalendar } from "../workspace";

/** Why the address's dates cannot be shown, if they cannot. Another day's page would mislead. */
export function useBadDay(): string | undefined {
  const { asOf } = usePlace();
  const wrong = useMisdated();
  const today = useCalendar().today();
  const [label, text] = wrong.asOf ? ["Believed on", wrong.asOf] : ["True on", wrong.validAt];
  if (text) return `The address sets “${label}” to “${shorten(text, 40)}”, which is not a day.`;
  if (!asOf || asOf <= today) return undefined;
  return `“Believed on” is ${showDay(asOf)}, which is still to come. To see what is expected to hold then, use “True on”.`;
}

export function BadDay({ problem }: { problem: string }) {
  const { asOf = "" } = usePlace();
  const ahead = asOf > useCalendar().today();
  const actions = (
    <div className="row">
      {ahead && (
        <button type="button" onClick={() => go({ asOf: undefined, validAt: asOf })}>
          Show what is true on {showDay(asOf)}
        </button>
      )}
      <button type="button" onClick={() => go({ asOf: undefined, validAt: undefined })}>
        Show today
      </button>
    </div>
  );
  return (
    <Empty icon={CalendarIcon} title="That day cannot be shown" action={actions}>
      {problem}
    </Empty>
  );
}
