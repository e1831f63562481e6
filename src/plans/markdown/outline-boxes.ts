import { groupBy } from "../../core/group-by.ts";
import type { Dialect } from "../plan.ts";
import { isOptionalTitle } from "../text/task-traits.ts";
import type { BoxNode } from "./box-tree.ts";
import { isBlank } from "./lines.ts";
import type { Item, Outline } from "./outline.ts";
import { tickBoxes } from "./ticks.ts";

interface Placed {
  node: BoxNode;
  id: string;
  /** Outermost first. */
  holders: Placed[];
}

export function hasSpecKitId(node: BoxNode): boolean {
  return node.label?.startsWith("T") === true;
}

/** Whether the plan's own numbers are the rule among its boxes, and so can serve as ids. */
export function isNumbered(nodes: BoxNode[]): boolean {
  const labelled = nodes.filter((node) => node.label !== undefined).length;
  return (
    labelled > 0 &&
    labelled >= nodes.filter((node) => node.label === undefined && node.outer === undefined).length
  );
}

/** spec-kit: each box with an id is a task, and the boxes under it are its steps. */
export function outlineSpecKit(nodes: BoxNode[]): Outline {
  const ownerOf = (node?: BoxNode): BoxNode | undefined =>
    node === undefined || hasSpecKitId(node) ? node : ownerOf(node.outer);
  const items = [...groupBy(nodes, ownerOf)].flatMap(([node, [, ...steps]]): Item[] => {
    if (node?.label === undefined) return [];
    const body = [...node.body, ...steps.flatMap((step) => [step.head, ...step.body])];
    return [toItem({ node: { ...node, body }, id: node.label, holders: [] })];
  });
  return { dialect: "speckit", items, parents: [] };
}

/** Kiro, OpenSpec and plain checklists: the leaves are the tasks. */
export function outlineLeaves(nodes: BoxNode[], planName: string): Outline {
  const numbered = isNumbered(nodes);
  const placed = numbered ? placeByNumber(nodes) : placeByPosition(nodes);
  const holders = new Set(placed.flatMap((entry) => entry.holders));
  const leaves = placed.filter((entry) => !holders.has(entry));
  const heirs = findHeirs(placed);
  const pairs = leaves.flatMap((leaf) => leaf.holders.map((holder) => ({ holder, id: leaf.id })));
  const parents = [...groupBy(pairs, (pair) => pair.holder)].map(([holder, below]) => ({
    leaves: below.map((pair) => pair.id),
    ticks: tickBoxes([holder.node.head]),
  }));
  return {
    dialect: numbered ? nameDialect(placed, planName) : "checklist",
    items: leaves.map((leaf) => (heirs.has(leaf) ? inheritWork(leaf) : toItem(leaf))),
    parents,
  };
}

/**
 * Kiro often gives a task no child but its optional tests. Skipping those would skip the task,
 * so the first of them takes on the task's own work.
 */
function findHeirs(placed: Placed[]): Set<Placed> {
  const families = [...groupBy(placed, (entry) => entry.holders.at(-1)?.node)];
  const hasOwnWork = (parent?: BoxNode): boolean =>
    parent !== undefined && !isExtra(parent) && !onlyHeadsTests(parent);
  const orphaned = families.filter(
    ([parent, children]) => hasOwnWork(parent) && children.every(({ node }) => isExtra(node)),
  );
  return new Set(orphaned.flatMap(([, children]) => children.slice(0, 1)));
}

function inheritWork(leaf: Placed): Item {
  const item = toItem(leaf);
  const ancestors = leaf.holders.map(({ node }) => node);
  return {
    ...item,
    title: ancestors.at(-1)?.title ?? item.title,
    // Once the task itself is ticked, only the optional part is left.
    starred: ancestors.at(-1)?.box.ticked === true || ancestors.some(({ starred }) => starred),
  };
}

function isExtra(node: BoxNode): boolean {
  return node.starred || isOptionalTitle(node.title);
}

function onlyHeadsTests(node: BoxNode): boolean {
  return /\btest(?:s|ing)\b/i.test(node.title) && node.body.every(isBlank);
}

/** Ids count the boxes: 1, 2, 2.1. */
function placeByPosition(nodes: BoxNode[]): Placed[] {
  const tree = new Tree();
  return nodes.map((node) => tree.place(node, tree.of(node.outer)));
}

function placeByNumber(nodes: BoxNode[]): Placed[] {
  const tree = new Tree();
  const numberedSections = new Set(
    nodes.filter((node) => node.label !== undefined).map((node) => node.sections),
  );
  const labels = new Set(nodes.map((node) => node.label));
  let lastLabel = "0";
  let unlabelled = 0;
  return nodes.flatMap((node) => {
    // Kiro often leaves 2.1 unindented below 2.
    const holder = tree.of(node.outer) ?? tree.named(node.label?.replace(/\.?[^.]*$/, ""));
    if (node.label !== undefined) {
      [lastLabel, unlabelled] = [node.label, 0];
      return tree.place(node, holder, node.label);
    }
    if (holder !== undefined) return tree.place(node, holder, undefined, labels);
    // A box with no number, in a section with no numbered box, is a note such as a success criterion.
    if (!numberedSections.has(node.sections)) return [];
    unlabelled += 1;
    return tree.place(node, undefined, `${lastLabel}+${unlabelled}`);
  });
}

class Tree {
  private readonly byNode = new Map<BoxNode | undefined, Placed>();
  private readonly byId = new Map<string | undefined, Placed>();
  private readonly counts = new Map<Placed | undefined, number>();

  of(node: BoxNode | undefined): Placed | undefined {
    return this.byNode.get(node);
  }

  named(id: string | undefined): Placed | undefined {
    return this.byId.get(id);
  }

  /** With no id given, the box gets the next number under its holder that is not `taken`. */
  place(node: BoxNode, holder: Placed | undefined, id?: string, taken?: Set<string | undefined>): Placed {
    let name = id;
    while (name === undefined || (id === undefined && taken?.has(name))) {
      const count = (this.counts.get(holder) ?? 0) + 1;
      this.counts.set(holder, count);
      name = holder === undefined ? String(count) : `${holder.id}.${count}`;
    }
    const placed = { node, id: name, holders: holder === undefined ? [] : [...holder.holders, holder] };
    this.byNode.set(node, placed);
    this.byId.set(name, placed);
    return placed;
  }
}

function nameDialect(placed: Placed[], planName: string): Dialect {
  if (/(?:^|\/)\.kiro\//.test(planName)) return "kiro";
  const top = placed.filter((entry) => entry.holders.length === 0);
  if (/(?:^|\/)openspec\//.test(planName) || top.every((entry) => entry.id.includes("."))) return "openspec";
  const citesRequirements = placed.some(({ node }) =>
    node.body.some((line) => /\s_[^_:：]{1,30}[:：]/.test(line.text)),
  );
  return citesRequirements || top.length < placed.length ? "kiro" : "checklist";
}

function toItem({ node, id, holders }: Placed): Item {
  const { title, head, body, sections, preamble } = node;
  const ancestors = holders.map((holder) => holder.node);
  const neighbourhood = `${sections.at(-1)?.line.number}/${holders.at(-1)?.id}`;
  return {
    id,
    title,
    head,
    body,
    sections,
    ancestors,
    preamble,
    done: node.box.ticked,
    starred: [...ancestors, node].some((box) => box.starred),
    together: node.parallel ? neighbourhood : undefined,
    ticks: tickBoxes([head, ...body]),
  };
}
