import {
  keepPreviousData,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { LastWriteQuery } from "../../generated/graphql";
import { usePlace } from "../place";
import { useWorkspace } from "../workspace";
import { type Operation, send } from "./client";
import "./fragments";
import { graphql } from "./graphql";

const FEW_PAGES = 3;
const WATCHED_EVERY = 3_000;

type Options = {
  enabled?: boolean;
  /** Shows the last answer while the next one loads. */
  steady?: boolean;
  refetchInterval?: number;
};
export type Page<Item> = {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
};

/** The as-of control's dates, which every read is given unless it names its own. */
export function useClocks(): { asOf?: string; validAt?: string } {
  const { asOf, validAt } = usePlace();
  return { asOf, validAt };
}

export function useRead<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  { steady, ...options }: Options = {},
) {
  const { name } = useWorkspace();
  const all = { ...useClocks(), ...variables };
  return useQuery({
    queryKey: [name, operation, all],
    queryFn: ({ signal }) => send(operation, all, name, signal),
    placeholderData: steady ? keepPreviousData : undefined,
    ...options,
  });
}

/** For the state of work that goes on by itself. */
export function useWatch<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
) {
  return useRead(operation, variables, { refetchInterval: WATCHED_EVERY });
}

const LastWrite = graphql(`
  query LastWrite { workspace { lastWrite } }
`);

const timeOf = (read?: LastWriteQuery) => Date.parse(read?.workspace.lastWrite ?? "") || 0;

/** When it was last seen that `answer` may be out of date: there was a write, or no reply. Else 0. */
export function useDoubtedAt(answer?: LastWriteQuery): number {
  const now = useRead(LastWrite, {}, { enabled: Boolean(answer), refetchInterval: WATCHED_EVERY });
  if (!answer) return 0;
  if (now.error) return now.errorUpdatedAt;
  return timeOf(now.data) > timeOf(answer) ? now.dataUpdatedAt : 0;
}

/** For a verdict: never from the cache, renewed after any write, and withdrawn if it cannot be. */
export function useCheck<Result extends LastWriteQuery, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  enabled: boolean,
) {
  const { name } = useWorkspace();
  const [attempt, setAttempt] = useState(0);
  const all = { ...useClocks(), ...variables };
  const { data, error, refetch } = useQuery({
    queryKey: [name, operation, all, attempt],
    queryFn: ({ signal }) => send(operation, all, name, signal),
    enabled,
    staleTime: 0,
    gcTime: 0,
  });
  const doubtedAt = useDoubtedAt(data);
  useEffect(() => {
    if (doubtedAt) refetch({ cancelRefetch: false });
  }, [doubtedAt, refetch]);
  return { data: error ? undefined : data, error, refetch: () => setAttempt(attempt + 1) };
}

export function usePages<Result, Variables, Item>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  pageOf: (result: Result) => Page<Item> | null | undefined,
) {
  const { name } = useWorkspace();
  const all = { ...useClocks(), ...variables };
  const query = useInfiniteQuery({
    queryKey: [name, operation, all, "pages"],
    queryFn: ({ pageParam, signal }) => send(operation, { ...all, after: pageParam }, name, signal),
    initialPageParam: null as string | null,
    // Pages are read again one after another, which for a long list would take minutes.
    refetchOnWindowFocus: ({ state }) => (state.data?.pages.length ?? 0) <= FEW_PAGES,
    getNextPageParam: (last) => {
      const info = pageOf(last)?.pageInfo;
      return info?.hasNextPage ? info.endCursor : null;
    },
  });
  const items = query.data?.pages.flatMap((page) => pageOf(page)?.nodes ?? []) ?? [];
  return { query, items };
}

/** A write is over once everything on the page has been read again. */
export function useRefresh(): () => Promise<void> {
  const client = useQueryClient();
  return async () => {
    // A first read that is still under way would be kept, although it began before the write.
    await client.cancelQueries();
    await client.invalidateQueries();
  };
}

export function useWrite<Result, Variables>(operation: Operation<Result, Variables>) {
  const { name } = useWorkspace();
  const refresh = useRefresh();
  return useMutation({
    mutationFn: (variables: Variables) => send(operation, variables, name),
    onSettled: refresh,
  });
}
