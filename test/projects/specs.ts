import { stringify } from "yaml";

/** An item that the usual scripted agent does by writing `<id>.txt`. */
export function item(id: string, more = {}) {
  return { id, title: `Write ${id}`, checks: [`test -f ${id}.txt`], ...more };
}

export function requirement(id: string, items: string[], check: string, more = {}) {
  return { id, text: `Requirement ${id} holds`, items, check, ...more };
}

/** The YAML of a sound spec of one item, with these parts replaced. */
export function specOf(parts = {}) {
  return stringify({
    outcome: "A shop that sells things",
    scope: { in: ["cart", "checkout"], out: ["refunds"] },
    requirements: [requirement("R1", ["A"], "test -f A.txt")],
    backlog: [item("A")],
    ...parts,
  });
}
