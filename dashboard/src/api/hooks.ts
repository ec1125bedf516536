import {
  keepPreviousData,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useState } from "react";
import { usePlace } from "../place";
import { useWorkspace } from "../workspace";
import { type Operation, send } from "./client";
import "./fragments";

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

/** For a verdict, which is never taken from the cache, and is withdrawn if it cannot be renewed. */
export function useCheck<Result, Variables>(
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  enabled: boolean,
) {
  const { name } = useWorkspace();
  const [attempt, setAttempt] = useState(0);
  const all = { ...useClocks(), ...variables };
  const { data, error } = useQuery({
    queryKey: [name, operation, all, attempt],
    queryFn: ({ signal }) => send(operation, all, name, signal),
    enabled,
    staleTime: 0,
    gcTime: 0,
  });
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
