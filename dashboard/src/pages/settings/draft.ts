// The policy as its form holds it, every field a text, and as the API takes it.
import type {
  Cardinality,
  PolicyQuery,
  PredicateInput,
  RankInput,
  ReviewMode,
  SourceKind,
} from "../../../generated/graphql";

export type Row = Record<string, string>;
export type Draft = { ranks: Row[]; predicates: Row[]; review: ReviewMode; trustModel: boolean };

export function draftOf({ ranks, predicates, review, trustModel }: PolicyQuery["policy"]): Draft {
  return {
    review,
    trustModel,
    ranks: ranks.map((rank) =>
      Object.fromEntries(Object.entries(rank).map(([name, value]) => [name, `${value ?? ""}`])),
    ),
    predicates: predicates
      .filter(({ own }) => own)
      .map(({ name, cardinality, literal, phrases }) => ({
        name: name ?? "",
        cardinality: cardinality ?? "MANY",
        literal: literal ? "yes" : "",
        phrases: phrases?.join(", ") ?? "",
      })),
  };
}

const given = (text?: string) => text?.trim() || null;

function rankOf({ rank, kind, system, author, predicate }: Row): RankInput {
  return {
    rank: Number(rank),
    kind: given(kind) as SourceKind | null,
    system: given(system),
    author: given(author),
    predicate: given(predicate),
  };
}

function predicateOf({ name = "", cardinality, literal, phrases = "" }: Row): PredicateInput {
  return {
    name,
    cardinality: cardinality as Cardinality,
    literal: Boolean(literal),
    phrases: phrases.split(",").flatMap((phrase) => given(phrase) ?? []),
  };
}

export function inputOf(draft: Draft) {
  return {
    ...draft,
    ranks: draft.ranks.map(rankOf),
    predicates: draft.predicates.map(predicateOf),
  };
}
