// How work goes on once an item is settled: by an answer, an approval, or a cap that has room again.
import { mkdirSync } from 'node:fs';
import { addRule, allowPath, forAnyTask } from '#host/runs/approvals/allow-rules.ts';
import { APPROVED, APPROVED_INSIDE } from '#host/runs/approvals/gate.ts';
import { capsOf, modelsFingerprint } from '#host/runs/budgets/caps.ts';
import { unblockTask } from '#host/state/board/steer.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { closeItem, openBudgetItems, type OpenItem } from '#host/state/inbox/items.ts';
import { readProject, saveProject } from '#host/state/projects/projects.ts';
import { hasSession } from '#host/state/sessions/sessions.ts';
import { insertTopUp } from '#host/state/usage/caps.ts';
import { startTurn } from '#host/work/chat/turns.ts';
import type { WorkContext } from '#host/work/context.ts';
import { dayOf } from '#shared/days.ts';
import type { ItemFields } from '#shared/inbox.ts';
import { PERSON } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { PathNeed } from '#shared/sandbox.ts';

/** Lets the task or the chat go on that was waiting for an item which has now been closed. */
export function goOnAfter(
  host: WorkContext,
  { task, profile, session }: ItemFields,
  actor: string | null,
  said: { note?: string; answer?: string } = {},
): void {
  // A subagent's item is open while its task still runs.
  if (task && readTask(host.board, task).status === 'running') return;
  if (task) return unblockTask(host.board, task, actor, said);
  if (!profile || !session || !host.profiles.has(profile)) return;
  const history = host.sessions.of(profile);
  if (hasSession(history, session)) host.db.afterCommit(() => startTurn(host, { ...history, session }));
}

function allowAlways({ profiles }: WorkContext, { id, profile, detail }: OpenItem<'approval'>): void {
  const { risks, repeatable, passing, tool, command, directory, backend, paths, inside } = detail.approval;
  if (!repeatable || !profile) {
    throw new Refusal(
      `${id} can only be approved once. Do that in the Inbox, or run: troupe inbox approve ${id}`,
      `${id} 只能批准一次。`,
    );
  }
  // An MCP tool is hardly ever called twice with the same arguments.
  const rule =
    risks[0] === 'mcp' ? { tool } : forAnyTask({ tool, command, directory, backend, paths, inside }, passing);
  addRule(profiles, profile, 'allow', rule);
}

export function approveCall(host: WorkContext, item: OpenItem<'approval'>, always: boolean): void {
  if (always) allowAlways(host, item);
  closeItem(host.board, item.id, APPROVED);
  goOnAfter(host, item, PERSON, { answer: always ? 'Allowed always' : 'Allowed once' });
}

// Work that waits on a cap goes on when the cap is topped up, raised or removed, or when its day is over.
// At the cap on calls with no known price, it also tries again with another model or a price.

function hasEased(host: WorkContext, { profile, detail: { cap, models } }: OpenItem<'budget'>): boolean {
  if (cap.day !== null && cap.day !== dayOf()) return true;
  if (models && models !== modelsFingerprint(host, profile)) return true;
  const now = capsOf(host, cap).find(({ unit }) => unit === cap.unit);
  return !now || now.limit > cap.limit || now.unpriced !== cap.unpriced;
}

/** Lets go on all that waits on a cap which has since risen, gone or renewed. Returns when to look again. */
export function resumeFunded(host: WorkContext, actor: string | null = null): number {
  const midnight = new Date().setHours(24, 0, 0, 0);
  let next = Infinity;
  for (const item of openBudgetItems(host.board)) {
    const { cap } = item.detail;
    if (hasEased(host, item)) {
      host.db.transaction(() => {
        closeItem(host.board, item.id, null);
        goOnAfter(host, item, actor);
      });
    } else if (cap.day !== null) next = midnight;
  }
  return next;
}

export function topUp(host: WorkContext, { detail: { cap } }: OpenItem<'budget'>, amount: number): void {
  if (cap.unit === 'tokens' && !Number.isInteger(amount)) {
    throw new Refusal(
      'This budget is in tokens, so give a whole number.',
      '这项预算以 token 计，请填写整数。',
    );
  }
  insertTopUp(host.db, cap, amount);
  resumeFunded(host, PERSON);
}

function allowInProject(
  { board }: WorkContext,
  { id, detail }: OpenItem<'approval'>,
  needs: PathNeed[],
): void {
  if (!detail.approval.project) {
    throw new Refusal(
      `${id} comes from no project. Allow the paths for its agent in the Inbox, or run: troupe inbox approve ${id} --paths`,
      `${id} 不属于任何项目。请改为对该智能体允许这些路径。`,
    );
  }
  const project = readProject(board, detail.approval.project);
  for (const { path, access } of needs) {
    if (access === 'write') mkdirSync(path, { recursive: true });
    const list = access === 'write' ? project.writable : project.readable;
    if (!list.includes(path)) list.push(path);
  }
  saveProject(board, project);
}

export function approvePaths(
  host: WorkContext,
  item: OpenItem<'approval'>,
  scope: 'agent' | 'project',
): void {
  const { id, profile, detail } = item;
  const { needs } = detail.approval;
  if (!needs || !profile) {
    throw new Refusal(
      `${id} offers no path to allow. Approve the command itself in the Inbox, or run: troupe inbox approve ${id}`,
      `${id} 没有可以允许的路径，请直接批准该命令。`,
    );
  }
  if (scope === 'project') allowInProject(host, item, needs);
  else for (const need of needs) allowPath(host.profiles, profile, need);
  closeItem(host.board, id, APPROVED_INSIDE);
  goOnAfter(host, item, PERSON, { answer: 'Allowed always' });
}
