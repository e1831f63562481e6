import * as z from "zod";

const names = z.record(z.string(), z.string());

const manifestSchema = z.looseObject({
  scripts: names.optional(),
  packageManager: z.string().optional(),
  dependencies: names.optional(),
  devDependencies: names.optional(),
  optionalDependencies: names.optional(),
  workspaces: z.unknown().optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

/** Undefined for a `package.json` that is missing or broken; the package manager says why. */
export function parseManifest(text: string | undefined): Manifest | undefined {
  try {
    return manifestSchema.parse(JSON.parse(text?.trim() ?? ""));
  } catch {
    return undefined;
  }
}

/** `npm init` writes a test script that only fails. */
export function isPlaceholderScript(script: string): boolean {
  return script.includes("no test specified");
}

export function hasTestScript(manifest: Manifest | undefined): boolean {
  const script = manifest?.scripts?.test;
  return script !== undefined && !isPlaceholderScript(script);
}
