const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__tests__|__snapshots__|__mocks__)\//i;
const TEST_FILE =
  /[._-](test|spec)s?\.\w+$|(^|\/)tests?([._-][^/]*)?\.\w+$|[a-z]Tests?\.(java|kt|cs|swift|php)$|\.snap$/;

const TEST_CASE = /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$/;

/** A file of cases, which no other test loads, as it may a helper or a fixture. */
export function isTestCase(path: string): boolean {
  return TEST_CASE.test(path) && !/[*?$]/.test(path);
}

export function isTestPath(path: string): boolean {
  return (TEST_FOLDER.test(path) || TEST_FILE.test(path)) && !path.endsWith(".md");
}
