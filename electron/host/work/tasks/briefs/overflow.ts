// What does not fit the model's window is cut, and kept whole in a file in the task's `briefs` folder.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText, writeText } from '#host/base/files/text-file.ts';
import { fitted, sizeOf, startOf } from '#host/base/utils/fit.ts';
import { LEAST_ROOM, narrowRoom, roomIn } from '#host/runs/room.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { lastReplyId, readMessagesFrom, removeFrom, rewriteMessage } from '#host/state/sessions/messages.ts';
import { forgetAllTold } from '#host/state/sessions/queue.ts';
import type { WorkContext } from '#host/work/context.ts';
import { taskFiles } from '#host/workspaces/files/attachments.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import type { WorkspaceLease } from '#host/workspaces/leases/lease.ts';
import type { RunEnd } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Message } from '#shared/session.ts';
import { paragraphs, quoted } from '#shared/text.ts';
import { asSeenFrom } from './workspace-files.ts';

/** A session of a task, where it works. */
export interface Reader {
  task: string;
  conversation: Conversation;
  lease: WorkspaceLease;
}

const HOW_TO_READ =
  'Some of the above was cut to fit your context. Read the files that you need, with a file tool or by giving kanban_show a file’s name as `file`.';

/** `read_file` shows only the start of a longer line. */
const LONGEST_LINE = 2000;
const PIECE = /.{1,1500}(?: |$)|.{1,1000}/gsu;

const withShortLines = (text: string): string =>
  text
    .split('\n')
    .flatMap((line) => (line.length > LONGEST_LINE ? (line.match(PIECE) ?? []) : line))
    .join('\n');

export function keepInFile(home: string, { task, lease }: Reader, whole: string): string {
  const folder = taskFolder(home, 'briefs', task);
  const file = join(folder, `${hash('sha1', whole).slice(0, 10)}.md`);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) writeText(file, withShortLines(whole));
  return `All of it is in ${asSeenFrom(lease, file)}`;
}

/** One message of `parts`. When they do not all fit, the essential ones come first, and may take half of the room. */
export function fitBrief(
  { home, profiles }: WorkContext,
  reader: Reader,
  parts: { text: string; essential?: boolean }[],
): string {
  const all = parts.map(({ text }) => text);
  const size = sizeOf(all);
  if (size <= LEAST_ROOM || size <= roomIn(profiles, reader.conversation)) return paragraphs(...all);

  const room = roomIn(profiles, reader.conversation) - sizeOf([HOW_TO_READ]);
  const keep = (whole: string): string => keepInFile(home, reader, whole);
  // Masked first, since a cut could leave half of a secret.
  const masked = reader.conversation.mask(parts);
  const [essential = [], others = []] = [true, false].map((wanted) =>
    masked.filter((part) => Boolean(part.essential) === wanted).map(({ text }) => text),
  );
  const first = fitted(essential, Math.max(room / 2, room - sizeOf(others)), keep);
  return [...first, ...fitted(others, room - sizeOf(first), keep), HOW_TO_READ].join('\n\n');
}

/** What Troupe has told the session since the model last answered, but for summaries of its history. */
const unanswered = (conversation: Conversation): Message[] =>
  readMessagesFrom(conversation, (lastReplyId(conversation) ?? 0) + 1, -1).filter(
    (message) => message.role === 'user' && message.origin === 'runtime' && !message.compaction,
  );

const sizeOfAll = (messages: Message[]): number => sizeOf(messages.map(({ text }) => text));

/** Before a run: what was too long for an earlier one is not sent again as it is. */
export function refitBrief(host: WorkContext, reader: Reader): void {
  const { conversation } = reader;
  const waiting = unanswered(conversation);
  const size = sizeOfAll(waiting);
  if (size <= LEAST_ROOM || size <= roomIn(host.profiles, conversation)) return;
  conversation.db.transaction(() => {
    if (lastReplyId(conversation) === undefined) {
      // The model has heard nothing yet, so it is briefed afresh, on the task as it is now.
      removeFrom(conversation, 0);
      return forgetAllTold(conversation);
    }
    const keep = (whole: string): string => `${keepInFile(host.home, reader, whole)}. ${HOW_TO_READ}`;
    const room = roomIn(host.profiles, conversation);
    for (const { id, text } of waiting) {
      const share = Math.max(LEAST_ROOM / 2, Math.floor((room * sizeOf([text])) / size));
      rewriteMessage(conversation, id, fitted([text], share, keep).join(''));
    }
  });
}

/** A model whose window was not known has refused its brief. That is nobody's failure, if a shorter one can be sent. */
export function unlessBriefTooLong(conversation: Conversation, end: RunEnd): RunEnd {
  if (end.kind !== 'model_failed' || end.failure.kind !== 'overflow') return end;
  const sent = sizeOfAll(unanswered(conversation));
  return narrowRoom(conversation, sent, end.failure.contextWindow) ? { kind: 'halted' } : end;
}

export function readBriefFile(home: string, task: string, name: string): string {
  const file = taskFiles(home, 'briefs', task).find((path) => basename(path) === basename(name));
  if (file) return readText(file);
  throw new Refusal(
    `Your brief has no file ${quoted(name)}. Give a name that it mentions.`,
    `任务说明中没有文件 ${quoted(name)}。`,
  );
}

/** As much as `read_file` gives at once. */
const PAGE_BYTES = 40_000;

/** For a tool's result: as much as fits from `offset` on, and how to go on. */
export function pageOf(
  { profiles }: WorkContext,
  conversation: Conversation,
  whole: string,
  offset = 0,
): string {
  const text = conversation.mask(whole);
  if (offset > 0 && offset >= text.length) return `It ends at offset ${text.length}.`;
  const page = startOf(text.slice(offset), Math.min(PAGE_BYTES, roomIn(profiles, conversation)));
  const next = offset + page.length;
  return paragraphs(
    page.toWellFormed(),
    next < text.length && `[Characters ${offset}-${next} of ${text.length}. Go on with offset ${next}.]`,
  );
}
