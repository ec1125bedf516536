import { graphql } from "./graphql";

graphql(`
  fragment Named on Entity { id name kind }
`);

graphql(`
  fragment Said on Source { id kind author system statedAt }
`);

graphql(`
  fragment Fact on Memory {
    id stored content type visibility validFrom validTo createdAt
    ended revised supersededAt disputed trusted independentSources
    source { ...Said }
    entities { ...Named }
  }
`);

graphql(`
  fragment Proven on Memory {
    ...Fact
    wording
    assertion { span { start end } }
    source { sha256 }
  }
`);

graphql(`
  fragment Outcome on Receipt {
    added { id } confirmed { id } ended { id } revised { id }
    contested { id } overruled { id } held { id } pending { id }
  }
`);
