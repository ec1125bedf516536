// Dropped files wait in the browser's database until they are added or removed.
import { clear, delMany, entries, setMany } from "idb-keyval";
import { useSyncExternalStore } from "react";
import { useKeptKey } from "../../ui/kept";

let waiting: [key: string, file: File][] = [];
let loaded = false;
const unsaved = new Set<string>();
const watchers = new Set<() => void>();

// The database may be full, forbidden or still writing. Then the browser asks first.
addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

function show(next: typeof waiting) {
  waiting = [...new Map(next)];
  for (const tell of watchers) tell();
}

/** Without the database, files still last as long as the page. */
async function attempt(work: () => Promise<unknown>) {
  try {
    await work();
  } catch (error) {
    console.warn("Dropped files are not kept in this browser.", error);
  }
}

function watch(tell: () => void) {
  if (!loaded) attempt(async () => show([...(await entries<string, File>()), ...waiting]));
  loaded = true;
  watchers.add(tell);
  return () => watchers.delete(tell);
}

export function forgetDropped(): Promise<void> {
  unsaved.clear();
  return attempt(clear);
}

export function useDropped() {
  const mine = useKeptKey("file ");
  const keyOf = ({ name, size, lastModified }: File) => `${mine}${name} ${size} ${lastModified}`;
  const all = useSyncExternalStore(watch, () => waiting);
  return {
    files: all.filter(([key, file]) => key === keyOf(file)).map(([, file]) => file),
    keep(files: File[]) {
      const added: typeof waiting = files.map((file) => [keyOf(file), file]);
      show([...waiting, ...added]);
      for (const [key] of added) unsaved.add(key);
      attempt(async () => {
        await setMany(added);
        for (const [key] of added) unsaved.delete(key);
      });
    },
    remove(files: File[]) {
      const keys = files.map(keyOf);
      show(waiting.filter(([key]) => !keys.includes(key)));
      for (const key of keys) unsaved.delete(key);
      attempt(() => delMany(keys));
    },
  };
}
