// What stands between an agent's "done" and the card's.
import type { Backend } from '#backends/backend.ts';
import { withBackend } from '#backends/index.ts';
import { type Phrase, phraseOf } from '#shared/refusal.ts';
import { paragraphs } from '#shared/text.ts';
import type { Check } from '#shared/workspace.ts';
import { backendSpec } from '../backends/spec.ts';
import { recordEvent } from '../board/board.ts';
import { isLive } from '../board/run-records.ts';
import { giveUpOn } from '../board/steer.ts';
import type { Host } from '../host.ts';
import type { CallContext, Outcome } from '../tools/host-tool.ts';
import type { Stay } from '../workspaces/stay.ts';
import { findArtifact, keepArtifacts } from './artifacts.ts';
import { checksOf, type StoredCheck, verdictOf } from './checks.ts';
import { admitChecks, runChecks } from './run-checks.ts';

/** A `kanban_complete` from the live run of a card. */
interface Claim extends CallContext {
  task: string;
  stay: Stay;
}

const missing = (path: string): Phrase => ({
  en: `The artifact ${path} does not exist.`,
  zh: `交付文件 ${path} 不存在。`,
});

const failed = ({ command, result }: Check): Phrase =>
  typeof result?.exitCode === 'number'
    ? {
        en: `The check “${command}” failed with exit code ${result.exitCode}.`,
        zh: `检查“${command}”未通过，退出码为 ${result.exitCode}。`,
      }
    : { en: `The check “${command}” ran out of time.`, zh: `检查“${command}”超时。` };

/** Since the person or a reviewer last gave the task a fresh start. */
const rejectionsOf = ({ db }: Host, task: string): number =>
  db.column(
    `SELECT id FROM events WHERE task = @task AND kind = 'rejected' AND id > (SELECT coalesce(max(id), 0) FROM events
       WHERE task = @task AND kind IN ('unblocked', 'reopened', 'changes_requested', 'assigned'))`,
    { task },
  ).length;

function reject({ host, run, task }: Claim, causes: Phrase[], outputs: (string | undefined)[] = []): Outcome {
  const { board } = host;
  const limit = host.profiles.team().kanban.check_limit;
  const cause = { en: causes.map(({ en }) => en).join(' '), zh: causes.map(({ zh }) => zh).join('') };
  const left = board.db.transaction(() => {
    recordEvent(board, task, 'rejected', null, cause);
    const tries = limit - rejectionsOf(host, task);
    if (tries > 0) return tries;
    const reason = {
      en: `${cause.en} The agent has used up its tries (${limit}). Unblock the task with advice, or change its checks.`,
      zh: `${cause.zh}智能体的尝试次数（${limit}）已用完。请附上建议后解除阻塞，或修改检查。`,
    };
    giveUpOn(board, { task, profile: run.conversation.profile }, reason, { outcome: 'failed', error: cause });
    return 0;
  });
  const wayOut = run.owner.card?.role === 'review' ? 'or send the work back' : 'then finish again';
  const advice =
    left > 0 ? `Mend this, ${wayOut}. Tries left: ${left}.` : 'The task now waits for the person.';
  return {
    text: paragraphs('Not done.', ...causes.flatMap(({ en }, at) => [en, outputs[at]]), advice),
    isError: true,
  };
}

/** A reviewer's approval runs them only if they have not passed on the files as they now are. */
async function checksDue({ host: { board }, run, task, stay }: Claim): Promise<StoredCheck[]> {
  const checks = checksOf(board, task);
  if (run.owner.card?.role === 'work' || checks.length === 0) return checks;
  await stay.collect();
  return verdictOf(board, task) === 'passed' ? [] : checks;
}

async function examine(
  claim: Claim,
  backend: Backend,
  claimed: string[],
  checks: StoredCheck[],
): Promise<Outcome | undefined> {
  const { host, run, stay } = claim;
  const artifacts = await Promise.all(claimed.map((path) => findArtifact(run, backend, path)));
  const absent = artifacts.filter(({ info }) => !info).map(({ path }) => missing(path));
  if (run.closing) return 'awaiting';
  if (absent.length > 0) return reject(claim, absent);

  const objection = await admitChecks(claim, checks);
  if (objection) return objection;
  const failures = await runChecks(claim, backend, checks);
  // The call stays open, and is made again if the run goes on.
  if (run.closing) return 'awaiting';
  if (failures.length > 0) {
    return reject(
      claim,
      failures.map(failed),
      failures.map(({ result }) => result?.output),
    );
  }
  stay.artifacts = await keepArtifacts(host, claim, backend, artifacts);
  return undefined;
}

/** In a shell of its own, which has none of the agent's exports. */
async function examineOnBackend(claim: Claim, claimed: string[]): Promise<Outcome | undefined> {
  const { host, run } = claim;
  const checks = await checksDue(claim);
  if (claimed.length + checks.length === 0) return undefined;
  const purpose = { ...run.site, env: run.owner.env, scope: `${run.worker.scope}/checks` };
  const spec = backendSpec(host.profiles, run.conversation.profile, purpose);
  return withBackend(spec, (backend) => examine(claim, backend, claimed, checks));
}

/** A tool gate: no tool runs before the workspace is recorded, and no card is done before it is checked. */
export async function guardWork(
  context: CallContext,
  name: string,
  args: unknown,
): Promise<Outcome | undefined> {
  const { host, run } = context;
  const { card, stay } = run.owner;
  if (!card || !stay) return undefined;
  try {
    await stay.beforeTool();
    if (name !== 'kanban_complete' || !isLive(host.board, card.run)) return undefined;
    const { artifacts = [] } = args as { artifacts?: string[] };
    stay.artifacts = [];
    const objection = await examineOnBackend({ ...context, task: card.task, stay }, artifacts);
    if (objection) return objection;
    await stay.handOver();
    return undefined;
  } catch (error) {
    return { text: `Not run: ${phraseOf(error).en}`, isError: true };
  }
}
