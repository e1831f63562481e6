import { reconcile } from "../../../src/engine/decide/reconcile.ts";
import { SUITE } from "../world/checks.ts";
import { ownChecks, runChecks, SETUP_FAILURE } from "./run-checks.ts";

const DIVERGED = { kind: "branch-diverged", message: "It needs a rebase." };

export function* sync(context, _command, signal) {
  const { world, state } = context;
  const withdrawals = state.run.withdrawn?.length;
  const { head, sighting } = survey(world, state.run);
  const unlanded = [...state.tasks.values()].filter(({ digest }) => sighting.unlanded.has(digest));
  const own = ownChecks(state, sighting.hasDiverged ? [] : unlanded.map(({ id }) => id));
  const red = yield* runChecks(context, head.tip, [...own, SUITE], signal);
  if (world.goesWrong(0.2))
    return [{ type: "run.blocked", failure: world.dice.pick([SETUP_FAILURE, DIVERGED]) }];
  const placements = reconcile(state, sighting);
  return [{ type: "branch.synced", head: { ...head, red }, placements, droppedChecks: [], withdrawals }];
}

function survey(world, run) {
  const { git } = world;
  const target = world.lookAtTarget();
  const tip = run.head?.tip ?? git.refs.get(run.branch);
  const ownCommits = (history) => history.filter((commit) => git.read(commit).digest !== undefined);
  const onTarget = new Map(
    ownCommits(git.history(target)).map((commit) => [git.read(commit).digest, commit]),
  );

  const known = [...git.history(target), ...git.history(run.head?.landed)];
  const commits = ownCommits(git.history(tip).filter((commit) => !known.includes(commit)));
  const [first] = commits;
  const isWithdrawn = (commit) => run.withdrawn?.includes(git.read(commit).digest);
  const hasDiverged =
    commits.some(isWithdrawn) ||
    (first !== undefined && !(git.isAncestor(target, tip) && git.isAncestor(git.read(first).parent, target)));
  const ref = `branches/${tip}`;
  if (hasDiverged) git.refs.set(ref, tip);

  const unlanded = new Map();
  for (const [order, commit] of commits.entries()) {
    const { parent, tree, digest } = git.read(commit);
    if (isWithdrawn(commit) || (hasDiverged && onTarget.has(digest))) continue;
    const work = { base: parent, commit, tree, ref, message: digest, order };
    unlanded.set(digest, [...(unlanded.get(digest) ?? []), work]);
  }
  const head = { tip: first === undefined || hasDiverged ? target : tip, landed: target, target };
  return { head, sighting: { onTarget, unlanded, hasDiverged } };
}
