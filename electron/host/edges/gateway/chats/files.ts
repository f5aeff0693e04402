// Files on their way to an agent, and from one.
import { readFile, stat } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { withBackend } from '#backends/index.ts';
import { decodeText } from '#files/text.ts';
import { maskSecrets } from '#host/agents/masking/mask.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { attachFile } from '#host/work/chat/attach.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import { backendSpec, type BackendTarget } from '#host/workspaces/targets/target.ts';
import { IMAGE_TYPES, MAX_FILE_BYTES, MAX_IMAGES } from '#shared/api/chat.ts';
import type { Params } from '#shared/api/index.ts';
import { backendKind } from '#shared/backends.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import type { IncomingFile } from '../bots/adapter.ts';

/** What every provider takes. */
const MAX_IMAGE_BYTES = 3 * 2 ** 20;
const MAX_MIB = MAX_FILE_BYTES / 2 ** 20;

const MEDIA_LINE = /^[ \t]*MEDIA:[ \t]*(\S.*)$/gm;

const tooLarge = (name: string): Refusal =>
  new Refusal(`${name} is larger than the limit of ${MAX_MIB} MB.`, `${name} 超过了 ${MAX_MIB} MB 的上限。`);

async function fetchFile({ name, size, download }: IncomingFile): Promise<Buffer> {
  if (size > MAX_FILE_BYTES) throw tooLarge(name);
  try {
    const response = await download();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    const { en, zh } = phraseOf(error);
    throw new Refusal(
      `${name} could not be fetched (${en}). Send it again.`,
      `无法获取 ${name}（${zh}）。请重新发送。`,
    );
  }
}

type SendableImage = NonNullable<Params<'chat.send'>['images']>[number];

/** Each file is copied to where the agent works, and the model also sees an image. */
export async function takeFiles(
  host: WorkspacesContext,
  profile: string,
  place: string | undefined,
  files: IncomingFile[],
): Promise<{ notes: string[]; images: SendableImage[] }> {
  const notes: string[] = [];
  const images: SendableImage[] = [];
  for (const file of files) {
    const content = await fetchFile(file);
    const name =
      file.name
        .replaceAll(/[/\\:\p{Cc}]|^\.+$/gu, '_')
        .slice(-80)
        .toWellFormed() || 'file';
    notes.push(`Attached: ${await attachFile(host, profile, place, name, content)}`);
    const mediaType = IMAGE_TYPES.find((type) => type === file.mediaType);
    if (mediaType && content.length <= MAX_IMAGE_BYTES && images.length < MAX_IMAGES)
      images.push({ mediaType, data: content.toString('base64') });
  }
  return { notes, images };
}

/** A file on an agent's backend. */
export interface AgentFile {
  profile: string;
  /** The outbox stores it under this name. */
  site: Omit<BackendTarget, 'profile'>;
  path: string;
}

export const mediaIn = (said: string): { text: string; paths: string[] } => ({
  text: said.replaceAll(MEDIA_LINE, '').trim(),
  paths: [...said.matchAll(MEDIA_LINE)].map(([, path = '']) => path.trim()),
});

const slashed = (path: string): string => posix.normalize(path.replaceAll('\\', '/'));

/** One of a task's results, on this machine. */
export interface HandedInFile {
  workspace: string | null;
  path: string;
}

interface Sendable {
  name: string;
  content: Buffer;
}

/** Sending skips approvals, so a file has to be of the agent's work and hold no secret. Any other has no `size`. */
async function readIfSendable(
  profiles: Profiles,
  shown: string,
  size: number | null,
  read: () => Promise<Buffer>,
): Promise<Buffer> {
  if (!size) {
    throw new Refusal(
      `${shown} was not sent: it is empty, or is no file in the agent’s working folder.`,
      `${shown} 未发送：它是空的，或不是智能体工作文件夹中的文件。`,
    );
  }
  if (size > MAX_FILE_BYTES) throw tooLarge(shown);
  const content = await read();
  // Without its NULs, a key shows in UTF-16 that has no BOM, too.
  const readings = [content.toString().replaceAll('\0', ''), decodeText(content).text];
  if (readings.some((text) => maskSecrets(profiles, text) !== text))
    throw new Refusal(`${shown} was not sent: it holds a secret.`, `${shown} 未发送：其中含有密钥。`);
  return content;
}

export async function readAgentFile(
  profiles: Profiles,
  { profile, site, path }: AgentFile,
): Promise<Sendable> {
  return withBackend(backendSpec(profiles, { ...site, profile }), async (backend) => {
    const isHere = backendKind(site.settings.backend).files === 'here';
    // Here it is read with no sandbox, so a link must not lead out of the folder.
    const real = (it: string): string => (isHere ? realPath(it) : it);
    const named = await backend.resolve(path);
    const full = real(named);
    const folders = [await backend.resolve(site.workspace), join(profiles.home, 'kanban')].map(real);
    const isInside = folders.some((folder) => slashed(full).startsWith(slashed(`${folder}/`)));
    const info =
      isInside && !(isHere && isHiddenFromAgents(profiles.home, full))
        ? await backend.files.stat(full)
        : null;
    const size = info?.kind === 'file' ? info.size : null;
    const content = await readIfSendable(profiles, path, size, () =>
      backend.files.read(full, MAX_FILE_BYTES),
    );
    return { name: posix.basename(slashed(named)), content };
  });
}

async function readHandedIn(profiles: Profiles, { workspace, path }: HandedInFile): Promise<Sendable> {
  const [name, real] = [basename(path), realPath(path)];
  const isInside = [workspace, join(profiles.home, 'kanban')].some(
    (folder) => folder && pathWithin(realPath(folder), real),
  );
  const info =
    isInside && !isHiddenFromAgents(profiles.home, real) ? await stat(real).catch(() => null) : null;
  if (info?.isDirectory())
    throw new Refusal(
      `${name} is a folder. Open it from the task in Troupe.`,
      `${name} 是文件夹，请在 Troupe 的任务中打开。`,
    );
  const size = info?.isFile() ? info.size : null;
  return { name, content: await readIfSendable(profiles, name, size, () => readFile(real)) };
}

export const readFileToSend = (profiles: Profiles, file: AgentFile | HandedInFile): Promise<Sendable> =>
  'site' in file ? readAgentFile(profiles, file) : readHandedIn(profiles, file);
