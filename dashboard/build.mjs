// Bundles the dashboard and GraphiQL: `node build.mjs [--watch] [--out FOLDER]`.
import { cp } from "node:fs/promises";
import { parseArgs } from "node:util";
import { context } from "esbuild";

const { values } = parseArgs({
  options: { watch: { type: "boolean" }, out: { type: "string", default: "../api/static" } },
});

const bundler = await context({
  entryPoints: { dashboard: "src/main.tsx", graphiql: "src/graphiql/main.tsx" },
  outdir: `${values.out}/assets`,
  bundle: true,
  format: "esm",
  minify: !values.watch,
  jsx: "automatic",
  target: ["chrome123", "firefox126", "safari18"],
  loader: { ".woff2": "file" },
  legalComments: "linked",
  logLevel: values.watch ? "info" : "warning",
});

await cp("public", values.out, { recursive: true });
if (values.watch) {
  await bundler.watch();
} else {
  await bundler.rebuild();
  await bundler.dispose();
}
