// The files that an agent is handed: how its model sees them, and how they follow work from a chat to a task.
import { readFileSync, statSync } from 'node:fs';
import { basename, posix, resolve } from 'node:path';
import { withBackend } from '#backends/index.ts';
import { localFiles } from '#backends/local/files.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import type { ModelGate } from '#host/runs/context.ts';
import type { Run } from '#host/runs/run.ts';
import { refusalForModel } from '#host/runs/tool.ts';
import { findGoal } from '#host/state/board/goals.ts';
import { finishedTasksOfChat } from '#host/state/board/lineage.ts';
import { runsOf } from '#host/state/board/run-records.ts';
import { parentsOf, readTask, type TaskRow } from '#host/state/board/tasks.ts';
import { watchedBy } from '#host/state/board/waits.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { readMessages } from '#host/state/sessions/messages.ts';
import { enqueue, markDelivered, wasDelivered } from '#host/state/sessions/queue.ts';
import { attachmentsTarget } from '#host/work/chat/attach.ts';
import type { WorkContext } from '#host/work/context.ts';
import { attachmentsOf, type NamedContent } from '#host/workspaces/files/attachments.ts';
import { taskFolder } from '#host/workspaces/layout.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import { placeOf } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';
import { MAX_IMAGES } from '#shared/api/chat.ts';
import type { Handed } from '#shared/channel.ts';
import { DOCUMENT_LIMITS, documentKindOf } from '#shared/documents.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { Image, Message } from '#shared/session.ts';
import { LIMITS } from '#shared/workspace.ts';
import { filesLeftBy } from './briefs/workspace-files.ts';

/** Before a model call: shows the task's agent the images that are attached to it, each once. */
export const showAttachedImages: ModelGate<WorkContext> = async (host, { owner, conversation, signal }) => {
  const keyOf = (path: string): string => `image:${basename(path)}:${statSync(path).size}`;
  const paths = (owner.claim ? attachmentsOf(host.home, owner.claim.task) : [])
    .filter((path) => documentKindOf(path) === 'image')
    .slice(0, MAX_IMAGES)
    .filter((path) => !wasDelivered(conversation, keyOf(path)));
  if (paths.length === 0) return undefined;

  const files = paths.map((path) => ({ name: basename(path), key: keyOf(path), bytes: readFileSync(path) }));
  const [lines, images]: [string[], Image[]] = [[], []];
  const { withConverter } = await import('#files/documents/converter.ts');
  await withConverter({ workerEntry: host.workers.entry, signal }, async (convert) => {
    for (const { name, bytes } of files) {
      try {
        lines.push(`Image ${images.push(await convert('fitImage', name, bytes))} is the attachment ${name}.`);
      } catch (error) {
        lines.push(phraseOf(error).en);
      }
    }
  });
  if (signal.aborted) return undefined;
  conversation.db.transaction(() => {
    for (const { key } of files) markDelivered(conversation, key);
    enqueue(conversation, { text: lines.join('\n'), images, origin: 'runtime' });
  });
  return undefined;
};

const personsMessages = (conversation: Conversation): Message[] =>
  readMessages(conversation).filter((message) => message.role === 'user' && message.origin === 'person');

/** A message names each of its files on a line of its own, by the path that `attachFile` gave. */
const ATTACHED = /(?:[A-Z]:)?[/\\].*[/\\]attachments[/\\][\da-f]{8}[/\\][^/\\\n]+$/gm;

const pathsIn = (messages: Message[]): string[] => messages.flatMap(({ text }) => text.match(ATTACHED) ?? []);

/** Those that are still there. */
async function readChatFiles(
  host: WorkContext,
  chat: Conversation,
  paths: string[],
): Promise<NamedContent[]> {
  if (paths.length === 0) return [];
  const target = await attachmentsTarget(host, chat.profile, placeOf(chat));
  return withBackend(backendSpec(host.profiles, target), async ({ files }) => {
    const read: NamedContent[] = [];
    for (const path of new Set(paths)) {
      const info = await files.stat(path);
      if (info?.kind !== 'file' || info.size > LIMITS.attachmentBytes) continue;
      read.push({ name: posix.basename(path), content: await files.read(path, LIMITS.attachmentBytes) });
    }
    return read;
  });
}

/** The images and files in the person's last messages to a chat, or `only` in the one with that id. */
export async function handedInChat(
  host: WorkContext,
  chat: Conversation,
  last: number,
  only?: number,
): Promise<NamedContent[]> {
  const messages = personsMessages(chat)
    .filter(({ id }) => id === (only ?? id))
    .slice(-last);
  const files = await readChatFiles(host, chat, pathsIn(messages));
  const images = messages
    .flatMap((message) => (message.role === 'user' && message.images) || [])
    .map(({ mediaType, data }) => ({
      name: mediaType.replace('/', '.'),
      content: Buffer.from(data, 'base64'),
    }));
  // A chat app's image is in its message twice, as a file too.
  return [...files, ...images.filter((image) => !files.some(({ content }) => content.equals(image.content)))];
}

/** A request may be followed by a question and a "yes". What is older is probably about something else. */
const RECENT_MESSAGES = 3;

/** What goes with a task that this run makes: its own task's attachments, or what its chat was just given. */
export async function handedOn(host: WorkContext, { owner, conversation }: Run): Promise<NamedContent[]> {
  if (!owner.claim) return handedInChat(host, conversation, RECENT_MESSAGES);
  return attachmentsOf(host.home, owner.claim.task).map((path) => ({
    name: basename(path),
    content: readFileSync(path),
  }));
}

const MOST_TASKS = 100;

/** Each path that a run may read, with the folder that it must really be in, since an agent can make a link. */
function grantsTo(host: WorkContext, { owner, conversation }: Run): [path: string, folder: string][] {
  const { board, home } = host;
  const resultsOf = (card: TaskRow): [string, string][] => {
    const named = [
      ...runsOf(board, card.id).flatMap(({ artifacts }) => artifacts),
      ...filesLeftBy(board, card),
    ];
    const folders = [taskFolder(home, 'delivered', card.id), card.workspace ?? []].flat();
    return folders.flatMap((folder) => named.map((path): [string, string] => [path, folder]));
  };
  const task = owner.claim?.task;
  if (!task) return finishedTasksOfChat(board, conversation.session, MOST_TASKS).flatMap(resultsOf);
  const folders = [taskFolder(home, 'attachments', task), taskFolder(home, 'briefs', task)];
  const goalFolder = findGoal(board, task)?.folder;
  const others = [task, ...parentsOf(board, task)].map((id) => readTask(board, id));
  return [
    ...[...folders, goalFolder ?? []].flat().map((folder): [string, string] => [folder, folder]),
    ...[...others, ...watchedBy(board, task)].flatMap(resultsOf),
  ];
}

/** For an agent with no file tools: an attachment, a file in its goal's folder, or one that a handoff names. */
export async function readHanded(host: WorkContext, run: Run, given: string): Promise<Handed> {
  const { conversation, owner } = run;
  if (!owner.claim && pathsIn(personsMessages(conversation)).includes(given)) {
    const [file] = await readChatFiles(host, conversation, [given]);
    if (file) return { content: file.content };
  }
  const copies = owner.claim?.lease.copies ?? [];
  const path = resolve(
    owner.target.workspace,
    copies.reduce((it, { here, there }) => it.replace(there, () => here), given),
  );
  const isGranted = grantsTo(host, run).some(
    ([granted, folder]) =>
      pathWithin(granted, path) !== null && pathWithin(realPath(folder), realPath(path)) !== null,
  );
  const info = isGranted && !isHiddenFromAgents(host.home, path) ? await localFiles.stat(path) : null;
  if (info?.kind === 'folder') return { names: await localFiles.list(path) };
  if (info?.kind !== 'file') {
    throw refusalForModel(
      `You were handed no file ${given}. Give the whole path of an attachment, or of a file that a handoff names.`,
    );
  }
  if (info.size > DOCUMENT_LIMITS.fileBytes) throw refusalForModel(`${given} is too large to read.`);
  return { content: await localFiles.read(path, DOCUMENT_LIMITS.fileBytes) };
}
