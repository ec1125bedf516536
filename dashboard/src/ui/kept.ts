// What was typed or dropped outlives its page. Text outlives a reload too, for as long as the tab.
import { useState } from "react";
import { useWorkspace } from "../workspace";

const held = new Map<string, unknown>();

// A file cannot outlive a reload, so the browser asks first.
addEventListener("beforeunload", (event) => {
  if ([...held.values()].flat().some((each) => each instanceof File)) event.preventDefault();
});

function recall<T>(key: string): T | undefined {
  return held.has(key) ? (held.get(key) as T) : JSON.parse(sessionStorage.getItem(key) ?? "null");
}

function store(key: string, value: unknown): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // It is too large. An older value must not come back in its place.
    sessionStorage.removeItem(key);
  }
}

/** Like `useState`. A value that JSON cannot hold, such as a file, is not `storable`. */
export function useKept<T>(name: string, initial: T, storable = true): [T, (value: T) => void] {
  const { name: workspace, user } = useWorkspace();
  const key = `erstwhile.kept ${workspace} ${user} ${name}`;
  const [value, setValue] = useState<T>(() => recall<T>(key) ?? initial);
  function keep(next: T) {
    held.set(key, next);
    if (storable) store(key, next);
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
