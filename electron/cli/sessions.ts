import { type Command, Option } from 'commander';
import { writeWhole } from '#files/write.ts';
import { EXPORT_FORMATS, type ExportFormat } from '#shared/api/sessions.ts';
import { RAN_UNSANDBOXED } from '#shared/sandbox.ts';
import { action, type Cli } from './action.ts';
import { addReplyCommands } from './chat/replies.ts';
import { listing, localTime, oneLine } from './output.ts';
import { addSessionChangeCommands } from './session-changes.ts';
import { transcriptText } from './transcript.ts';

interface ExportOptions {
  format: ExportFormat;
  output?: string;
}

async function exportSessions(cli: Cli, named: string[], { format, output }: ExportOptions): Promise<void> {
  const profile = await cli.profile();
  const ids =
    named.length > 0 ? named : (await cli.call('session.list', { profile })).map(({ id }) => id).toReversed();
  const exported: { id: string; text: string }[] = [];
  for (const id of ids)
    exported.push({ id, text: await cli.call('session.export', { profile, session: id, format }) });
  const whole = exported.map(({ text }) => text).join(format === 'markdown' ? '\n' : '');

  if (output) {
    await writeWhole(output, whole);
    cli.print(
      { output, sessions: ids },
      `Wrote ${ids.length} ${ids.length === 1 ? 'session' : 'sessions'} to ${output}.`,
    );
  } else if (whole || cli.json) {
    cli.print(
      format === 'sharegpt' ? exported.map(({ text }) => JSON.parse(text)) : exported,
      whole.trimEnd(),
    );
  }
}

export function addSessionCommands(program: Command): void {
  const sessions = program.command('sessions').description('an agent’s stored chats and task runs');

  sessions
    .command('list')
    .description('list them, newest first')
    .action(
      action(async (cli) => {
        const profile = await cli.profile();
        const list = await cli.call('session.list', { profile });
        const rows = list.map((one) => [
          one.id,
          localTime(one.updatedAt),
          one.task ?? one.source,
          one.unsandboxed ? `${one.state}, no sandbox` : one.state,
          one.title,
        ]);
        cli.print(
          list,
          listing(
            ['ID', 'UPDATED', 'FROM', 'STATE', 'TITLE'],
            rows,
            `${profile} has no sessions; start one with \`troupe -p ${profile} chat\`.`,
          ),
        );
      }),
    );

  sessions
    .command('show <session>')
    .description('print one, with its tool calls')
    .action(
      action(async (cli, id: string) => {
        const { session, messages, queued } = await cli.call('session.show', {
          profile: await cli.profile(),
          session: id,
        });
        const parts = [
          `${session.id}  ${oneLine(session.title)}`,
          session.unsandboxed && `${RAN_UNSANDBOXED.en}. See: troupe -p ${session.profile} backend sandbox`,
          transcriptText(session.profile, messages),
          session.error && `The last turn failed: ${session.error.en}`,
        ];
        cli.print({ ...session, messages, queued }, parts.filter(Boolean).join('\n\n'));
      }),
    );

  sessions
    .command('search <words...>')
    .description('find those with all these words, best first')
    .action(
      action(async (cli, words: string[]) => {
        const query = words.join(' ');
        const hits = await cli.call('session.search', { profile: await cli.profile(), query });
        const entries = hits.map(({ id, updatedAt, title, snippet }) =>
          `${id}  ${localTime(updatedAt)}  ${oneLine(title)}\n  ${oneLine(snippet)}`.trimEnd(),
        );
        cli.print(hits, entries.join('\n') || `No session has "${query}".`);
      }),
    );

  sessions
    .command('export [sessions...]')
    .description('print some, or all, as Markdown or as ShareGPT JSONL')
    .addOption(new Option('--format <format>').choices(EXPORT_FORMATS).default('markdown'))
    .option('-o, --output <file>', 'write to this file')
    .action(action(exportSessions));

  sessions
    .command('compact <session>')
    .description('summarise a chat for its agent, to make room in the context')
    .action(
      action(async (cli, id: string) => {
        const session = await cli.call('chat.compact', { profile: await cli.profile(), session: id });
        cli.print(session, `Compacted ${id}. Its whole history is still there to read and search.`);
      }),
    );

  addReplyCommands(sessions);
  addSessionChangeCommands(sessions);

  sessions
    .command('rename <session> <title>')
    .description('give one another title')
    .action(
      action(async (cli, id: string, title: string) => {
        const session = await cli.call('session.rename', {
          profile: await cli.profile(),
          session: id,
          title,
        });
        cli.print(session, `Renamed ${id}.`);
      }),
    );

  sessions
    .command('delete <session>')
    .description('delete one for good')
    .action(
      action(async (cli, id: string) => {
        await cli.call('session.delete', { profile: await cli.profile(), session: id });
        cli.print({ id }, `Deleted ${id}.`);
      }),
    );
}
