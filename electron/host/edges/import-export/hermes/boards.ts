// kanban.db, and the other boards under kanban/boards. A task arrives in one transaction, after its files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { secretMasker } from '#host/agents/masking/mask.ts';
import { readText } from '#host/base/files/text-file.ts';
import { createBoard, listBoards } from '#host/state/board/boards.ts';
import { dependsOn } from '#host/state/board/edit.ts';
import { findTask, insertLink, type Workspace } from '#host/state/board/tasks.ts';
import type { Board } from '#host/state/databases/board.ts';
import { DEFAULT_BOARD } from '#shared/board.ts';
import { isUsableTaskId } from '../arrival.ts';
import { giveWay, inSlices } from '../slices.ts';
import { namesIn } from './home.ts';
import { count, type Plan, type Share } from './plan.ts';
import { WHY } from './reasons.ts';
import { isUnset, jsonOf, recordOf, type Row, type Snapshot, textOf, timeOf } from './snapshot.ts';
import { planAttachments, planWorkspace } from './task-files.ts';
import { type HermesTask, isCarried, isPaused, storeTask } from './task.ts';

export interface HermesBoard {
  slug: string;
  name: string;
  file: string;
  /** Holds its `workspaces` and `attachments`. */
  area: string;
}

const FIELDS_LOST = [
  'tenant',
  'project_id',
  'branch_name',
  'skills',
  'model_override',
  'provider_override',
  'reasoning_effort',
  'max_retries',
  'goal_mode',
  'completion_contract',
  'workflow_template_id',
];

export function boardsIn(root: string): HermesBoard[] {
  const folder = join(root, 'kanban', 'boards');
  const others = namesIn(folder).map((name) => {
    const area = join(folder, name);
    const shown = textOf(recordOf(jsonOf(readText(join(area, 'board.json')))).name);
    const slug = name
      .toLowerCase()
      .replaceAll(/[^\w-]/g, '-')
      .replace(/^[_-]/, 'board-')
      .slice(0, 64);
    return { slug, name: shown || name, file: join(area, 'kanban.db'), area };
  });
  const first = {
    slug: DEFAULT_BOARD,
    name: 'Default',
    file: join(root, 'kanban.db'),
    area: join(root, 'kanban'),
  };
  return [first, ...others].filter(({ file }) => existsSync(file));
}

function readHermesTask(source: Snapshot, row: Row): HermesTask {
  const id = textOf(row.id);
  const of = (table: string): Row[] => source.rows(table, ['task_id', id]);
  return { id, row, comments: of('task_comments'), runs: of('task_runs'), events: of('task_events') };
}

/** A link is stored with whichever of its ends arrives last. */
function storeLinks(board: Board, source: Snapshot, id: string): void {
  const present = (mine: string, other: string): string[] =>
    source
      .rows('task_links', [mine, id])
      .map((row) => textOf(row[other]))
      .filter((it) => it !== id && findTask(board, it));
  for (const parent of present('child_id', 'parent_id')) insertLink(board, parent, id);
  for (const child of present('parent_id', 'child_id'))
    if (!dependsOn(board, id, child)) insertLink(board, id, child);
}

function* store(plan: Plan, source: Snapshot, from: HermesBoard, tasks: [Row, Workspace][]): Generator<void> {
  const { board, profiles } = plan.host;
  // Clients are told once, at the end.
  const quiet = { ...board, report: () => {} };
  const mask = secretMasker(profiles);
  if (!listBoards(board).some(({ slug }) => slug === from.slug)) createBoard(board, from.name, from.slug);
  for (const [row, workspace] of tasks) {
    const task = mask(readHermesTask(source, row));
    storeTask(plan, quiet, from.slug, task, workspace);
    storeLinks(quiet, source, task.id);
    yield;
  }
  board.report({ kind: 'team' });
  board.report({ kind: 'inbox' });
}

function tally(share: Share, source: Snapshot, { id, row, comments, runs, events }: HermesTask): void {
  count(share, 'tasks');
  count(share, 'links', source.rows('task_links', ['child_id', id]).length);
  count(share, 'comments', comments.length);
  count(share, 'runs', runs.length);
  for (const field of FIELDS_LOST)
    if (!isUnset(row[field]) && row[field] !== 0) share.leave(field, WHY.taskField);
  for (const { kind } of events) if (!isCarried(textOf(kind))) share.leave(textOf(kind), WHY.event);
  for (const { platform } of source.rows('kanban_notify_subs', ['task_id', id])) {
    share.leave(textOf(platform), WHY.subscription);
  }
}

/** Returns how many of its tasks arrive paused. `planned` holds the ids that other boards bring. */
export async function planBoard(share: Share, from: HermesBoard, planned: Set<string>): Promise<number> {
  const { plan } = share;
  const { host } = plan;
  const source = await plan.open(from.file);
  const tasks: [Row, Workspace][] = [];
  let paused = 0;
  for (const row of source.rows('tasks')) {
    const id = textOf(row.id);
    const here = findTask(host.board, id);
    if (!plan.taskTitles.has(id)) plan.taskTitles.set(id, textOf(row.title));
    await giveWay(host);
    if (here?.createdAt === (timeOf(row.created_at) ?? 0)) continue;
    if (here || planned.has(id) || !isUsableTaskId(id)) {
      share.leave(`${id} (${textOf(row.title)})`, WHY.taskId);
      continue;
    }
    const task = readHermesTask(source, row);
    planned.add(id);
    tally(share, source, task);
    planAttachments(share, from.area, id, source.rows('task_attachments', ['task_id', id]));
    tasks.push([row, planWorkspace(share, from.area, task)]);
    if (isPaused(task)) paused += 1;
  }
  if (tasks.length > 0) plan.steps.push(() => inSlices(host, host.db, store(plan, source, from, tasks)));
  return paused;
}
