// The agent, the person, crashes, undos and redos in any order, on a real folder and a real board.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { openDatabase } from '#host/base/storage/database.ts';
import { lastUndoId } from '#host/state/changes/undos.ts';
import { boardSchema } from '#host/state/databases/board-schema.ts';
import { openBoard } from '#host/state/databases/board.ts';
import { finishPruning, sweepVersions } from '#host/workspaces/changes/prune.ts';
import { recoverRecording } from '#host/workspaces/changes/record.ts';
import { openRecorder, type Recorder } from '#host/workspaces/changes/recorder.ts';
import { redoChanges, type Undoable, undoChanges, undoChoices } from '#host/workspaces/changes/undo.ts';
import { eventsSoFar } from '#host/workspaces/changes/watcher.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import type { Folder } from '#host/workspaces/folders/folder.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';

const path = fc.constantFrom('a', 'b', 'sub/c', 'sub/deep/d');
const edit = fc.oneof(
  { arbitrary: fc.record({ write: path }), weight: 2 },
  { arbitrary: fc.record({ remove: fc.oneof(path, fc.constant('sub')) }), weight: 1 },
);
const step = fc.oneof(
  {
    arbitrary: fc.record({
      kind: fc.constant('call'),
      edits: fc.array(edit, { maxLength: 3 }),
      dies: fc.boolean(),
    }),
    weight: 3,
  },
  { arbitrary: fc.record({ kind: fc.constant('save'), path }), weight: 3 },
  fc.record({ kind: fc.constantFrom('crash', 'finish') }),
  {
    arbitrary: fc.record({ kind: fc.constantFrom('undo', 'redo'), force: fc.boolean(), isCut: fc.boolean() }),
    weight: 2,
  },
);
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

/** Files' times move in ticks of a few milliseconds, and nobody saves within the tick in which a call ends. */
function nextTick(folder: string): void {
  const now = Date.now() + 1;
  while (statSync(join(folderWith({ tick: '.' }, folder), 'tick')).ctimeMs <= now);
}

async function play(steps: Step[]): Promise<void> {
  const [home, place] = [temporaryFolder(), folderWith({ a: 'first a', 'sub/c': 'first c' })];
  const db = openDatabase(':memory:', boardSchema);
  const faults: unknown[] = [];
  const board = openBoard(db, () => {});
  const host = { home, db, board, fault: (error: unknown) => void faults.push(error) } as WorkspacesContext;
  const folder = localFolder(home, place);
  const subject: Undoable = {
    id: 'turn',
    name: { en: 'It', zh: '它' },
    listedIn: '',
    folder,
    place,
    onDone() {},
  };
  /** It is cut short after one write. */
  const failing: Folder = {
    ...folder,
    write: (items) => folder.write(items.slice(0, 1)).then(() => Promise.reject(new Error('Cut'))),
  };
  const unlessCut = (error: Error) =>
    expect(error.message).toMatch(/^Cut|no changes to undo|no undo to take back/);

  /** The texts that the person saved and has not saved over. */
  const saved = new Set(Object.values(textsIn(place)));
  let recorder: Recorder | undefined;
  let hasCrashed = false;

  async function stop(isRecorded: boolean): Promise<void> {
    await eventsSoFar();
    if (isRecorded) await recorder?.collect();
    await recorder?.close({ isRecorded, isAwaited: false });
    hasCrashed ||= Boolean(recorder) && !isRecorded;
    recorder = undefined;
  }
  async function restart(): Promise<void> {
    if (hasCrashed) await recoverRecording(host, subject.id, folder);
    hasCrashed = false;
  }
  async function expectRedoTo(texts: Record<string, string>): Promise<void> {
    await sweepVersions(host);
    await redoChanges(host, subject, { force: false, skipConflicts: false });
    expect(textsIn(place)).toMatchObject(texts);
  }
  const everything = async () => (await undoChoices(host, subject)).map((choice) => choice.path);

  for (const [index, it] of steps.entries()) {
    if (it.kind === 'save') {
      nextTick(home);
      saved.delete(textsIn(place)[it.path] ?? '');
      folderWith({ [it.path]: `person ${index}` }, place);
      saved.add(`person ${index}`);
    } else if (it.kind === 'call') {
      await restart();
      recorder ??= openRecorder(host, { subject: subject.id, run: null, folder, place });
      await recorder.begin(it);
      for (const change of it.edits) {
        if ('write' in change) folderWith({ [change.write]: `agent ${index}` }, place);
        else rmSync(join(place, change.remove), { recursive: true, force: true });
      }
      await eventsSoFar();
      if (it.dies) await stop(false);
      else recorder.end(it);
    } else if (!('force' in it)) await stop(it.kind === 'finish');
    else {
      await stop(true);
      await restart();
      const [before, last] = [textsIn(place), lastUndoId(board, subject.id)];
      const options = { force: it.force, skipConflicts: true };
      const target = { ...subject, folder: it.isCut ? failing : folder };
      await (it.kind === 'undo' ? undoChanges : redoChanges)(host, target, options).catch(unlessCut);
      if (it.kind === 'redo' || lastUndoId(board, subject.id) === last) continue;
      await expectRedoTo(before);
      await undoChanges(host, target, options).catch(unlessCut);
    }
  }

  // Going all the way forward and then all the way back shows every text that the person saved.
  await stop(true);
  await restart();
  await sweepVersions(host);
  const look = () => Object.values(textsIn(place)).forEach((text) => saved.delete(text));
  const options = { force: true, skipConflicts: false };
  for (look(); lastUndoId(board, subject.id); look())
    expect((await redoChanges(host, subject, options)).conflicts).toEqual([]);
  for (let paths = await everything(); paths.length > 0; paths = await everything()) {
    expect((await undoChanges(host, subject, { ...options, paths })).conflicts).toEqual([]);
    look();
  }
  expect([...saved]).toEqual([]);
  await finishPruning(host);
  db.close();
  expect(faults).toEqual([]);
}

const SAVED_IN_A_NEW_FOLDER: Step[] = [
  { kind: 'call', edits: [{ remove: 'sub' }, { write: 'sub/c' }], dies: false },
  { kind: 'save', path: 'sub/c' },
  { kind: 'call', edits: [{ remove: 'sub' }], dies: true },
];

test('nothing that the person saved between calls is ever lost, and no undo is final', async () => {
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 14, size: 'max' }), play), {
    seed: 15,
    numRuns: 40,
    examples: [[SAVED_IN_A_NEW_FOLDER]],
  });
});
