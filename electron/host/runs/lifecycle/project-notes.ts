// A workspace's own instructions for agents: those of each folder from its repository's root down, with their imports.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import * as paths from 'node:path';
import type { Backend } from '#backends/backend.ts';
import { decodeText, REPLACEMENT } from '#files/text.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { readText } from '#host/base/files/text-file.ts';
import type { RunsContext } from '#host/runs/context.ts';
import { rootOf, type Run } from '#host/runs/run.ts';
import { ENV_FILE } from '#host/workspaces/git/copy-ignored.ts';
import { isHiddenFromAgents } from '#host/workspaces/sandbox/policy.ts';
import { UNREAD_NOTES } from '#host/workspaces/targets/chat-target.ts';
import { withReadyBackend } from '#host/workspaces/targets/ready.ts';
import { type BackendTarget, workingFolder } from '#host/workspaces/targets/target.ts';
import { backendKind } from '#shared/backends.ts';
import { paragraphs } from '#shared/text.ts';

const NAMES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_BYTES = 20_000;
/** Of all files together. Any further ones are only pointed out. */
const MAX_CHARACTERS = 60_000;
const MOST_IMPORTS = 40;
const UNDECODED = `\n(Each ${REPLACEMENT} above stands for text that could not be decoded.)`;

/** A file's text, which is empty if there is none, or null for one that is too long. */
type Found = string | null;

/** Yields each path that it wants read, so that one walk serves this computer, at once, and a remote one. */
type Walk<Result> = Generator<string, Result, Found>;

/** Nearest first, and short of the folders in `stops`: a home folder that is kept in git is nobody's project. */
function foldersUpFrom(path: paths.PlatformPath, folder: string, stops: string[]): string[] {
  const above = path.dirname(folder);
  return above === folder || stops.includes(folder) ? [] : [folder, ...foldersUpFrom(path, above, stops)];
}

/** Such as `@docs/style.md`, outside code. */
const importsIn = (text: string): string[] =>
  Array.from(
    text.replaceAll(/^\s*(```|~~~)[^]*?^\s*\1|`[^`\n]*`/gm, '').matchAll(/(?<=^|\s)@((?:\\ |\S)+)/g),
    ([, name = '']) => name.replaceAll('\\ ', ' ').replace(/[.,;:!?)]+$/, ''),
  );

/** `folders` lead from the root down to the working folder. An import stays inside that root. */
function* notesIn(path: paths.PlatformPath, folders: string[]): Walk<string | undefined> {
  const [root = '', own = root] = [folders[0], folders.at(-1)];
  const [seen, sections] = [new Set<string>(), [] as string[]];
  let imports = 0;

  function* add(file: string): Walk<boolean> {
    if (seen.has(file)) return true;
    const found = yield file;
    const text = found?.trim();
    if (text === '') return false;
    seen.add(file);
    const name = path.relative(own, file);
    const isOwn = NAMES.includes(name);
    if (!text || sections.join().length + text.length > MAX_CHARACTERS) {
      sections.push(`Your working folder has a long ${name}. Read it before you start.`);
      return true;
    }
    const heading = isOwn ? `${name} of your working folder` : `${name}, from your working folder`;
    sections.push(`## ${heading}\n${text}${text.includes(REPLACEMENT) ? UNDECODED : ''}`);
    for (const imported of importsIn(text).map((it) => path.resolve(path.dirname(file), it))) {
      const isAllowed =
        imported.startsWith(path.join(root, path.sep)) && !ENV_FILE.test(path.basename(imported));
      if (isAllowed && (imports += 1) <= MOST_IMPORTS) yield* add(imported);
    }
    return true;
  }

  for (const folder of folders) for (const name of NAMES) if (yield* add(path.join(folder, name))) break;
  return paragraphs(...sections) || undefined;
}

/** `above` are the folder and those above it, and `top` the place of its repository's root among them, or -1. */
const downFrom = (folder: string, above: string[], top: number): string[] =>
  top < 0 ? [folder] : above.slice(0, top + 1).reverse();

export const isRemoteTarget = ({ settings }: BackendTarget): boolean =>
  backendKind(settings.backend).files === 'remote';

export function notesHere(home: string, workspace: string): string | undefined {
  const folder = realPath(workspace);
  const above = foldersUpFrom(paths, folder, [home, homedir()].map(realPath));
  const folders = downFrom(
    folder,
    above,
    above.findIndex((it) => existsSync(paths.join(it, '.git'))),
  );
  function read(file: string): Found {
    const real = realPath(file);
    // A person may link their notes from elsewhere, but an import must not be led out to what a sandbox hides.
    const isLedOut = !NAMES.includes(paths.basename(file)) && pathWithin(folders[0] ?? folder, real) === null;
    if (
      !existsSync(real) ||
      isLedOut ||
      isHiddenFromAgents(home, real) ||
      ENV_FILE.test(paths.basename(real))
    )
      return '';
    const stats = statSync(real);
    return !stats.isFile() ? '' : stats.size > MAX_BYTES ? null : readText(real);
  }
  const walk = notesIn(paths, folders);
  let step = walk.next();
  while (!step.done) step = walk.next(read(step.value));
  return step.value;
}

async function notesOn(backend: Backend): Promise<string | undefined> {
  const { files } = backend;
  const [folder, home] = await Promise.all([backend.resolve('.'), backend.resolve('~')]);
  const above = foldersUpFrom(paths.posix, folder, [home]);
  const marks = await Promise.all(above.map((it) => files.stat(`${it}/.git`).catch(() => null)));
  async function read(file: string): Promise<Found> {
    const info = await files.stat(file).catch(() => null);
    if (info?.kind !== 'file') return '';
    return info.size > MAX_BYTES
      ? null
      : decodeText(await files.read(file, MAX_BYTES)).text.replaceAll('\r\n', '\n');
  }
  const walk = notesIn(paths.posix, downFrom(folder, above, marks.findIndex(Boolean)));
  let step = walk.next();
  while (!step.done) step = walk.next(await read(step.value));
  return step.value;
}

export async function projectNotes(host: RunsContext, run: Run): Promise<string | undefined> {
  const { target } = run.owner;
  if (!isRemoteTarget(target)) return notesHere(host.home, workingFolder(target));
  // A sandbox costs money, and a chat may never need one.
  if (target.settings.backend !== 'ssh' && !rootOf(run).owner.claim) return UNREAD_NOTES;
  // The first tool call says what is wrong with the machine, or asks about its key.
  return withReadyBackend(host, target, async (backend) => {
    const notes = await notesOn(backend);
    const machine = target.settings.backend === 'ssh' && (await backend.describe().catch(() => null));
    return paragraphs(machine && `That machine runs ${machine.os}.`, notes) || undefined;
  }).catch(() => UNREAD_NOTES);
}
