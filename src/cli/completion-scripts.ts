import type { Command } from "commander";
import { type ListedCommand, listCommands } from "./list-commands.ts";

// The scripts hold every word, so that pressing Tab starts no process. Where none fits, the shell offers files.
export const SCRIPTS = { bash, zsh, fish };

const GLOBAL_FLAGS = "--root --json --help";

function bash(program: Command): string {
  return `_pawl() {
  local typed=\${COMP_WORDS[COMP_CWORD]}
  set -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
${chooseNames(program)}
  COMPREPLY=($(compgen -W "$names" -- "$typed"))
}
complete -o default -F _pawl pawl`;
}

function zsh(program: Command): string {
  return `_pawl() {
  local typed=$PREFIX
  set -- \${words[2,CURRENT-1]}
${chooseNames(program)}
  compadd -- \${=names} || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _pawl pawl`;
}

/** Shell code that sets `names`, from the word being `typed` and the earlier ones as its arguments. */
function chooseNames(program: Command): string {
  const cases = listCommands(program).map((listed) => {
    const { names, flags } = wordsOf(listed);
    return `      "${listed.path}") known=$next names="${names}" flags="${flags}" ;;`;
  });
  return `  local word next known names flags
  for word in pawl "$@"; do
    next="\${known:+$known }$word"
    case $next in
${cases.join("\n")}
    esac
  done
  case $typed in -*) names="$flags ${GLOBAL_FLAGS}" ;; esac`;
}

function fish(program: Command): string {
  const commands = listCommands(program);
  const rules = commands.flatMap((listed) => {
    const rule = `complete -c pawl -n '__pawl_is_at "${listed.path}"'`;
    const flags = listed.options.map(({ long }) => `${rule} -l ${long?.slice(2)}`);
    return listed.subcommands.length > 0 ? [`${rule} -f -a '${wordsOf(listed).names}'`, ...flags] : flags;
  });
  return `function __pawl_is_at
  set -l known pawl
  for word in (commandline -opc)
    contains -- "$known $word" ${commands.map(({ path }) => `"${path}"`).join(" ")}; and set known "$known $word"
  end
  test $known = $argv[1]
end
complete -c pawl ${GLOBAL_FLAGS.replaceAll("--", "-l ")}
${rules.join("\n")}`;
}

function wordsOf({ subcommands, options }: ListedCommand): { names: string; flags: string } {
  return {
    names: subcommands.map((each) => each.name()).join(" "),
    flags: options.map(({ long }) => long).join(" "),
  };
}
