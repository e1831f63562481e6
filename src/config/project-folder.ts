/** The files of one folder of a project. */
export interface ProjectFolder {
  has(name: string): boolean;
  read(name: string): string | undefined;
  /** Whether a `package.json` further down has a test script. Only checks depend on it. */
  hasTestedPackage?: boolean;
}

/** What one toolchain needs in a folder. */
export interface Detection {
  setup?: string;
  check?: string;
}
