// What was typed outlives its page and a reload, for as long as the tab.
import { type Dispatch, type SetStateAction, useState } from "react";
import { useWorkspace } from "../workspace";

const held = new Map<string, unknown>();

function recall<T>(key: string): T | undefined {
  if (!held.has(key)) held.set(key, JSON.parse(sessionStorage.getItem(key) ?? "null"));
  return held.get(key) as T | undefined;
}

function store(key: string, value: unknown): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It is too large. An older value must not come back in its place.
    sessionStorage.removeItem(key);
  }
}

/** Nothing that is kept passes to another workspace or user. */
export function useKeptKey(name: string): string {
  const { name: workspace, user } = useWorkspace();
  return `erstwhile.kept ${workspace} ${user} ${name}`;
}

/** Like `useState`, for a value that JSON can hold. */
export function useKept<T>(name: string, initial: T): [T, Dispatch<SetStateAction<T>>] {
  const key = useKeptKey(name);
  const [value, setValue] = useState<T>(() => recall<T>(key) ?? initial);
  function keep(change: SetStateAction<T>) {
    const next = change instanceof Function ? change(recall<T>(key) ?? initial) : change;
    held.set(key, next);
    store(key, next);
    setValue(next);
  }
  return [value, keep];
}

/** A field that shows `sent`, from the address, unless something else has been typed over it. */
export function useTyped(name: string, sent: string) {
  const [typed, setTyped] = useKept<{ over?: string; text?: string }>(name, {});
  // The sidebar's link to a page has nothing in its address, and must bring the draft back too.
  const text = typed.over === sent || !sent ? (typed.text ?? "") : sent;
  return {
    text,
    edited: text.trim() !== sent.trim(),
    type: (next: string) => setTyped({ over: sent, text: next }),
    /** Call it when the text goes into the address. */
    settle: () => setTyped({}),
  };
}
