import { build } from "esbuild";

/** The dashboard: one script, one style sheet and no other request. */
export function buildWeb() {
  return build({
    entryPoints: ["web/index.html", "web/icon.svg", "web/main.tsx", "web/style.css"],
    outdir: "dist/web",
    bundle: true,
    format: "esm",
    loader: { ".html": "copy", ".svg": "copy" },
    minify: !process.env.PAWL_DEBUG,
    metafile: true,
    logLevel: "warning",
  });
}
