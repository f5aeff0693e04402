// Each reason for which a card waits, worded with the action that would free it.
import type { TaskRow } from '#host/state/board/tasks.ts';
import { type OpenItem, publicItem } from '#host/state/inbox/items.ts';
import type { Waiting, WaitingKind } from '#shared/board.ts';
import { nextStep } from '#shared/inbox.ts';
import type { ModelFailure } from '#shared/model.ts';
import type { Phrase } from '#shared/refusal.ts';

const because = (kind: WaitingKind, en: string, zh: string, until?: number): Waiting => ({
  kind,
  message: en,
  phrase: { en, zh },
  until,
});

function parents(unfinished: TaskRow[]): Waiting {
  const archived = unfinished.find(({ status }) => status === 'archived');
  if (archived) {
    return because(
      'parents',
      `Waits for “${archived.title}”, which was archived unfinished. Reopen or unlink it.`,
      `等待“${archived.title}”，但它未完成就被归档了。请重新打开它或解除关联。`,
    );
  }
  const [only, ...others] = unfinished;
  return only && others.length === 0
    ? because('parents', `Waits for “${only.title}”`, `等待“${only.title}”`)
    : because('parents', `Waits for ${unfinished.length} tasks`, `等待 ${unfinished.length} 个任务`);
}

export const waiting = {
  parents,
  triage: because(
    'triage',
    'An idea. Promote it when it is ready to be worked on.',
    '还只是个想法。准备好后请将它转为待办。',
  ),
  draft: because(
    'draft',
    'A draft. It starts with the plan of its goal.',
    '这是草案，将随所属目标的计划一起开始。',
  ),
  unassigned: because(
    'unassigned',
    'No agent has this task. Assign it to one.',
    '尚未分配。请把它交给一个智能体。',
  ),
  review: because(
    'person',
    'Waits for your review. Approve it, or request changes.',
    '等待你审核。请批准，或要求修改。',
  ),
  paused: because('paused', 'The team is paused. Resume it to go on.', '团队已暂停。恢复后即可继续。'),
  stopping: because('stopping', 'Its last run is still ending.', '上一次运行正在结束。'),
  merging: because('merging', 'Waits for its tasks to be merged.', '等待其任务合并完成。'),
  noDispatcher: because(
    'no_dispatcher',
    'Nothing is working the board. Open the app, or run: troupe kanban run',
    '当前没有程序在处理看板。请打开应用，或运行 troupe kanban run。',
  ),
  /** The reason is often an agent's own words, so `next` adds the command that frees the task. */
  person: (id: string, { en, zh }: Phrase, item: OpenItem | undefined): Waiting => ({
    ...because('person', en, zh),
    next: item ? nextStep(publicItem(item)) : `Go on with \`troupe kanban unblock ${id}\`.`,
  }),
  outOfReach: (id: string, { en, zh }: Phrase): Waiting =>
    because(
      'out_of_reach',
      `Its backend is out of reach, so its last run may still be going there. (${en}) Wait for it, release the task in the app, or run: troupe backend release ${id}`,
      `无法连接它的运行环境，上一次运行可能仍在那边执行（${zh}）。请等待恢复，或直接放行。`,
    ),
  budget: ({ en, zh }: Phrase): Waiting => because('budget', en, zh),
  missingProject: ({ en, zh }: Phrase): Waiting => because('missing_project', en, zh),
  noModel: ({ en, zh }: Phrase): Waiting => because('no_model', en, zh),
  missingProfile: (name: string): Waiting =>
    because(
      'missing_profile',
      `The agent ${name} was deleted. Assign the task to another.`,
      `智能体 ${name} 已被删除。请改交给其他智能体。`,
    ),
  teamFull: (limit: number): Waiting =>
    because(
      'capacity',
      `Waits for a free place: the team works on ${limit} at a time.`,
      `等待空位：团队同时最多处理 ${limit} 个任务。`,
    ),
  agentFull: (name: string, limit: number): Waiting =>
    because(
      'capacity',
      `Waits for ${name}, who works on ${limit} at a time.`,
      `等待 ${name}：它同时最多处理 ${limit} 个任务。`,
    ),
  workspace: (other: string): Waiting =>
    because(
      'workspace',
      `Waits for “${other}”, which is working in the same folder.`,
      `等待“${other}”：它正在同一个文件夹里工作。`,
    ),
  setUp: (command: string): Waiting => because('set_up', `Setting up: ${command}`, `正在准备：${command}`),
  backoff: (until: number): Waiting =>
    because('backoff', 'The last run failed. It will be tried again.', '上次运行失败，稍后会重试。', until),
  provider: ({ kind, message }: ModelFailure, until: number): Waiting =>
    because(kind === 'unreachable' ? 'unreachable' : 'rate_limit', message.en, message.zh, until),
};
