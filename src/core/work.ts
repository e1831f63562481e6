/** A snapshot of a workspace: one commit on `base`, kept by a ref. */
export interface Work {
  base: string;
  commit: string;
  tree: string;
  ref: string;
  /** The message that it would land with. */
  message: string;
}

/** The product of a task that reports: a file, and its SHA-256. */
export interface Report {
  file: string;
  digest: string;
}

export const LARGEST_PRODUCT_BYTES = 1024 * 1024;
