import type { Command } from 'commander';
import { action } from './action.ts';

export function addGatewayCommands(program: Command): void {
  const gateway = program.command('gateway').description('the team without windows');

  gateway
    .command('run')
    .description('keep the team working until stopped')
    .action(
      action(async (cli) => {
        const { promise: stopped, resolve: stop } = Promise.withResolvers<void>();
        cli.onInterrupt(stop);
        const { home } = await cli.call('home.status', {});
        cli.print(
          { running: true, pid: process.pid, home },
          `The gateway is running on ${home} (pid ${process.pid}). Ctrl-C stops it; its tasks resume later.`,
        );
        await stopped;
      }, 'gateway'),
    );

  gateway
    .command('status')
    .description('say whether it is running')
    .action(
      action(async (cli) => {
        const { home, host, dispatching } = await cli.call('home.status', {});
        const running = host.role === 'gateway';
        const otherwise = dispatching
          ? `No gateway is running, but ${host.role === 'app' ? 'the app' : '`troupe kanban run`'} is working the board.`
          : 'No gateway is running; start one with `troupe gateway run`.';
        cli.print(
          { running, pid: running ? host.pid : null, home, dispatching },
          running ? `The gateway is running on ${home} (pid ${host.pid}).` : otherwise,
        );
      }),
    );
}
