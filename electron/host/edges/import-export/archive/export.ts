// Only what is named here goes into an archive.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { secretMasker } from '#host/agents/masking/mask.ts';
import { FILES } from '#host/agents/profiles/layout.ts';
import { secretNames } from '#host/agents/profiles/secrets.ts';
import { editEnv } from '#host/agents/secrets/env-file.ts';
import { pathWithin, realPath } from '#host/base/files/paths.ts';
import { PRIVATE } from '#host/base/files/text-file.ts';
import { MEMORY_FILES } from '#host/capabilities/memory/file.ts';
import { filesToCopy } from '#host/capabilities/skills/folder.ts';
import { listSkills } from '#host/capabilities/skills/library.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { listSchedules } from '#host/state/schedules/schedules.ts';
import { ownFilesOf } from '#host/workspaces/layout.ts';
import type { ExportReport } from '#shared/api/import-export.ts';
import { SIGN_IN_SECRET } from '#shared/mcp.ts';
import { answerOf, Refusal } from '#shared/refusal.ts';
import { type Leave, leaving, unlessUnreadable } from '../left-out.ts';
import { withScratch } from '../slices.ts';
import { addBoard } from './export-board.ts';
import { configOf } from './export-config.ts';
import { FORMAT, HISTORY, MANIFEST, manifest } from './format.ts';
import { exportHistory } from './masked-copy.ts';
import { add, addFile, type Packing, save, type Wanted } from './packing.ts';
import { WHY } from './reasons.ts';

async function addAgent(packing: Packing, name: string, leave: Leave): Promise<void> {
  const { host, wanted } = packing;
  const { profiles } = host;
  const place = (file: string): Promise<string> => add(packing, `agents/${name}/${file}`);
  await writeFile(await place(FILES.config), configOf(packing, name, leave), { mode: PRIVATE });
  if (wanted.secrets) {
    const secrets = Object.entries(profiles.secrets(name)).filter(([it]) => !SIGN_IN_SECRET.test(it));
    editEnv(await place(FILES.secrets), Object.fromEntries(secrets));
  } else for (const secret of secretNames(profiles, name)) leave(secret, WHY.secret);

  const paths = [FILES.persona, FILES.identity, ...(wanted.history ? MEMORY_FILES : [])];
  for (const { name: skill, path } of listSkills(profiles, name)) {
    const files = path ? await unlessUnreadable(leave, skill, () => filesToCopy(path)) : [];
    for (const file of files ?? []) paths.push(`${pathWithin(profiles.dir(name), path ?? '')}/${file}`);
  }
  for (const path of paths) {
    const reason = await addFile(packing, join(profiles.dir(name), path), `agents/${name}/${path}`);
    if (reason) leave(path, reason);
  }
  for (const folder of ['workspace', 'plans', 'chat-files'].map((it) => join(profiles.dir(name), it)))
    if (existsSync(folder) && readdirSync(folder).length > 0) leave(folder, WHY.folder);
  if (wanted.history && host.sessions.existing().includes(name)) {
    await exportHistory(packing, name, await place(HISTORY));
  }
}

function requireTarget(home: string, { file, replace }: Wanted): void {
  const found = statSync(file, { throwIfNoEntry: false });
  const hasFolder = isAbsolute(file) && statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory();
  if (!hasFolder || (found && !found.isFile()) || ownFilesOf(home)(realPath(file))) {
    throw new Refusal(
      `The archive cannot be saved as ${file}. Give a new file's name, in a folder that exists.`,
      `无法将归档保存为 ${file}。请在已存在的文件夹中指定一个新文件名。`,
    );
  }
  if (found && !replace) {
    throw new Refusal(
      `${file} is there already. Pick another name, or replace it with --force.`,
      `${file} 已存在。请换一个名称。`,
    );
  }
}

export function exportArchive(host: EdgesContext, wanted: Wanted): Promise<ExportReport> {
  const { profiles, board } = host;
  const names = wanted.profile === undefined ? profiles.names() : [wanted.profile];
  names.forEach(profiles.require);
  requireTarget(host.home, wanted);
  return withScratch(host.home, async (scratch) => {
    // A keychain that was locked when masking first asked it may be open now.
    for (const name of names) await answerOf(() => profiles.secrets(name));
    const mask = secretMasker(profiles);
    const packing: Packing = { host, wanted, scratch, mask, paths: [] };
    const report: ExportReport = { file: wanted.file, agents: names, tasks: 0, leftOut: [] };
    const agents = names.map((name) => ({
      name,
      withheld: wanted.secrets ? [] : secretNames(profiles, name).filter((it) => !SIGN_IN_SECRET.test(it)),
      schedules: listSchedules(board, name).map((it) => ({
        ...it,
        name: mask(it.name),
        prompt: mask(it.prompt),
        condition: it.condition && mask(it.condition),
        checks: mask(it.checks),
      })),
    }));
    await writeFile(
      await add(packing, MANIFEST),
      JSON.stringify(manifest.parse({ format: FORMAT, agents }), null, 2),
    );
    for (const name of names) await addAgent(packing, name, leaving(report.leftOut, name));
    if (wanted.profile === undefined) report.tasks = await addBoard(packing, leaving(report.leftOut, null));
    await save(packing);
    return report;
  });
}
