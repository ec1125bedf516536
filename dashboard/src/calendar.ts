// A day is "YYYY-MM-DD" in the workspace's zone; a moment is RFC 3339, as the API gives it.
const DAY = 86_400_000;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export type Validity = { validFrom?: string | null; validTo?: string | null };

export function isDay(text: string): boolean {
  if (!/^[12]\d{3}-\d\d-\d\d$/.test(text) || Number.isNaN(Date.parse(text))) return false;
  // Date.parse takes 31 February for a day in March.
  return addDays(text, 0) === text;
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
}

/** The earlier of two days; `other` if the first is not given. */
export function earlier(day: string | undefined, other: string): string {
  return day && day < other ? day : other;
}

export function daysBetween(first: string, last: string): number {
  return Math.round((Date.parse(last) - Date.parse(first)) / DAY);
}

export function showDay(day: string): string {
  const [year, month, date] = day.split("-").map(Number);
  return `${date} ${MONTHS[(month ?? 1) - 1]} ${year}`;
}

/** For the service's own sentences, which spell days for programs. */
export function showDays(sentence: string): string {
  return sentence.replace(/\b\d{4}-\d\d-\d\d\b/g, (day) => (isDay(day) ? showDay(day) : day));
}

export class Calendar {
  readonly #days: Intl.DateTimeFormat;
  readonly #times: Intl.DateTimeFormat;

  constructor(timeZone: string) {
    this.#days = new Intl.DateTimeFormat("en-GB", { timeZone });
    this.#times = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "short" });
  }

  today(): string {
    return this.dayOf(Date.now());
  }

  dayOf(moment: string | number): string {
    if (typeof moment === "string" && isDay(moment)) return moment;
    const parts = this.#days.formatToParts(new Date(moment));
    const part = (type: string) => parts.find((each) => each.type === type)?.value ?? "";
    return `${part("year").padStart(4, "0")}-${part("month")}-${part("day")}`;
  }

  /** An end is the first moment at which something no longer holds. */
  lastDay(end: string): string {
    return this.dayOf(Date.parse(end) - 1);
  }

  date(moment?: string | number | null): string {
    return moment ? showDay(this.dayOf(moment)) : "";
  }

  time(moment: string): string {
    return this.#times.format(new Date(moment));
  }

  dateAndTime(moment?: string | null): string {
    if (!moment) return "";
    return isDay(moment) ? showDay(moment) : `${this.date(moment)}, ${this.time(moment)}`;
  }

  /** When something holds in the world, or "" if no date is known. */
  period({ validFrom, validTo }: Validity): string {
    const last = validTo && showDay(this.lastDay(validTo));
    if (validFrom && last) return `${this.date(validFrom)} to ${last}`;
    return validFrom ? `from ${this.date(validFrom)}` : last ? `through ${last}` : "";
  }
}
