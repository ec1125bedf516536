import { ClockIcon, PinIcon, PlusIcon, XIcon } from "@primer/octicons-react";
import { useState } from "react";
import { showDay } from "../calendar";
import { go, usePlace } from "../place";
import { DayInput } from "../ui/forms";
import { useBelievedOn, usePinned, useWorkspace } from "../workspace";

/** The one control that governs every page. */
export function AsOf() {
  const { asOf, validAt } = usePlace();
  const { calendar, timezone, firstWrite } = useWorkspace();
  const [wantsBoth, setWantsBoth] = useState(false);
  const pinned = usePinned();
  const today = calendar.today();
  const believedOn = useBelievedOn();
  const firstDay = firstWrite && calendar.dayOf(firstWrite);
  const early = firstDay && believedOn < firstDay;

  function leave(clocks: { asOf?: undefined; validAt: undefined }) {
    setWantsBoth(false);
    go(clocks);
  }

  return (
    <header className="as-of" data-pinned={pinned}>
      <div className="as-of-state" role="status">
        {pinned ? <PinIcon /> : <ClockIcon />}
        <strong>{pinned ? `Pinned to ${showDay(asOf ?? validAt ?? today)}` : "Now"}</strong>
        <span className="as-of-note">
          {!pinned && "Pick a day to see the memory as it stood then."}
          {pinned && (early ? `Nothing was recorded until ${showDay(firstDay)}.` : "Read-only")}
        </span>
      </div>
      <div className="as-of-dates">
        <DayInput
          label="Believed on"
          title={`What was believed at the end of this day (${timezone})`}
          value={believedOn}
          max={today}
          onDay={(day) => go({ asOf: day === today ? undefined : day })}
        />
        {validAt || wantsBoth ? (
          <span className="row tight">
            <DayInput
              label="True on"
              title="What held in the world on this day, which may be in the future"
              value={validAt ?? believedOn}
              onDay={(day) => go({ validAt: day })}
            />
            <button
              type="button"
              className="icon quiet"
              aria-label="Use one date only"
              onClick={() => leave({ validAt: undefined })}
            >
              <XIcon />
            </button>
          </span>
        ) : (
          <button
            type="button"
            className="quiet"
            title="Ask what held in the world on another day"
            onClick={() => setWantsBoth(true)}
          >
            <PlusIcon /> True on
          </button>
        )}
        {pinned && (
          <button
            type="button"
            className="as-of-leave"
            onClick={() => leave({ asOf: undefined, validAt: undefined })}
          >
            Back to now
          </button>
        )}
      </div>
    </header>
  );
}
