import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { Argument, type Command } from 'commander';
import { exactText } from '#files/text.ts';
import { MAX_SECRET_LENGTH } from '#shared/profile.ts';
import { SECRET_STORES } from '#shared/settings.ts';
import { action, type Cli } from './action.ts';

/** Asks on the terminal, without showing what is typed. */
async function ask(key: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(`Value of ${key} (hidden): `);
  try {
    return await terminal.question('');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}

async function readPiped(): Promise<string> {
  const chunks: Buffer[] = [];
  let isCut = false;
  for await (const chunk of process.stdin) {
    chunks.push(chunk as Buffer);
    // The host refuses it; there is no need to read the rest. A character takes up to four bytes.
    if ((isCut = Buffer.concat(chunks).length > (MAX_SECRET_LENGTH + 4) * 4)) break;
  }
  const value = exactText(Buffer.concat(chunks), { isCut });
  // A key is too short to guess an encoding by, and nobody would see that the guess was wrong.
  if (!value?.encoding.startsWith('UTF'))
    throw new Error(
      'The value is binary, or cannot be decoded as text. Nothing was saved. Give it in base64 or UTF-8.',
    );
  // The line end that `echo` or an editor adds is no part of the value.
  return value.text.replace(/\r?\n$/, '');
}

async function list(cli: Cli): Promise<void> {
  const profile = await cli.profile();
  const names = await cli.call('secret.list', { profile });
  cli.print(names, names.join('\n') || `${profile} has no secrets.`);
}

async function set(cli: Cli, key: string): Promise<void> {
  const profile = await cli.profile();
  const value = process.stdin.isTTY ? await ask(key) : await readPiped();
  await cli.call('secret.set', { profile, key, value });
  cli.print({ profile, key }, `Saved ${key} for ${profile}.`);
}

async function unset(cli: Cli, key: string): Promise<void> {
  const profile = await cli.profile();
  await cli.call('secret.unset', { profile, key });
  cli.print({ profile, key }, `Removed ${key} from ${profile}.`);
}

async function move(cli: Cli, store: (typeof SECRET_STORES)[number]): Promise<void> {
  const profile = await cli.profile();
  await cli.call('secret.move', { profile, store });
  const place = store === 'file' ? 'its .env file' : 'the system keychain';
  cli.print({ profile, store }, `The secrets of ${profile} are kept in ${place}.`);
}

export function addSecretCommands(program: Command): void {
  const group = program.command('secret').description("manage an agent's keys and tokens");
  group.command('list').description('list their names; a value is never shown').action(action(list));
  group
    .command('set <key>')
    .description("save one; the value comes on stdin, to keep it out of your shell's history")
    .action(action(set));
  group.command('unset <key>').description('remove one').action(action(unset));
  group
    .command('move')
    .addArgument(new Argument('<store>').choices(SECRET_STORES))
    .description('keep them all in the system keychain, or in .env')
    .action(action(move));
}
