#!/bin/sh
# Stands in for `claude` for every contender: it sleeps as the task says, and writes one file.
case "$1" in --version) echo "2.1.0 (Claude Code)" && exit ;; esac

case "$*" in
  *JOB-*) prompt=$* ;;
  *) prompt=$(cat) ;;
esac
# ralph-tui's prompt lists every task before this heading.
task=${prompt##*Your Task}
task=${task#*JOB-}
number=${task%%-*}
seconds=${task#*-}
seconds=${seconds%%s*}

[ "$seconds" = 0 ] || sleep "$seconds"
echo "$number" > "task-$number.txt"
[ -z "$STAND_IN_COMMITS" ] || { git add "task-$number.txt" && git commit --quiet --message "Task $number"; }

echo '{"type":"system","subtype":"init","session_id":"bench"}'
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"<promise>COMPLETE</promise>"}]}}'
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done. <promise>COMPLETE</promise>","session_id":"bench","total_cost_usd":0,"usage":{"input_tokens":1,"output_tokens":1}}'
