import picomatch from "picomatch";

/** Tests whether a path is one of these files, folders or globs, or lies under one. */
export function matchPlaces(patterns: string[]): (path: string) => boolean {
  const places = patterns.map((pattern) => pattern.replace(/^\.?\/|\/$/g, "") || "**");
  const matches = picomatch([...places, ...places.map((place) => `${place}/**`)], { dot: true });
  return (path) => matches(path);
}
