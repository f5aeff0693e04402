// A subagent's row in its profile's history. Its session is `waiting` while it is queued or paused.
import type { Handle, LaunchRequest, Subagent, SubagentResult, SubagentState } from '#shared/subagents.ts';
import { mayBecome } from '#shared/subagents.ts';
import type { Conversation, History } from './histories.ts';

export interface Child extends Omit<Subagent, 'usage' | 'paused'> {
  /** The call that launched it, with the others of its fan-out. */
  readonly batch: string;
  readonly resting: boolean;
}

interface Row extends Omit<Child, 'request' | 'result' | 'resting'> {
  request: string;
  result: string | null;
  resting: 0 | 1;
}

const SELECT = `SELECT id, parent, batch, depth, provider, subagents.model, subagents.state, request, result,
  sessions.state = 'waiting' AS resting, created_at AS createdAt, ended_at AS endedAt
  FROM subagents JOIN sessions USING (id)`;

/** A session, given as the first value, and all the sessions under it. */
export const WITH_BRANCH = `WITH RECURSIVE branch (id) AS
  (SELECT ? UNION ALL SELECT sessions.id FROM sessions JOIN branch ON sessions.parent = branch.id)`;

const frozen = <T>(json: string): T => JSON.parse(json, (_key, value: unknown) => Object.freeze(value)) as T;

const select = ({ db }: History, where: string, ...values: unknown[]): Child[] =>
  db.all<Row>(`${SELECT} WHERE ${where} ORDER BY subagents.rowid`, ...values).map((row) =>
    Object.freeze({
      ...row,
      resting: row.resting === 1,
      request: frozen<LaunchRequest>(row.request),
      result: frozen<SubagentResult | null>(row.result ?? 'null'),
    }),
  );

export const findChild = (history: History, id: string): Child | undefined =>
  select(history, 'id = ?', id)[0];

export const allChildren = (history: History): Child[] => select(history, 'TRUE');

export const allOpenChildren = (history: History): Child[] => select(history, 'ended_at IS NULL');

export const childrenOf = (parent: Conversation): Child[] => select(parent, 'parent = ?', parent.session);

export const openChildrenOf = (parent: Conversation): Child[] =>
  select(parent, 'parent = ? AND ended_at IS NULL', parent.session);

export const descendantsOf = (parent: Conversation): Child[] =>
  select(parent, `parent IN (${WITH_BRANCH} SELECT id FROM branch)`, parent.session);

export const conversationOf = (history: History, { id }: Pick<Child, 'id'>): Conversation => ({
  ...history,
  session: id,
});

export function announceChange(history: History): void {
  history.announce({ type: 'subagents.changed', profile: history.profile });
}

export function insertChild(
  parent: Conversation,
  handle: Handle,
  batch: string,
  request: LaunchRequest,
): void {
  parent.db.run('UPDATE sessions SET parent = ? WHERE id = ?', parent.session, handle.id);
  parent.db.run(
    `INSERT INTO subagents (id, batch, depth, provider, model, state, request)
     VALUES (@id, @batch, @depth, @provider, @model, 'PENDING', @request)`,
    { ...handle, batch, request: JSON.stringify(request) },
  );
  announceChange(parent);
}

/** Its session stays, unlisted, for the sake of what it has spent. */
export function dropChild(history: History, id: string): void {
  history.db.run(`DELETE FROM subagents WHERE id IN (${WITH_BRANCH} SELECT id FROM branch)`, id);
  announceChange(history);
}

/** The only place where a subagent's state changes. A final state comes with its result. */
export function moveChild(history: History, id: string, to: SubagentState, result?: SubagentResult): void {
  const from = findChild(history, id)?.state ?? 'UNKNOWN';
  if (!mayBecome(from, to)) throw new Error(`Subagent ${id} cannot go from ${from} to ${to}.`);
  history.db.run(
    'UPDATE subagents SET state = ?, result = ?, ended_at = ? WHERE id = ?',
    to,
    result ? JSON.stringify(result) : null,
    result ? Date.now() : null,
    id,
  );
  announceChange(history);
}
