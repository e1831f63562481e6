const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__tests__|__snapshots__|__mocks__)\//i;
const TEST_FILE =
  /[._-](test|spec)s?\.\w+$|(^|\/)tests?([._-][^/]*)?\.\w+$|[a-z]Tests?\.(java|kt|cs|swift|php)$|\.snap$/;

export function isTestPath(path: string): boolean {
  return (TEST_FOLDER.test(path) || TEST_FILE.test(path)) && !path.endsWith(".md");
}
