// What a task or a chat's turn changed. Either is a `subject`, named by its id. Each row is one step in a path's life.
import type { Board } from '#host/state/databases/board.ts';
import type { Author, ChangedFile, RecordGap } from '#shared/workspace.ts';
import { branchFilesOf } from './branches.ts';
import { type Entry, fileIn, isSame, repositoryAt } from './entry.ts';

/** Who made one step. */
export type Maker = Exclude<Author, 'both'>;

export interface Step {
  path: string;
  before: Entry | null;
  after: Entry | null;
  by: Maker;
}

/** Steps that are undone as one, since no version between them can be the person's. */
interface Stretch extends Step {
  ids: number[];
  state: ChangedFile['state'];
}

/** A path's last stretch, which is what an undo takes back. */
export interface Change extends Omit<Stretch, 'by'> {
  by: Author;
  /** What the path was before its first stretch. */
  original: Entry | null;
}

type Row = Pick<Stretch, 'path' | 'by' | 'state'> & { id: number; old: string; new: string };

const SELECT = 'SELECT id, path, old, new, author AS by, state FROM changes';

const fromRow = ({ id, old, new: now, ...row }: Row): Stretch => ({
  ...row,
  ids: [id],
  before: JSON.parse(old) as Entry | null,
  after: JSON.parse(now) as Entry | null,
});

/** Oldest first. */
export const stepsSince = ({ db }: Board, subject: string, since: number): Step[] =>
  db.all<Row>(`${SELECT} WHERE subject = ? AND id > ? ORDER BY id`, subject, since).map(fromRow);

const isReplaced = ({ before, after }: Step): boolean =>
  Boolean(before?.born) && before?.born !== after?.born;

const isChange = (step: Step): boolean => !isSame(step.before, step.after) || isReplaced(step);

function stretchesOf(steps: Stretch[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const step of steps) {
    const last = stretches.at(-1);
    if (last?.by === 'agent' && isSame(last.after, step.before))
      Object.assign(last, { after: step.after, by: step.by, ids: [...last.ids, ...step.ids] });
    else stretches.push({ ...step });
  }
  return stretches.filter(isChange);
}

function changeOf(steps: Stretch[]): Change | undefined {
  const [own, persons] = [
    steps.filter(({ by }) => by !== 'person'),
    steps.filter(({ by }) => by === 'person'),
  ];
  for (const state of ['applied', 'undone', 'dropped']) {
    const stretches = stretchesOf(own.filter((step) => step.state === state));
    const [first, last] = [stretches[0], stretches.at(-1)];
    if (!first || !last) continue;
    const earlier = stretches.at(-2);
    // With no gap between them, the stretch before is an unsure one.
    const by = !earlier ? last.by : isSame(earlier.after, last.before) ? 'unsure' : 'both';
    return { ...last, by, original: first.before };
  }
  const last = persons.findLast(({ state }) => state === 'applied');
  // An editor's temporary file comes and goes.
  return last && (persons[0]?.before ?? last.after) ? { ...last, original: last.before } : undefined;
}

/** What happens in a subfolder's `.git` counts only once that is deleted or replaced. */
function changesIn(rows: Row[]): Change[] {
  const steps = rows.map(fromRow);
  const changes = [...Map.groupBy(steps, ({ path }) => path).values()].flatMap((it) => changeOf(it) ?? []);
  const lost = new Set(changes.filter(({ before }) => before?.kind === 'folder').map(({ path }) => path));
  return changes.filter(({ path, before, after }) => {
    const repository = repositoryAt(path);
    // A submodule's `.git` is a file like any other.
    return !repository || lost.has(repository) || (path === repository && (fileIn(before) ?? fileIn(after)));
  });
}

/** By path, with the person's. */
export const changesOf = ({ db }: Board, subject: string, afterRun = -1): Change[] =>
  changesIn(
    db.all(`${SELECT} WHERE subject = ? AND coalesce(run, 0) > ? ORDER BY path, id`, subject, afterRun),
  );

export const changeAt = ({ db }: Board, subject: string, path: string): Change | undefined =>
  changesIn(
    db.all(`${SELECT} WHERE subject = ? AND path IN (?, ?) ORDER BY path, id`, subject, path, listedAs(path)),
  ).find((change) => change.path === path);

/** The path under which a change is listed: a repository's `.git` stands for all that it holds. */
export const listedAs = (path: string): string => repositoryAt(path) ?? path;

/** The changes as people see them: no folders, and a file that was moved as one. */
export function filesOf(changes: Change[]): ChangedFile[] {
  const listed = changes.filter(({ path }) => path === listedAs(path));
  const shown = listed
    .map((change) =>
      repositoryAt(change.path)
        ? change
        : { ...change, before: fileIn(change.before), after: fileIn(change.after) },
    )
    .filter(({ before, after }) => before ?? after);
  const vanished = Map.groupBy(
    shown.filter(({ before, after }) => !after && before?.hash && before.size > 0),
    ({ before, state, by }) => `${state} ${by} ${before?.hash}`,
  );
  const unkept = new Set(
    changes.filter(({ before }) => fileIn(before) && !before?.hash).map(({ path }) => listedAs(path)),
  );
  const files = shown.map(({ path, before, after, state, by }): ChangedFile => {
    const from = (!before && vanished.get(`${state} ${by} ${after?.hash}`)?.shift()?.path) || null;
    const kind = from ? 'moved' : before ? (after ? 'modified' : 'deleted') : 'added';
    return { path, kind, from, state, by, recorded: !unkept.has(path) };
  });
  const moved = new Set(files.map(({ from }) => from));
  return files.filter(({ path }) => !moved.has(path));
}

/** The files that a subject changed, by path inside its workspace, less what the person did. In a worktree, what git last said. */
export function changedFiles(board: Board, subject: string): ChangedFile[] {
  const onBranch = branchFilesOf(board, subject);
  if (!onBranch) return filesOf(changesOf(board, subject).filter(({ by }) => by !== 'person'));
  return onBranch.map(({ path, kind, from, state }) => ({
    path,
    kind,
    from,
    state,
    by: 'agent',
    recorded: true,
  }));
}

export const gapsOfEach = ({ db }: Board, tasks: string[]): ((task: string) => RecordGap[]) =>
  db.columnsFor('SELECT task, kind FROM record_gaps WHERE task IN (SELECT value FROM json_each(?))', tasks);

export const gapsOf = (board: Board, task: string): RecordGap[] => gapsOfEach(board, [task])(task);

export function noteGap(board: Board, task: string, kind: RecordGap): void {
  const { changes } = board.db.run('INSERT OR IGNORE INTO record_gaps VALUES (?, ?)', task, kind);
  if (changes > 0) board.report({ kind: 'card', id: task });
}

export function clearGap(board: Board, task: string, kind: RecordGap): void {
  const { changes } = board.db.run('DELETE FROM record_gaps WHERE task = ? AND kind = ?', task, kind);
  if (changes > 0) board.report({ kind: 'card', id: task });
}

/** One stretch of recording: a task's run, or a run of a chat's turn. */
export interface Recording {
  subject: string;
  /** The board's record of a task's run. */
  run: number | null;
  /** Its steps are those with a higher id. */
  since: number;
}

export function addStep({ db }: Board, subject: string, run: number | null, step: Step): void {
  const values = [subject, run, step.path, JSON.stringify(step.before), JSON.stringify(step.after), step.by];
  db.run('INSERT INTO changes (subject, run, path, old, new, author) VALUES (?, ?, ?, ?, ?, ?)', ...values);
}

/** The agent's steps in a row become one, so that the versions between them need not be kept. */
export function storeSteps(board: Board, { subject, run, since }: Recording, steps: Step[]): void {
  for (const step of steps) {
    const row = board.db.get<Row>(
      `${SELECT} WHERE subject = ? AND path = ? AND id > ? ORDER BY id DESC LIMIT 1`,
      subject,
      step.path,
      since,
    );
    const goesOn = row?.by === 'agent' && step.by === 'agent';
    if (goesOn) board.db.run('DELETE FROM changes WHERE id = ?', row.id);
    const whole = goesOn ? { ...step, before: fromRow(row).before } : step;
    if (isChange(whole)) addStep(board, subject, run, whole);
  }
}

export const lastRunOf = ({ db }: Board, subject: string): number | null =>
  db.column<number | null>('SELECT max(run) FROM changes WHERE subject = ?', subject)[0] ?? null;

export function markChanges({ db }: Board, ids: number[], state: 'applied' | 'undone'): void {
  db.run(
    'UPDATE changes SET state = ? WHERE id IN (SELECT value FROM json_each(?))',
    state,
    JSON.stringify(ids),
  );
}

/** Gives up a task's claim on the kept versions of its files. Returns how many changes that affects. */
export function dropChanges({ db }: Board, task: string): number {
  for (const table of ['baselines', 'undos']) db.run(`DELETE FROM ${table} WHERE subject = ?`, task);
  return db.run("UPDATE changes SET state = 'dropped' WHERE subject = ? AND state != 'dropped'", task)
    .changes;
}

/** The hashes of the versions that a diff, an undo, a redo or an open recording needs: of one subject, or of all. */
export function neededVersions({ db }: Board, subject?: string): Set<string | null> {
  const where = subject === undefined ? '1' : 'subject = @subject';
  const sql = `SELECT old ->> 'hash' FROM changes WHERE state != 'dropped' AND ${where}
     UNION ALL SELECT new ->> 'hash' FROM changes WHERE state != 'dropped' AND ${where}
     UNION ALL SELECT replaced ->> 'hash' FROM undos JOIN undone_files ON undo = id WHERE ${where}
     UNION ALL SELECT value ->> '$[1].hash' FROM baselines, json_each(listing) WHERE ${where}`;
  return new Set(db.column(sql, ...(subject === undefined ? [] : [{ subject }])));
}

/** The versions in this pack that a diff or an undo needs, up to `most`. Only a baseline's entries are ever packed. */
export const neededInPack = ({ db }: Board, pack: string, most: number): Entry[] =>
  db
    .column<string>(
      "SELECT old FROM changes WHERE state != 'dropped' AND old ->> '$.packed[0]' = ? LIMIT ?",
      pack,
      most,
    )
    .map((old) => JSON.parse(old) as Entry);

/** Removes every trace of the paths that `pick` gives true for, in each task's workspace. */
export function forgetPaths({ db }: Board, pick: (workspace: string) => (path: string) => boolean): void {
  const tasks = db.all<{ id: string; workspace: string }>(
    `SELECT id, workspace FROM tasks WHERE workspace IS NOT NULL
     AND id IN (SELECT subject FROM changes UNION SELECT subject FROM baselines)`,
  );
  for (const { id, workspace } of tasks) {
    const paths = db.column<string>(
      `SELECT path FROM changes WHERE subject = @id
       UNION SELECT value ->> 0 FROM baselines, json_each(listing) WHERE subject = @id`,
      { id },
    );
    const picked = paths.filter(pick(workspace));
    if (picked.length === 0) continue;
    const values = { id, paths: JSON.stringify(picked) };
    const among = 'IN (SELECT value FROM json_each(@paths))';
    db.run(`DELETE FROM changes WHERE subject = @id AND path ${among}`, values);
    db.run(
      `DELETE FROM undone_files WHERE undo IN (SELECT id FROM undos WHERE subject = @id) AND path ${among}`,
      values,
    );
    db.run(
      `UPDATE baselines SET listing = (SELECT json_group_array(json(item.value)) FROM json_each(listing) AS item
         WHERE item.value ->> 0 NOT ${among}) WHERE subject = @id`,
      values,
    );
  }
}
