import type { Command } from 'commander';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { describeIgnored } from '#shared/sandbox.ts';
import { action, type Cli } from './action.ts';
import { note } from './output.ts';
import { warnOfFallback } from './sandbox.ts';

/** The team's settings are the home's, whichever agent is in use. */
async function ownerOf(cli: Cli, key: string | undefined): Promise<string> {
  const { isHomeKey } = await import('#shared/setting-keys.ts');
  return key && isHomeKey(key) ? (cli.namedProfile ?? DEFAULT_PROFILE) : cli.profile();
}

async function get(cli: Cli, key: string | undefined): Promise<void> {
  const profile = await ownerOf(cli, key);
  const value = await cli.call('config.get', { profile, key });
  if (value === null)
    throw new Error(`${key} is not set for ${profile}; \`troupe config get\` shows what is.`);
  const { valueText } = await import('./config-value.ts');
  cli.print(value, valueText(value));
  const { problem } = await cli.call('profile.show', { profile });
  if (problem) note(`${problem.en} Until then the last good settings apply.`);
}

async function set(cli: Cli, key: string, text: string): Promise<void> {
  const profile = await ownerOf(cli, key);
  const { parseValue } = await import('./config-value.ts');
  const { hints } = await cli.call('config.set', { profile, values: { [key]: parseValue(key, text) } });
  cli.print({ profile, key }, `Set ${key} for ${profile}.`);
  for (const hint of hints) note(hint.en);
  // Choosing a model is the command line's set-up.
  if (key === 'model.default' || key === 'terminal.sandbox') await warnOfFallback(cli, profile);
  if (key === 'terminal.writable' || key === 'terminal.readable') {
    const sandbox = await cli.call('backend.sandbox', { profile });
    for (const { path, ignored } of sandbox[key === 'terminal.writable' ? 'writable' : 'readable'])
      if (ignored) note(describeIgnored(path).en);
  }
}

async function unset(cli: Cli, key: string): Promise<void> {
  const profile = await ownerOf(cli, key);
  await cli.call('config.set', { profile, values: { [key]: null } });
  cli.print({ profile, key }, `Unset ${key} for ${profile}.`);
}

export function addConfigCommands(program: Command): void {
  const group = program.command('config').description("read and change an agent's settings");
  group.command('get [key]').description('print one setting, or all; keys are hidden').action(action(get));
  group
    .command('set <key> <value>')
    .description("change a setting, as in: model.default gpt-5, or toolsets '[terminal, file]'")
    .action(action(set));
  group.command('unset <key>').description('go back to the default').action(action(unset));
}
