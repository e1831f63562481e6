import { expect } from "vitest";
import { type Project, planOf, test, WRITE } from "../../support/project.ts";

function addLibrary(project: Project) {
  project.sh(`
    git clone -q . ../library
    git -c protocol.file.allow=always submodule -q add ../library "vendor/my lib"
    git commit -qm "Add the library"; rm -rf ../library`);
}

test("submodules come from the user's copies, and neither an edit nor a commit inside one lands", async ({
  project,
}) => {
  addLibrary(project.init({ "plan.md": planOf(1) }));
  const config = project.read(".git/config");
  const { code, tasks } = await project.run(
    `cat > "$OUT/prompt-$PAWL_ATTEMPT"; ${WRITE}; cd "vendor/my lib"
     case $PAWL_ATTEMPT in
       1) echo "My own line" >> README.md; touch new.txt ;;
       2) git -c user.name=A -c user.email=a@example.invalid commit --allow-empty -m Mine ;;
       *) git checkout "$(git -C ../.. rev-parse "HEAD:vendor/my lib")"; touch -t 203001010000 README.md ;;
     esac`,
    ...["--check", 'test -f "vendor/my lib/README.md"'],
  );

  expect([code, tasks[1].attempts]).toEqual([0, 3]);
  expect(project.lines("prompt-2").join("\n")).toMatch(
    /cannot land: vendor\/my lib, vendor\/my lib\/new.txt.*\+My own line/s,
  );
  expect(project.git("show", "--format=", "--name-only")).toBe("1.txt");
  expect(project.read(".git/config")).toBe(config);
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await project.json("gc")).kept).toEqual([]);
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("what setup builds in a submodule stays between tasks, with Pawl's home behind a link", async ({
  project,
}) => {
  addLibrary(project.init({ "plan.md": planOf([{}, { needs: "Task 1" }]) }));
  project.sh('mkdir -p ../further/down/pawl; ln -s further/down/pawl "$PAWL_HOME"');
  const { code, run } = await project.run(
    `${WRITE}; cd "vendor/my lib"; test -f built/a && mkdir ignored && echo "*" > ignored/.gitignore`,
    ...["--setup", 'cd "vendor/my lib"; mkdir built; touch built/a; echo noise >> README.md'],
    ...["--check", 'test -f "vendor/my lib/built/a"', "--jobs", "1"],
  );

  expect([code, run.tasks.map((task) => task.attempts)]).toEqual([0, [1, 1]]);
});
