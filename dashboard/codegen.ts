import type { CodegenConfig } from "@graphql-codegen/cli";

// Checks every operation against the schema and writes its types. The bundle imports only types
// from the result, so an install needs none of this.
const config: CodegenConfig = {
  schema: "../schema.graphql",
  documents: ["src/**/*.{ts,tsx}"],
  generates: {
    "generated/": {
      preset: "client",
      presetConfig: { fragmentMasking: false },
      config: {
        documentMode: "string",
        scalars: { Moment: "string" },
        enumsAsTypes: true,
        skipTypename: true,
        useTypeImports: true,
      },
    },
  },
};

export default config;
