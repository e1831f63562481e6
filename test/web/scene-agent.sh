# A scripted agent that prints Claude Code's stream. With $PACE set, it takes that long over each step.
say() { printf '{"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]}}\n' "$1"; }
use() {
  printf '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"%s","input":{"%s":"%s"}}]}}\n' "$@"
  [ -z "$PACE" ] || sleep "$PACE"
}

file=$(grep -o -m 1 'src/[a-z-]*\.js' "$PAWL_PROMPT_FILE" | head -n 1)
name=$(basename "$file" .js)
mkdir -p src
say "I will read how the cart is stored first, then write $file."
use Read file_path src/cart.js
use Grep pattern "totalOf"

cat > "$file" <<END
import { totalOf } from "./cart.js";

/** Amounts are in cents, so that no sum is ever rounded. */
export function apply(cart, rules) {
  const due = rules.reduce((sum, rule) => rule(cart, sum), totalOf(cart));
  return { ...cart, due: Math.max(0, due) };
}
END
use Write file_path "$file"

case "$name $PAWL_ACTION" in
  "tax start" | "legacy-import "*) echo "// TODO: round half to even" >> "$file" ;;
  "rounding "*) sed -i 's/sum + line.price/sum + line.price * line.quantity/' src/cart.js && use Edit file_path src/cart.js ;;
  "refunds start") echo '{"question":"Should a refund go back to the card, or become store credit?"}' > "$PAWL_REPORT_FILE" ;;
  "receipts "* | "wallets "*)
    say "The totals add up. Next I will run the tests, with an empty cart and a mixed currency."
    use Bash command "npm test -- $name"
    sleep 600
    ;;
esac
[ "$PAWL_ACTION" = start ] && use Bash command "npm test -- $name"
printf '{"type":"result","subtype":"success","result":"Done: %s is written.","total_cost_usd":0.%s,"usage":{"input_tokens":48200,"output_tokens":2900}}\n' \
  "$file" "$((${#name} * 4 + 11))"
