// Which cards are shown, and where.
import { isFinished, type Status, type Task } from '#shared/board.ts';
import { PERSON } from '#shared/profile.ts';

const COLUMNS = ['ideas', 'next', 'working', 'needsYou', 'done', 'archived'] as const;
export type Column = (typeof COLUMNS)[number];

const COLUMN_OF: Record<Status, Column> = {
  triage: 'ideas',
  todo: 'next',
  ready: 'next',
  review: 'next',
  running: 'working',
  blocked: 'needsYou',
  done: 'done',
  archived: 'archived',
};

export const columnOf = ({ status, reviewer }: Task): Column =>
  status === 'review' && reviewer === PERSON ? 'needsYou' : COLUMN_OF[status];

export interface Filter {
  text: string;
  /** Null is the tasks that no agent has; undefined is everybody's. */
  agent: string | null | undefined;
  project?: string;
}

export const NO_FILTER: Filter = { text: '', agent: undefined, project: undefined };

const searchable = new WeakMap<Task, string>();

function wordsOf(task: Task): string {
  const { id, title, body, assignee, summary } = task;
  const words = searchable.get(task) ?? [id, title, body, assignee, summary].join('\n').toLowerCase();
  searchable.set(task, words);
  return words;
}

/** The tasks that hold every typed word. */
export function filterTasks(tasks: Iterable<Task>, { text, agent, project }: Filter): Task[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return [...tasks].filter(
    (task) =>
      (agent === undefined || task.assignee === agent) &&
      (project === undefined || task.project === project) &&
      words.every((word) => wordsOf(task).includes(word)),
  );
}

export interface Cell {
  column: Column;
  /** The lane's agent. The status view has no lanes, and leaves it undefined. */
  agent: Filter['agent'];
  tasks: Task[];
  /** How many of `tasks` are on show. */
  shown: number;
}

/** Lanes from top to bottom, each with a cell for every column. */
export type Grid = Cell[][];

/** Ideas get a column only when there is one. */
export const columnsFor = (tasks: Task[], archived: boolean): Column[] =>
  COLUMNS.filter((column) =>
    column === 'ideas' ? tasks.some(({ status }) => status === 'triage') : column !== 'archived' || archived,
  );

/** Open tasks in the order in which they run; finished ones newest first. */
const inOrder = (a: Task, b: Task): number =>
  isFinished(a)
    ? (b.completedAt ?? b.updatedAt) - (a.completedAt ?? a.updatedAt)
    : b.priority - a.priority || a.position - b.position;

export function laneOf(tasks: Task[], columns: Column[], agent?: string | null, limit = Infinity): Cell[] {
  const own = agent === undefined ? tasks : tasks.filter(({ assignee }) => assignee === agent);
  return columns.map((column) => {
    const inCell = own.filter((task) => columnOf(task) === column).sort(inOrder);
    return { column, agent, tasks: inCell, shown: Math.min(inCell.length, limit) };
  });
}
