import type { Command } from 'commander';
import { resolveHome } from '#host/base/utils/home.ts';
import type { Finding } from '#shared/api/maintenance.ts';
import { action } from './action.ts';
import { note, table } from './output.ts';

const MARKS: Record<Finding['level'], string> = { ok: 'ok', warning: 'warning', problem: 'PROBLEM' };

async function restore(): Promise<void> {
  const { requirePerson } = await import('./attach.ts');
  requirePerson();
  const restored = (await import('#host/edges/maintenance/restore.ts')).restoreDamaged(resolveHome());
  for (const { file, backup, kept } of restored) {
    note(`Restored ${file} from ${backup}.${kept ? ` The damaged file is now ${kept}.` : ''}`);
  }
  note(
    restored.length > 0
      ? 'The team is paused, so that nothing is done twice. Look at the board, then run: troupe kanban resume'
      : 'No database is damaged, so none was restored.',
  );
}

export function addDoctorCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the home, its databases, and each agent’s model and backend')
    .option('--restore', 'first put the latest backup in the place of each damaged database')
    .hook('preAction', (command) => (command.opts().restore ? restore() : undefined))
    .action(
      action(async (cli) => {
        const findings = await cli.call('home.check', {});
        const rows = findings.map(({ level, profile, area, message }) => [
          MARKS[level],
          profile ?? 'team',
          area,
          message,
        ]);
        cli.print(findings, table(rows));
        if (findings.some(({ level }) => level === 'problem')) process.exitCode = 1;
      }),
    );

  program
    .command('backup')
    .description('back up the board and every agent’s history now')
    .action(
      action(async (cli) => {
        const files = await cli.call('home.backUp', {});
        cli.print(files, files.join('\n'));
      }),
    );
}
