import { join } from "node:path";
import { GITHUB_TOKEN, MockGitHub } from "../../support/mock-github/index.ts";
import { test as base, type Project, planOf } from "../../support/project.ts";

/** A project whose `origin` is a bare repository beside it, with a mock of GitHub in front of that. */
export const test = base.extend<{ github: MockGitHub }>({
  async github({ project }, use) {
    const github = await new MockGitHub().start();
    github.pulls.remote = join(project.top, "remote.git");
    project.init({ "plan.md": planOf(1) });
    project.sh(`git clone --quiet --bare --template= . ../remote.git; git remote add origin ../remote.git`);
    project.env.GITHUB_TOKEN = GITHUB_TOKEN;
    configure(project, github);
    await use(github);
    github.stop();
  },
});

export function configure(project: Project, github: MockGitHub, pullRequests = {}, others = {}) {
  const pace = { pollEvery: "20ms", settle: "1ms" };
  const config = { github: github.config, pullRequests: { ...pace, ...pullRequests }, ...others };
  project.write({ ".pawl/config.yaml": JSON.stringify(config) });
}

/** Someone else's commit on a branch of the remote. */
export function pushFromElsewhere(project: Project, branch: string, file: string) {
  project.sh(`rm -rf ../other; git clone --quiet --template= --branch ${branch} ../remote.git ../other; cd ../other
    echo other > ${file}; git add .; git -c user.name=O -c user.email=o@example.invalid commit --quiet -m Other; git push --quiet`);
}

/** CI that fails until a revision has run, whose task has an agent write this file. */
export const untilMended = (has: (path: string) => boolean) => ({
  build: has("mend-ci-1.txt") || !(has("1.txt") || has("q1.txt")) ? "success" : "failure",
});
