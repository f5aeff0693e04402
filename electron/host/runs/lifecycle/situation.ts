// What a run is told of where and when it works. What lasts is in the prefix. What changes is stored with the
// message that the model is about to answer, so no earlier part of a request ever changes.
import { capsOver } from '#host/runs/budgets/caps.ts';
import type { ModelGate, RunsContext } from '#host/runs/context.ts';
import { rootOf, type RunOwner, type RunStart } from '#host/runs/run.ts';
import { offeredTool } from '#host/runs/tools/catalog.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { lastMessage, lastSpokenToAt, storeSituation } from '#host/state/sessions/messages.ts';
import { enqueue, readQueue } from '#host/state/sessions/queue.ts';
import { readValue } from '#host/state/sessions/sessions.ts';
import type { BackendTarget } from '#host/workspaces/targets/target.ts';
import { formatAmount, UNITS } from '#shared/budget.ts';
import { formatDuration } from '#shared/duration.ts';
import { paragraphs } from '#shared/text.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'in bash on macOS',
  win32: 'in Git Bash on Windows',
};

function describeShell({ settings: { backend } }: BackendTarget): string {
  if (backend === 'local') return SYSTEMS[process.platform] ?? 'in bash on Linux';
  return `${backend === 'ssh' ? 'on another machine over SSH' : 'in a Linux container'}, in bash, or sh if it has none`;
}

function describeSandbox({ sandbox, settings }: BackendTarget): string {
  if (!sandbox) return '';
  const writable = ['your working folder', ...settings.writable].join(', ');
  return ` You are in a sandbox: you can write only ${writable} and a private temporary folder. You can read the rest, except credentials and other agents' files. The network is ${sandbox.network ? 'open' : 'off'}.`;
}

/** An agent with none of these, such as the lead, can do nothing of what a sandbox allows. */
const SANDBOXED_TOOLS = ['terminal', 'execute_code', 'write_file'];

export function machineSection(host: RunsContext, owner: RunOwner): string {
  const { target } = owner;
  const acts =
    host.profiles.settings(target.profile).runtime.name ||
    SANDBOXED_TOOLS.some((name) => offeredTool(host, owner, name));
  return `Commands run ${describeShell(target)}.${acts ? describeSandbox(target) : ''}`;
}

/** Of each unit, the cap that will be met first. */
function describeBudget(host: RunsContext, owner: RunOwner): string | undefined {
  const task = (owner.parent ? rootOf(owner.parent).owner : owner).claim?.task ?? null;
  // Until such a cap has counted something, the model probably has a price.
  const caps = capsOver(host, [owner.target.profile], task).filter((cap) => !cap.unpriced || cap.spent > 0);
  const limits = UNITS.flatMap((unit) => {
    const left = caps.filter((cap) => cap.unit === unit).map(({ limit, spent }) => limit - spent);
    if (left.length === 0) return [];
    return `${formatAmount(unit, Math.max(0, Math.min(...left)))}${unit === 'tokens' ? ' tokens' : ''} left`;
  });
  if (owner.claim) {
    const { maxRuntime } = readTask(host.board, owner.claim.task);
    limits.push(`${formatDuration(maxRuntime ?? host.profiles.team().kanban.max_runtime)} for each run`);
  }
  return limits.length > 0 ? `Budget: ${limits.join(', ')}.` : undefined;
}

/** Adds the time and the budget to an unanswered message, and whatever the prefix is no longer right about. */
export function noteSituation(host: RunsContext, start: RunStart): void {
  const { conversation, owner } = start;
  const last = lastMessage(conversation);
  if (last?.role !== 'user') return;
  const machine = machineSection(host, owner);
  const isKnown = readValue(conversation, 'prefix')?.system.split('\n\n').includes(machine) ?? true;
  const facts = [`It is ${new Date().toString()}.`, describeBudget(host, owner), !isKnown && machine];
  const news = host.features.news.map((tell) => tell(host, start));
  storeSituation(
    conversation,
    last.id,
    conversation.mask(paragraphs(facts.filter(Boolean).join(' '), ...news)),
  );
}

const HOUR_MS = 3_600_000;

/** A run that goes on for long, or after a wait for the person, has no new message to carry the time. */
export const tellOfTimePassed: ModelGate = (_host, { conversation }) => {
  const isStale = Date.now() - lastSpokenToAt(conversation) > HOUR_MS;
  if (isStale && lastMessage(conversation)?.role === 'assistant' && readQueue(conversation).length === 0)
    enqueue(conversation, { text: 'More than an hour has passed. Go on.', origin: 'runtime' });
  return undefined;
};
