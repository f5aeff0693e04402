// state.db. Conversations keep their ids and times, and are stored as Troupe stores its own, so search finds them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { secretMasker } from '#host/agents/masking/mask.ts';
import { subjectOf } from '#host/runs/tools/parse-call.ts';
import { finishCall } from '#host/state/sessions/calls.ts';
import type { Conversation, History } from '#host/state/sessions/histories.ts';
import { appendReply, appendUser } from '#host/state/sessions/messages.ts';
import { hasSession, insertSession, readSession } from '#host/state/sessions/sessions.ts';
import { backdate, countMessages } from '#host/state/transfer/history.ts';
import { dayOf } from '#shared/days.ts';
import type { Session, ToolResult } from '#shared/session.ts';
import { shortened, squeezed } from '#shared/text.ts';
import { giveWay, inSlices } from '../slices.ts';
import { type AgentShare, bring, count, type Plan } from './plan.ts';
import { WHY } from './reasons.ts';
import { jsonOf, recordOf, type Row, type Snapshot, textOf, timeOf } from './snapshot.ts';
import { type Turn, turnsOf } from './turns.ts';
import { planUsage } from './usage.ts';

const TITLE_LENGTH = 80;
const NO_RESULT: ToolResult = { text: 'No result was stored for this call.', isError: true };

/** How Hermes begins a worker's conversation. */
const TASK_PROMPT = /^work kanban task (\S+)/;

export interface Found extends Pick<Session, 'id' | 'source' | 'task' | 'createdAt'> {
  /** Its first words. */
  opening: string;
  provider: string;
  model: string;
  row: Row;
  isEmpty: boolean;
}

/** `tasks` has the task of each earlier conversation: a worker goes on in a new one after compression. */
function describe(source: Snapshot, row: Row, tasks: Map<unknown, string | null>): Found {
  const id = textOf(row.id);
  const createdAt = timeOf(row.started_at) ?? Date.now();
  const turnsUpTo = (limit: number): Turn[] => [
    ...turnsOf(source.rows('messages', ['session_id', id], limit), createdAt),
  ];
  const start = turnsUpTo(3);
  const turns = start.some(({ text }) => text.trim()) ? start : turnsUpTo(-1);
  const opening = squeezed(turns.find(({ text }) => text.trim())?.text ?? '');
  const isSubagent = row.source === 'subagent' || '_delegate_from' in recordOf(jsonOf(row.model_config));
  const inherited = isSubagent ? null : tasks.get(row.parent_session_id);
  const task = TASK_PROMPT.exec(opening)?.[1] ?? inherited ?? null;
  return {
    id,
    opening,
    source: isSubagent ? 'subagent' : task ? 'task' : 'chat',
    task,
    createdAt,
    provider: textOf(row.billing_provider),
    model: textOf(row.model),
    row,
    isEmpty: turns.length === 0,
  };
}

/** Hermes leaves many untitled, and every worker's opens with the same words. */
function titleOf({ taskTitles }: Plan, { row, task, opening, createdAt }: Found): string {
  const choices = [textOf(row.title), (task && taskTitles.get(task)) ?? '', opening];
  return choices.map(squeezed).find(Boolean) ?? dayOf(new Date(createdAt));
}

function appendTurn(conversation: Conversation, { provider, model }: Found, turn: Turn): void {
  const { role, text, images, reasoning, calls, at } = turn;
  const reply = { text, reasoning, calls: calls.map(({ request }) => request), provider, model, usage: null };
  const { id } =
    role === 'user'
      ? appendUser(conversation, { text, images, origin: 'person' })
      : appendReply(conversation, conversation.mask(reply), subjectOf);
  const made = role === 'user' ? [] : calls;
  for (const [position, call] of made.entries())
    finishCall(conversation, { message: id, position }, call.result ?? NO_RESULT);
  backdate(
    conversation,
    id,
    at,
    made.map((call) => call.at),
  );
}

/** A long conversation spans transactions. One that was cut short goes on after the turns that it has. */
function* store(plan: Plan, history: History, source: Snapshot, sessions: Found[]): Generator<void> {
  for (const found of sessions) {
    const conversation = { ...history, session: found.id };
    if (!hasSession(history, found.id)) {
      insertSession(history, {
        ...found,
        title: shortened(history.mask(titleOf(plan, found)), TITLE_LENGTH),
      });
    }
    const stored = countMessages(conversation);
    for (const turn of turnsOf(source.rows('messages', ['session_id', found.id]), found.createdAt).drop(
      stored,
    )) {
      appendTurn(conversation, found, turn);
      yield;
    }
    yield;
  }
}

export async function planConversations(agent: AgentShare): Promise<void> {
  const { plan, name } = agent;
  const { host } = plan;
  const file = join(agent.dir, 'state.db');
  if (!existsSync(file)) return;
  const source = await plan.open(file);
  const keyOf = ({ id }: Found): string => `conversation:${id}`;
  const all: Found[] = [];
  const tasks = new Map<unknown, string | null>();
  for (const row of source.rows('sessions')) {
    const found = describe(source, row, tasks);
    const { id, task, createdAt: startedAt } = found;
    tasks.set(id, task);
    all.push(found);
    if (found.isEmpty) agent.leave(textOf(row.title) || id, WHY.emptyConversation);
    else if (task)
      plan.taskSessions.set(task, [...(plan.taskSessions.get(task) ?? []), { id, profile: name, startedAt }]);
    await giveWay(host);
  }
  planUsage(agent, all);
  const fresh = all.filter((it) => !it.isEmpty && !agent.taken.has(keyOf(it)));
  count(agent, 'conversations', fresh.length);
  bring(agent, fresh.map(keyOf), async () => {
    const history = host.sessions.of(name);
    const quiet = { ...history, announce: () => {}, mask: secretMasker(host.profiles) };
    await inSlices(host, history.db, store(plan, quiet, source, fresh));
    // One event is enough to make the lists load again.
    const session = readSession({ ...history, session: (fresh[0] as Found).id });
    history.announce({ type: 'session.changed', session });
  });
}
