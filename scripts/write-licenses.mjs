import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Bundling drops the notices that the libraries' licences ask to travel with their code. */
export function writeLicenses(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  writeFileSync("dist/LICENSES.txt", [...new Set(folders)].sort().map(noticeOf).join("\n\n"));
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n");
}
