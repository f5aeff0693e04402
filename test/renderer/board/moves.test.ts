import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Column, columnsFor, filterTasks, laneOf } from '#renderer/board/layout.ts';
import { planDrop } from '#renderer/board/move/plan.ts';
import { ARROWS, nextCard, nextPlace } from '#renderer/board/move/steps.ts';
import { STATUSES, type Task } from '#shared/board.ts';

const task = (id: string, fields: Partial<Task> = {}) =>
  ({ id, title: id, status: 'ready', assignee: 'ada', priority: 0, position: 0, ...fields }) as Task;

const COLUMNS = columnsFor([task('idea', { status: 'triage' })], true);

function dropIn(card: Task, column: Column, agent?: string) {
  const plan = planDrop(card, laneOf([card], [column], agent)[0]!);
  return plan.kind === 'act' ? plan.verb : plan.kind === 'refuse' ? `no: ${plan.obstacle}` : plan.kind;
}

test('each status has a move, or a reason against it, for each column that takes cards', () => {
  const columns = ['next', 'needsYou', 'done', 'archived'] as const;
  const rows = STATUSES.map((status) => {
    const card = task('a', { status, reviewing: status === 'review', reviewer: 'me' });
    return [status, columns.map((column) => dropIn(card, column))];
  });
  expect(Object.fromEntries(rows)).toEqual({
    triage: ['promote', 'no: blockIdea', 'complete', 'archive'],
    todo: ['stay', 'block', 'complete', 'archive'],
    ready: ['stay', 'block', 'complete', 'archive'],
    running: ['no: alreadyWorking', 'stop', 'complete', 'archive'],
    blocked: ['unblock', 'stay', 'complete', 'archive'],
    review: ['requestChanges', 'stay', 'approve', 'archive'],
    done: ['reopen', 'no: blockFinished', 'stay', 'archive'],
    archived: ['reopen', 'no: blockFinished', 'no: finishArchived', 'stay'],
  });
  expect(dropIn(task('a'), 'working')).toBe('no: startByHand');
  expect(dropIn(task('a'), 'ideas')).toBe('no: backToIdeas');
});

test('any cell of another lane hands an open task over, and none takes a finished one', () => {
  for (const column of COLUMNS) {
    expect(dropIn(task('a', { status: 'running' }), column, 'bob')).toBe('assign');
    expect(dropIn(task('a', { status: 'done' }), column, 'bob')).toBe('no: assignFinished');
  }
});

test('a card ends up exactly where it was dropped, whatever the priorities around it', () => {
  const priorities = fc.array(fc.integer({ min: -1, max: 2 }), { minLength: 1, maxLength: 7 });
  const drops = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 12 });
  fc.assert(
    fc.property(priorities, drops, (ranks, moves) => {
      const cards = ranks.map((priority, position) => task(`t${position}`, { priority, position }));
      const cellNow = () => laneOf(cards, ['next'])[0]!;
      for (const [from, to] of moves) {
        const cell = cellNow();
        const card = cell.tasks[from % cards.length]!;
        const gap = to % (cards.length + 1);
        const others = (part: Task[]) => part.filter((it) => it !== card);
        const wanted = [...others(cell.tasks.slice(0, gap)), card, ...others(cell.tasks.slice(gap))];
        const plan = planDrop(card, { ...cell, gap });
        if (plan.kind === 'reorder')
          Object.assign(card, { priority: plan.priority, position: plan.position });
        expect(cellNow().tasks).toEqual(wanted);
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('arrows take the focus past empty cells, and a carried card through its own cell and on to the next lane', () => {
  const cards = [
    task('a1'),
    task('a2', { position: 1 }),
    task('a3', { status: 'done' }),
    task('c1', { assignee: 'cy' }),
  ];
  const grid = ['ada', 'bob', 'cy'].map((agent) => laneOf(cards, ['next', 'working', 'done'], agent));
  const second = { lane: 0, column: 0, index: 1 };
  expect(Object.values(ARROWS).map((arrow) => nextCard(grid, second, arrow))).toEqual([
    undefined,
    'a3',
    'a1',
    'c1',
  ]);
  expect(nextPlace(grid, second, second, ARROWS.ArrowUp!)).toEqual({ ...second, index: 0 });
  expect(nextPlace(grid, second, second, ARROWS.ArrowDown!)).toMatchObject({ lane: 1, column: 0 });
  expect(nextPlace(grid, second, second, ARROWS.ArrowLeft!)).toEqual(second);
});

test('a search needs every word, in any field and any case, and takes punctuation as it is', () => {
  const cards = [
    task('a', { title: 'Port to C++', body: '性能测试' }),
    task('b', { title: 'Port', assignee: null }),
  ];
  const found = (text: string, agent?: string | null) =>
    filterTasks(cards, { text, agent }).map(({ id }) => id);
  expect(found(' PORT ')).toEqual(['a', 'b']);
  expect(found('c++ 性能 ada')).toEqual(['a']);
  expect(found('.*')).toEqual([]);
  expect(found('port', null)).toEqual(['b']);
});
