// Tells a workspace's recorder when the run's calls start and end. A subagent's calls count as its root's.
import type { RunHook, RunsContext, ToolGate } from '#host/runs/context.ts';
import { rootOf, type Run, runKey } from '#host/runs/run.ts';
import type { Recorder } from '#host/workspaces/changes/recorder.ts';
import type { Unrestorable } from '#host/workspaces/changes/restorable.ts';
import { tooLargeToUndo } from '#host/workspaces/changes/too-large.ts';
import { eventsSoFar } from '#host/workspaces/changes/watcher.ts';
import { syncMirrors } from '#host/workspaces/sandbox/mirror/sync.ts';
import { filesAt, isEphemeral } from '#host/workspaces/targets/target.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { Action } from '#shared/tools/declare.ts';

/** By root run, from its first call that needs one. */
const recorders = new WeakMap<Run, Recorder>();
const fixedReadOnly = new WeakMap<Run, string[]>();

/** By root run, in a sandbox that a crash would let end: the latest fetch of its files. It never rejects. */
const fetches = new WeakMap<Run, Promise<unknown>>();
/** The runs that may have changed files there since their last model call. */
const unfetched = new WeakSet<Run>();

/** The next call waits for it, so it is done while the model thinks. The fetch that ends the run reports a failure. */
function fetchFiles(root: Run): void {
  const { owner } = root;
  const fetch = async (): Promise<unknown> => owner.claim?.lease.currentFolder() ?? owner.syncCopy?.();
  fetches.set(
    root,
    Promise.resolve(fetches.get(root))
      .then(() => root.closing ?? fetch())
      .catch(() => {}),
  );
}

function mayChangeFiles({ owner }: Run, action: Action | undefined): boolean {
  if (action?.kind === 'file') return action.access === 'write';
  if (action?.kind === 'workspace') return false;
  // An MCP server runs on this machine, and must not wake another.
  if (action?.kind === 'mcp') return !action.readOnly && filesAt(owner.target) !== 'remote';
  return action !== undefined;
}

async function recorderFor(host: RunsContext, root: Run): Promise<Recorder | undefined> {
  const recorder = root.owner.claim?.lease.recorder ?? (await root.owner.recorder?.());
  if (!recorder) return undefined;
  const key = runKey(root.conversation);
  recorder.hasBackground = () => host.processes.values().some((group) => group.root === key);
  recorders.set(root, recorder);
  return recorder;
}

const endCall = (run: Run): void =>
  recorders.get(rootOf(run))?.end(run, () => run.worker.rpc.hasProcesses(run.conversation.session));

/**
 * No call that may change files starts before the workspace, and whatever the person has saved there since, is
 * recorded. Such a call runs alone, so it is over when the run's next call or model call is due.
 */
export const workspaceFirst: ToolGate = async ({ host, run }, tool, args) => {
  // Waiting for a background command is like running one.
  const isWaiting = tool.usesBackend && tool.onlyWaits?.(args);
  const mayChange = isWaiting || mayChangeFiles(run, tool.action(args));
  if (!mayChange) endCall(run);
  const root = rootOf(run);
  try {
    if (isEphemeral(root.owner.target)) {
      // A new sandbox gets the chats' files before anything reads them.
      if (tool.usesBackend && !root.owner.claim && !fetches.has(root)) fetchFiles(root);
      await fetches.get(root);
      if (mayChange) unfetched.add(run);
    }
    await run.owner.claim?.lease.beforeTool();
    await syncMirrors(host, run.owner.target.sandbox);
    if (mayChange) await (await recorderFor(host, root))?.begin(run);
    // The run may have ended meanwhile, and then nothing else would end its call.
    if (run.closing) endCall(run);
    return undefined;
  } catch (error) {
    return { text: `Not run: ${phraseOf(error).en}`, isError: true };
  }
};

/** For a program that may change files without a word: whatever changes until its run ends is its work. */
export async function recordThroughout(host: RunsContext, run: Run): Promise<void> {
  const recorder = await recorderFor(host, run);
  await recorder?.begin(run.runtime);
  if (run.closing) recorder?.end(run.runtime);
}

export const recordingHook: RunHook = {
  catchUp(_host, run) {
    endCall(run);
    if (unfetched.delete(run)) fetchFiles(rootOf(run));
  },
  async ending(_host, run) {
    await fetches.get(run);
    if (!recorders.has(rootOf(run))) return;
    await eventsSoFar();
    endCall(run);
    recorders.get(run)?.end(run.runtime);
  },
};

/**
 * What a call could destroy for good in the run's workspace, for a task, a chat or a subagent, on any backend. It reads
 * no file, and is up to date in any gate after `workspaceFirst`. What the run itself made is not listed.
 */
export const unrestorableIn = (run: Run): Unrestorable[] => recorders.get(rootOf(run))?.unrestorable() ?? [];

/** What the run's sandbox keeps read-only because undo could not restore it. Nothing before the workspace is recorded. */
export const readOnlyIn = (run: Run): string[] | undefined =>
  fixedReadOnly.get(run) ??
  (recorders.has(rootOf(run)) ? tooLargeToUndo(run.owner.target, unrestorableIn(run)) : undefined);

/** For a program that stays in one sandbox for its whole run, so that what is read-only there cannot change. */
export async function fixReadOnly(host: RunsContext, run: Run): Promise<string[]> {
  if (!run.owner.target.sandbox) return [];
  const recorder = await recorderFor(host, run);
  await recorder?.ready;
  const paths = readOnlyIn(run) ?? [];
  fixedReadOnly.set(run, paths);
  return paths;
}
