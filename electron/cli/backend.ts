import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { backendKind } from '#shared/backends.ts';
import { action, type Cli } from './action.ts';
import { showDoing, table } from './output.ts';
import { sandboxText } from './sandbox.ts';

async function list(cli: Cli, { session }: { session?: string }): Promise<void> {
  const places = await cli.call('backend.places', { profile: await cli.profile(), session });
  const rows = places.map(({ id, backend, current }) => [
    current ? '*' : '',
    id,
    backendKind(backend).isolates.en,
  ]);
  cli.print(places, table([['', 'PLACE', 'ISOLATION'], ...rows]));
}

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} Trust it? [y/N] `).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}

async function test(cli: Cli, place: string | undefined, { trust }: { trust?: string }): Promise<void> {
  const profile = await cli.profile();
  const stopShowing = cli.on((event) => {
    if (event.type === 'backend.progress' && event.profile === profile) showDoing(event.doing);
  });
  const found = await cli.call('backend.test', { profile, place, trust }).finally(stopShowing);
  if (found.kind === 'reached') {
    const { user, os, folder } = found;
    return cli.print({ user, os, folder }, `${user} · ${os} · ${folder}`);
  }
  const news = `${found.host} is not a known host yet. Its key's fingerprint is ${found.fingerprint}.`;
  if (await agrees(news)) return test(cli, place, { trust: found.fingerprint });
  throw new Error(`${news} If that is right, add: --trust ${found.fingerprint}`);
}

async function sandbox(cli: Cli): Promise<void> {
  const found = await cli.call('backend.sandbox', { profile: await cli.profile() });
  cli.print(found, sandboxText(found));
}

async function move(cli: Cli, session: string, place: string): Promise<void> {
  await cli.call('backend.switch', { profile: await cli.profile(), session, place });
  cli.print({ session, place }, `${session} now works on ${place}.`);
}

async function reset(cli: Cli): Promise<void> {
  const result = await cli.call('backend.reset', { profile: await cli.profile() });
  cli.print(result, `Containers removed: ${result.removed}.`);
}

async function release(cli: Cli, id: string): Promise<void> {
  await cli.call('task.release', { id });
  cli.print({ id }, `Released ${id}.`);
}

export function addBackendCommands(program: Command): void {
  const group = program.command('backend').description('see and test where an agent works');
  group
    .command('list')
    .description('list the places that its chats can work in')
    .option('--session <id>', 'mark the place of this chat')
    .action(action(list));
  group
    .command('test [place]')
    .description("show the far side's user, system and folder")
    .option('--trust <fingerprint>', 'accept a new SSH host that has this key')
    .action(action(test));
  group
    .command('sandbox')
    .description('show what its sandbox lets it write, read and reach')
    .action(action(sandbox));
  group.command('switch <session> <place>').description('move one chat').action(action(move));
  group.command('reset').description('remove its Docker containers').action(action(reset));
  group
    .command('release <task>')
    .description('let a task go on although its backend is out of reach')
    .action(action(release));
}
