import type { Spec } from "./spec-schema.ts";

interface Flaw {
  path: (string | number)[];
  message: string;
  fix: string;
}

/** What is wrong between the parts of a spec, each of which is well formed. */
export function findFlaws(spec: Spec): Flaw[] {
  return [
    ...findRepeatedIds(spec),
    ...findBrokenLinks(spec),
    ...findStrayItems(spec),
    ...findScopeClashes(spec),
  ];
}

function findRepeatedIds(spec: Spec): Flaw[] {
  return (["requirements", "backlog", "decisions"] as const).flatMap((part) => {
    const ids = spec[part].map(({ id }) => id);
    const firsts = new Map(ids.map((id, index) => [id, index] as const).reverse());
    return ids.flatMap((id, index) => {
      if (id === "" || firsts.get(id) === index) return [];
      return { path: [part, index, "id"], message: `${id} is used twice`, fix: "Give each its own id." };
    });
  });
}

function findBrokenLinks({ requirements, backlog, decisions }: Spec): Flaw[] {
  const positions = new Map(backlog.map(({ id }, index) => [id, index]));
  const inspect = (path: Flaw["path"], ids: string[], before = backlog.length): Flaw[] =>
    ids.flatMap((id) => {
      const position = positions.get(id);
      if (position === undefined)
        return { path, message: `The backlog has no item ${id}`, fix: "Add the item, or correct the id." };
      // Needing only earlier items also rules out a cycle.
      if (position < before) return [];
      return { path, message: `${id} does not come earlier`, fix: "List an item after those that it needs." };
    });

  return [
    ...requirements.flatMap(({ items }, index) => inspect(["requirements", index, "items"], items)),
    ...backlog.flatMap(({ needs }, index) => inspect(["backlog", index, "needs"], needs, index)),
    ...decisions.flatMap(({ blocks }, index) => inspect(["decisions", index, "blocks"], blocks)),
  ];
}

function findStrayItems({ requirements, backlog }: Spec): Flaw[] {
  const mapped = new Set(requirements.flatMap(({ items }) => items));
  return backlog.flatMap(({ id }, index) => {
    if (mapped.has(id)) return [];
    const fix = "Add it to the `items` of a requirement, or remove it.";
    return { path: ["backlog", index, "id"], message: `${id} serves no requirement`, fix };
  });
}

function findScopeClashes({ scope }: Spec): Flaw[] {
  const included = new Set(scope.in);
  return scope.out.flatMap((capability, index) => {
    if (capability === "" || !included.has(capability)) return [];
    return { path: ["scope", "out", index], message: "It is in scope too", fix: "Keep it in one list." };
  });
}
