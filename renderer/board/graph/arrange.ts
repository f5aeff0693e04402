// Where each item of a dependency graph goes, in whole columns and rows.

interface Linked {
  id: string;
  /** Those that are not in the graph are ignored. There are no cycles. */
  parents: readonly string[];
}

export interface Place {
  column: number;
  row: number;
}

const LOOSE_COLUMNS = 3;

type Neighbours = Map<string, { parents: string[]; children: string[] }>;

function neighboursOf(items: readonly Linked[]): Neighbours {
  const graph: Neighbours = new Map(items.map(({ id }) => [id, { parents: [], children: [] }]));
  for (const { id, parents } of items) {
    for (const parent of parents.filter((it) => graph.has(it))) {
      graph.get(id)?.parents.push(parent);
      graph.get(parent)?.children.push(id);
    }
  }
  return graph;
}

/** A set is walked as it grows, so a chain of any length needs no recursion. */
function familyOf(graph: Neighbours, id: string): Set<string> {
  const family = new Set([id]);
  for (const member of family) {
    const { parents = [], children = [] } = graph.get(member) ?? {};
    for (const relative of [...parents, ...children]) family.add(relative);
  }
  return family;
}

/** Puts each item right of all its parents, as level with the topmost as there is room. Returns the next free row. */
function placeFamily(
  graph: Neighbours,
  family: Set<string>,
  top: number,
  places: Map<string, Place>,
): number {
  const parentsOf = (id: string): string[] => graph.get(id)?.parents ?? [];
  const freeRows: number[] = [];
  const due = new Set([...family].filter((id) => parentsOf(id).length === 0));
  for (const id of due) {
    const above = parentsOf(id).flatMap((parent) => places.get(parent) ?? []);
    const column = Math.max(-1, ...above.map((place) => place.column)) + 1;
    const level = above.length > 0 ? Math.min(...above.map((place) => place.row)) : top;
    const row = Math.max(freeRows[column] ?? top, level);
    places.set(id, { column, row });
    freeRows[column] = row + 1;
    for (const child of graph.get(id)?.children ?? []) {
      if (parentsOf(child).every((parent) => places.has(parent))) due.add(child);
    }
  }
  return Math.max(top, ...freeRows);
}

/** Linked items come first, one family below another; the rest fill a grid beneath them. */
export function arrange(items: readonly Linked[]): Map<string, Place> {
  const graph = neighboursOf(items);
  const places = new Map<string, Place>();
  const loose: string[] = [];
  let top = 0;
  for (const { id } of items) {
    if (places.has(id)) continue;
    const family = familyOf(graph, id);
    if (family.size === 1) loose.push(id);
    else top = placeFamily(graph, family, top, places);
  }
  for (const [index, id] of loose.entries()) {
    places.set(id, { column: index % LOOSE_COLUMNS, row: top + Math.floor(index / LOOSE_COLUMNS) });
  }
  return places;
}
