import type { Command } from 'commander';
import { describeFolder, RULE_LISTS, type AllowRule } from '#shared/approvals.ts';
import { action } from './action.ts';
import { listing, oneLine } from './output.ts';

function cellsOf({ rule }: AllowRule): [what: string, where: string] {
  if (typeof rule === 'string') return [rule, 'anywhere'];
  const what = [rule.tool === 'terminal' ? '' : rule.tool, rule.command].filter(Boolean).join(' ');
  const where = [rule.backend, rule.directory && describeFolder(rule.directory).en]
    .filter(Boolean)
    .join(': ');
  return [what, `${where || 'anywhere'}${rule.inside ? ', only inside the sandbox' : ''}`];
}

export function addApprovalCommands(program: Command): void {
  const approvals = program.command('approvals').description('what an agent may always or never do');

  approvals
    .command('list')
    .description('list its standing approvals, and what it is forbidden')
    .action(
      action(async (cli) => {
        const profile = await cli.profile();
        const list = await cli.call('approvals.list', { profile });
        const rows = list.map((it) => [it.id, it.list, ...cellsOf(it).toReversed()]);
        cli.print(
          list,
          listing(['ID', 'RULE', 'WHERE', 'WHAT'], rows, `${profile} has no standing approvals.`),
        );
      }),
    );

  for (const list of RULE_LISTS) {
    approvals
      .command(`${list} <pattern>`)
      .description(`${list} matching commands without asking; * is any text`)
      .action(
        action(async (cli, pattern: string) => {
          const added = await cli.call('approvals.add', { profile: await cli.profile(), list, pattern });
          cli.print(added, `Added ${added.id}: ${list} ${oneLine(pattern)}`);
        }),
      );
  }

  approvals
    .command('revoke <id>')
    .description('remove one from the list')
    .action(
      action(async (cli, id: string) => {
        const revoked = await cli.call('approvals.revoke', { profile: await cli.profile(), id });
        cli.print(revoked, `Revoked ${id}: ${oneLine(cellsOf(revoked)[0])}`);
      }),
    );
}
