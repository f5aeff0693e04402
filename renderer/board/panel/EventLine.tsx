import {
  Archive,
  ArrowRight,
  ArrowUpFromLine,
  Check,
  ClipboardCheck,
  Dot,
  Hand,
  Link2,
  type LucideIcon,
  MessageSquareReply,
  Pencil,
  Play,
  Plus,
  RotateCcw,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskEvent, TaskEventKind, TaskRun } from '#shared/board.ts';
import { defineStrings, say } from '../../i18n.ts';
import { nameOf } from '../../team/Agent.tsx';
import { formatTime } from '../../ui/format.ts';
import { TaskTitle } from '../form/Parents.tsx';
import { outcomeName } from './Runs.tsx';

const sentence = defineStrings<TaskEventKind>('taskEvent', {
  created: ['{{actor}} created it', '{{actor}}创建了任务'],
  edited: ['{{actor}} edited it', '{{actor}}修改了任务'],
  assigned: ['Handed to:', '交给：'],
  linked: ['Now waits for:', '开始等待：'],
  unlinked: ['No longer waits for:', '不再等待：'],
  commented: ['{{actor}} commented', '{{actor}}发表了评论'],
  heartbeat: ['{{actor}} reported progress', '{{actor}}报告了进展'],
  promoted: ['{{actor}} promoted it', '{{actor}}把它转为待办'],
  freed: ['The tasks before it are done', '前置任务已完成'],
  held: ['Held until the tasks before it are done', '暂缓，等待前置任务完成'],
  started: ['{{actor}} started a run', '{{actor}}开始运行'],
  requeued: ['Back in line', '重新排队'],
  blocked: ['Blocked', '受阻'],
  unblocked: ['{{actor}} unblocked it', '{{actor}}让它继续'],
  submitted: ['Handed in. Reviewer:', '提交审核，审核人：'],
  changes_requested: ['{{actor}} asked for changes', '{{actor}}要求修改'],
  completed: ['{{actor}} marked it done', '{{actor}}将它标为完成'],
  rejected: ['Not accepted as done', '未被认定为完成'],
  attached: ['{{actor}} attached a file', '{{actor}}添加了附件'],
  queued: ['{{actor}} put it in the merge queue', '{{actor}}把它加入合并队列'],
  returned: ['The merge queue gave it back', '被合并队列退回'],
  reverted: ['{{actor}} reverted it on:', '{{actor}}在此分支上还原了它：'],
  discarded: ['{{actor}} discarded its work', '{{actor}}丢弃了它的工作'],
  merged: ['{{actor}} merged it into:', '{{actor}}把它合并到：'],
  undone: ['{{actor}} undid its changes', '{{actor}}撤销了它的改动'],
  redone: ['{{actor}} took back an undo', '{{actor}}恢复了被撤销的改动'],
  cleaned: ['{{actor}} cleaned up its files', '{{actor}}清理了它的文件'],
  reopened: ['{{actor}} reopened it', '{{actor}}重新打开了它'],
  archived: ['{{actor}} archived it', '{{actor}}归档了它'],
});

/** `detail` is shown as words below the sentence, unless it is an agent, a task or nothing for a person to read. */
const LOOKS: Partial<Record<TaskEventKind, { icon: LucideIcon; detail?: 'agent' | 'task' | 'none' }>> = {
  created: { icon: Plus },
  edited: { icon: Pencil, detail: 'none' },
  assigned: { icon: ArrowRight, detail: 'agent' },
  linked: { icon: Link2, detail: 'task' },
  unlinked: { icon: Link2, detail: 'task' },
  promoted: { icon: ArrowUpFromLine },
  freed: { icon: Link2 },
  held: { icon: Link2 },
  started: { icon: Play, detail: 'none' },
  requeued: { icon: RotateCcw },
  blocked: { icon: Hand },
  unblocked: { icon: Play },
  submitted: { icon: ClipboardCheck, detail: 'agent' },
  changes_requested: { icon: MessageSquareReply },
  completed: { icon: Check },
  reopened: { icon: RotateCcw },
  archived: { icon: Archive },
};

export function EventLine({ event, runs }: { event: TaskEvent; runs: TaskRun[] }): ReactNode {
  const { kind, actor, detail, phrase, createdAt } = event;
  const { icon: Icon = Dot, detail: means } = LOOKS[kind] ?? {};
  // Hermes counts in seconds, so the run after a requeue may share its time.
  const run = runs.findLast(({ startedAt }) =>
    kind === 'requeued' ? startedAt < createdAt : startedAt <= createdAt,
  );
  const who = actor ?? (kind === 'started' ? run?.profile : undefined);
  return (
    <div className="flex gap-2 px-1 py-1">
      <Icon className="mt-0.75 text-dim" />
      <div className="min-w-0 flex-1 wrap-anywhere [text-autospace:normal]">
        {sentence(kind, { actor: who ? nameOf(who) : 'Troupe' })}{' '}
        {kind === 'requeued' && run?.outcome && `· ${outcomeName(run.outcome)}`}
        {means === 'agent' && nameOf(detail)}
        {means === 'task' && detail && <TaskTitle id={detail} />}
        {!means && detail && <p className="whitespace-pre-wrap text-dim">{phrase ? say(phrase) : detail}</p>}
      </div>
      <time className="shrink-0 text-xs leading-5 text-dim">{formatTime(createdAt)}</time>
    </div>
  );
}
