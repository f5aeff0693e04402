import type { Command } from 'commander';
import type { NetworkStatus } from '#shared/api/network.ts';
import { action, type Cli } from './action.ts';

const SOURCES: Record<NetworkStatus['source'], string> = {
  setting: 'the setting network.proxy',
  environment: 'the environment',
  system: 'the system, as the app last saw it',
};

function show(cli: Cli, status: NetworkStatus): void {
  const direct = status.someThrough ? `Direct, but some addresses through ${status.someThrough}` : 'Direct';
  cli.print(
    status,
    `${status.proxy ? `Through ${status.proxy}` : direct}. Set by ${SOURCES[status.source]}.`,
  );
}

export function addNetworkCommands(program: Command): void {
  const group = program.command('network').description("see and set the team's proxy");
  group
    .command('status [url]')
    .description('show the route to the internet, or to one address')
    .action(action(async (cli, url?: string) => show(cli, await cli.call('network.status', { url }))));
  group
    .command('proxy <address>')
    .description('use this proxy; "none" connects directly, and "auto" follows the environment or the system')
    .action(
      action(async (cli, address: string) =>
        show(cli, await cli.call('network.setProxy', { proxy: address === 'auto' ? null : address })),
      ),
    );
}
