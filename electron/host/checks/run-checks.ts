// The one path by which a check is judged and run.
import { stripVTControlCharacters } from 'node:util';
import type { Backend } from '#backends/backend.ts';
import { PERSON } from '#shared/profile.ts';
import type { Check } from '#shared/workspace.ts';
import { approveCheck } from '../approvals/gate.ts';
import { setDoing } from '../runs/run.ts';
import { maskSecrets } from '../secrets/mask.ts';
import type { CallContext, Outcome } from '../tools/host-tool.ts';
import { type StoredCheck, storeResult } from './checks.ts';

const KEPT_BYTES = 8000;

/** Like a tool gate: it answers in the place of `kanban_complete`, or makes that await a person. */
type CheckGate = (
  context: CallContext,
  check: StoredCheck,
) => Outcome | undefined | Promise<Outcome | undefined>;

/**
 * A check gives nobody a shell who could not reach one. A lead has none, but may ask of a teammate's shell in a check
 * what it may ask in the task's text.
 */
const someoneHasShell: CheckGate = ({ host: { profiles }, run }, { author, command }) => {
  const { profile } = run.conversation;
  const hasShell = (name: string): boolean =>
    !profiles.has(name) || (profiles.settings(name).toolsets?.includes('terminal') ?? true);
  if (hasShell(author) || hasShell(profile)) return undefined;
  return {
    text: `The check "${command}" was written by ${author}, who may not run commands, and nor may you. Ask the person with kanban_block.`,
    isError: true,
  };
};

/** Asked of every check that an agent wrote, before any check runs. The person's own are not judged. */
const checkGates: CheckGate[] = [someoneHasShell, approveCheck];

export async function admitChecks(context: CallContext, checks: StoredCheck[]): Promise<Outcome | undefined> {
  for (const check of checks.filter(({ author }) => author !== PERSON)) {
    for (const gate of checkGates) {
      const objection = await gate({ ...context, key: `${context.key}:check:${check.id}` }, check);
      if (objection) return objection;
    }
  }
  return undefined;
}

async function runCheck(
  { host, run }: CallContext,
  backend: Backend,
  command: string,
): Promise<Check['result']> {
  const startedAt = Date.now();
  let tail = Buffer.alloc(0);
  const job = backend.start(command, {
    mode: 'foreground',
    workdir: run.owner.workspace,
    onOutput: (chunk) => (tail = Buffer.concat([tail, chunk]).subarray(-KEPT_BYTES)),
  });
  const seconds = host.profiles.team().kanban.check_timeout;
  const overdue = setTimeout(() => job.stop(), seconds * 1000);
  run.wake = () => run.closing && job.stop();
  void run.ended.then(() => job.stop());
  const end = await job.ended.finally(() => clearTimeout(overdue));
  return {
    exitCode: end.kind === 'exited' ? end.code : null,
    output: maskSecrets(host.profiles, stripVTControlCharacters(tail.toString()).trim()),
    ms: Date.now() - startedAt,
  };
}

/** Runs them all, so that the agent hears of every failure at once. Returns those that failed. */
export async function runChecks(
  context: CallContext,
  backend: Backend,
  checks: StoredCheck[],
): Promise<Check[]> {
  const { host, run } = context;
  const { card } = run.owner;
  for (const check of checks) {
    if (!card || run.closing) break;
    setDoing(host, run, { kind: 'tool', name: 'terminal', subject: check.command });
    check.result = await runCheck(context, backend, check.command);
    if (!run.closing) storeResult(host.board, check, card.task, card.run);
  }
  return checks.filter(({ result }) => result?.exitCode !== 0);
}
