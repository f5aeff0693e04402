import type { Backend } from '#backends/backend.ts';
import type { ToolResult } from '#shared/session.ts';
import { quote } from '#shared/text.ts';
import { collectOutput } from './output.ts';
import type { Args, ToolContext } from './tool.ts';

const FILES_LISTED = 50;

/** One archive, so that many files cost one transfer and scripts stay executable. Returns their folder. */
async function unpack(backend: Backend, archive: string): Promise<string> {
  const file = await backend.writeTemporary('skill', Buffer.from(archive, 'base64'));
  const folder = `${file}.d`;
  const output = collectOutput();
  const end = await backend.start(`mkdir -p ${quote(folder)} && tar -xf ${quote(file)} -C ${quote(folder)}`, {
    mode: 'background',
    onOutput: (chunk) => output.add(chunk),
  }).ended;
  if (end.kind === 'exited' && end.code === 0) return folder;
  throw new Error(`The skill's files could not be copied to your shell: ${await output.render(backend)}`);
}

/** Short enough for a result to stay whole. */
const PART_CHARACTERS = 45_000;

function partOf(text: string, offset: number): string {
  const end = offset + PART_CHARACTERS;
  const more =
    end < text.length ? `\n\n[${text.length - end} more characters: view it again with offset ${end}.]` : '';
  return text.slice(offset, end).toWellFormed() + more;
}

export async function skillView(args: Args<'skill_view'>, context: ToolContext): Promise<ToolResult> {
  const remote = context.settings.backend !== 'local';
  const { text: whole, folder } = await context.fetchSkill({ name: args.name, file: args.file_path, remote });
  const text = partOf(whole, args.offset ?? 0);
  if (!folder) return { text };
  const { path, files, archive } = folder;
  const place = archive
    ? `${await unpack(context.backend, archive)} (a copy; view the skill again if it is gone)`
    : path;
  const more = files.length > FILES_LISTED ? ', …' : '';
  return {
    text: `${text.trimEnd()}\n\nThe skill's files are in ${place}: ${files.slice(0, FILES_LISTED).join(', ')}${more}`,
  };
}
