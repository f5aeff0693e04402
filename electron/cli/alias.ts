import type { Command } from 'commander';
import { action, type Cli } from './action.ts';
import { absolutePath } from './paths.ts';

interface Options {
  name?: string;
  dir: string;
  remove?: boolean;
}

async function alias(cli: Cli, given: string | undefined, options: Options): Promise<void> {
  (await import('./attach.ts')).requirePerson();
  const { removeAlias, searchPath, writeAlias } = await import('./alias-script.ts');
  const profile = given ?? (await cli.profile());
  const { name = profile } = options;
  const folder = absolutePath(options.dir);
  if (options.remove) {
    const file = removeAlias(folder, name);
    return cli.print({ profile, name, file }, `Removed ${file}.`);
  }
  await cli.call('profile.show', { profile });
  const command = [process.execPath, ...process.argv.slice(1, 2), '-p', profile];
  const file = writeAlias(folder, name, command, (await cli.call('home.status', {})).home);
  const next = searchPath().includes(folder) ? 'Try' : `Add ${folder} to your PATH, then try`;
  cli.print({ profile, name, file }, `Made ${file}. ${next}: ${name} chat`);
}

export function addAliasCommand(profile: Command): void {
  profile
    .command('alias [name]')
    .description('make a command NAME that stands for: troupe -p NAME')
    .option('--name <command>', "the command's name (default: the agent's)")
    .option('--dir <folder>', 'where to put it', '~/.local/bin')
    .option('--remove', 'remove it instead')
    .action(action(alias));
}
