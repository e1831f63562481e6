import type { Config } from "../../config/config-schema.ts";
import { ACTION_CLASSES, type ActionClass } from "../../core/action-classes.ts";
import type { RunSettings } from "../../engine/run-context.ts";

const COMMANDS: Record<ActionClass, string[]> = {
  publish: [
    ...["git push *", "git send-email *", "docker push *", "mail *", "sendmail *"],
    ...[
      "npm publish *",
      "pnpm publish *",
      "yarn publish *",
      "cargo publish *",
      "twine upload *",
      "gem push *",
    ],
    ...["gh pr create *", "gh pr comment *", "gh pr merge *", "gh issue create *", "gh issue comment *"],
    ...["gh release create *", "gh gist create *", "curl *hooks.slack.com*", "curl *api.telegram.org*"],
  ],
  // What is deleted inside the workspace can be had back from git.
  delete: [
    ...[
      "rm -r* /*",
      "rm -fr /*",
      "rm -r* ~*",
      "rm -r* $HOME*",
      "rm -r* ..*",
      "shred *",
      "mkfs*",
      "dd *of=/dev/*",
    ],
    ...["git branch -D *", "git reflog expire *", "gh repo delete *", "npm unpublish *"],
    ...["dropdb *", "psql *DROP *", "mysql *DROP *", "redis-cli *FLUSH*"],
    ...[
      "docker volume rm *",
      "docker system prune *",
      "kubectl delete *",
      "terraform destroy *",
      "aws s3 rm *",
    ],
  ],
  deploy: [
    ...["kubectl apply *", "kubectl rollout *", "kubectl scale *", "helm install *", "helm upgrade *"],
    ...["terraform apply *", "pulumi up *", "ansible-playbook *", "cdk deploy *", "serverless deploy *"],
    ...["vercel deploy *", "vercel --prod *", "netlify deploy *", "fly deploy *", "wrangler deploy *"],
    ...["gcloud * deploy*", "npm run deploy *", "make deploy *", "systemctl restart *"],
  ],
  credentials: [
    ...["ssh-keygen *", "ssh-add *", "passwd *", "gpg --export-secret-keys *", "git credential *"],
    ...["gh auth *", "gh secret *", "npm login *", "npm token *", "docker login *", "gcloud auth *"],
    ...["aws configure *", "aws iam *", "aws secretsmanager *", "vault *", "security find-*"],
    ...["cat *.ssh/id_*", "cat *.aws/credentials*", "cat *.netrc*"],
  ],
  spend: [
    ...["curl *api.openai.com*", "curl *api.anthropic.com*", "curl *generativelanguage.googleapis.com*"],
    ...["claude -p *", "codex exec *", "gemini -p *", "openai api *"],
    ...["aws ec2 run-instances *", "gcloud compute instances create *", "az vm create *"],
  ],
  memory: ["rm", "mv"].flatMap((program) =>
    ["MEMORY.md", "CLAUDE.md", "AGENTS.md", ".claude/", ".codex/", ".gemini/"].map(
      (name) => `${program} *${name}*`,
    ),
  ),
  instrument: [
    ...["frida*", "objection *", "adb *", "tcpdump *", "tshark *", "mitmproxy *", "mitmdump *"],
    ...[
      "strace *",
      "ltrace *",
      "gdb *",
      "lldb *",
      "gpg --decrypt *",
      "su *",
      "kill *",
      "pkill *",
      "killall *",
    ],
  ],
};

const CHECK_ERRORS = [
  "INSTALL_FAILED_USER_RESTRICTED",
  "device unauthorized",
  "device still authorizing",
  "insufficient permissions",
  "permission denied",
  "operation not permitted",
  "a password is required",
  "user interaction is not allowed",
];

/** What needs a person's confirmation: the usual patterns and the user's own, less their exceptions. */
export function chooseConfirmations(
  { confirm = {} }: Config,
  isOnByDefault = false,
): RunSettings["confirms"] {
  if (!(confirm.enabled ?? isOnByDefault)) return undefined;
  const merge = (usual: string[], own: string[] = []): string[] =>
    [...usual, ...own].filter((pattern) => !confirm.except?.includes(pattern));
  return {
    commands: Object.fromEntries(
      ACTION_CLASSES.map((name) => [name, merge(COMMANDS[name], confirm.commands?.[name])]),
    ),
    checkErrors: merge(CHECK_ERRORS, confirm.checkErrors),
  };
}
