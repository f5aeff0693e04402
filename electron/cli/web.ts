import type { Command } from 'commander';
import type { WebStatus } from '#shared/api/web.ts';
import { action, type Cli } from './action.ts';
import { note, table } from './output.ts';

function show(cli: Cli, status: WebStatus): void {
  const rows = [
    ['Search', status.search ?? 'not set up'],
    ['Browser', status.browser ?? 'none found'],
    ['Remembered sites', status.sites.join(', ') || 'none'],
  ];
  cli.print(status, table(rows));
}

async function status(cli: Cli): Promise<void> {
  show(cli, await cli.call('web.status', { profile: await cli.profile() }));
}

async function test(cli: Cli): Promise<void> {
  const hits = await cli.call('web.testSearch', { profile: await cli.profile() });
  cli.print(
    hits,
    table(hits.map(({ title, url }) => [title, url])) || 'The service answered, but found nothing.',
  );
}

async function login(cli: Cli, url: string): Promise<void> {
  const profile = await cli.profile();
  if (process.stderr.isTTY) note('Sign in, then close the browser window.');
  show(cli, await cli.call('browser.signIn', { profile, url }));
}

async function forget(cli: Cli, site: string | undefined, { all = false }: { all?: boolean }): Promise<void> {
  if (all === (site !== undefined)) throw new Error('Name one site to forget, or give --all.');
  show(cli, await cli.call('browser.forget', { profile: await cli.profile(), site }));
}

export function addWebCommands(program: Command): void {
  const group = program.command('web').description("see to an agent's web search and browser");
  group
    .command('status')
    .description('show its search service, browser and remembered sites')
    .action(action(status));
  group.command('test').description('make one search').action(action(test));
  group
    .command('login <url>')
    .description("open the agent's browser, for you to sign in")
    .action(action(login));
  group
    .command('forget [site]')
    .description("remove a site's cookies and storage")
    .option('--all', 'every site')
    .action(action(forget));
}
