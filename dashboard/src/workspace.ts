import { createContext, useContext } from "react";
import type { SourceKind } from "../generated/graphql";
import type { Calendar } from "./calendar";
import { usePlace } from "./place";

const ROLES = ["READ", "WRITE", "REVIEW", "ADMIN"] as const;
export type Role = (typeof ROLES)[number];

export type OpenWorkspace = {
  name: string;
  timezone: string;
  demo: boolean;
  firstWrite?: string | null;
  lastWrite?: string | null;
  calendar: Calendar;
  user: string;
  role: Role;
  /** Those that the key may open. Null for all. */
  workspaces?: string[] | null;
  /** The highest kind of source that the key may speak as. */
  highestKind: SourceKind;
  /** Null while the service has no keys. */
  keyId?: string | null;
};

export const WorkspaceContext = createContext<OpenWorkspace | null>(null);

export function useWorkspace(): OpenWorkspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error("No workspace is open.");
  return workspace;
}

export function useCalendar(): Calendar {
  return useWorkspace().calendar;
}

export function usePinned(): boolean {
  const { asOf, validAt } = usePlace();
  return Boolean(asOf || validAt);
}

/** The day whose beliefs the page shows. */
export function useBelievedOn(): string {
  const { asOf } = usePlace();
  const calendar = useCalendar();
  return asOf ?? calendar.today();
}

/** Whether to offer an edit: never on a pinned page, nor to a key that would be refused. */
export function useMay(needed: Role): boolean {
  const { role } = useWorkspace();
  return !usePinned() && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
