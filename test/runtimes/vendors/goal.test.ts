import { expect, test } from 'vitest';
import { make, waitForAll } from '#test/host/work/goals/scripts.ts';
import { repositoryWith, textsIn } from '#test/support/folders.ts';
import { done, inTurn } from '#test/support/team.ts';
import { cannotRun, claude, codex, inOrder, vendorsHome } from './vendors.ts';

test.skipIf(cannotRun(claude, codex))(
  'a goal is planned by Troupe’s loop, coded by Claude, reviewed by Codex, and merged',
  async () => {
    const { path, git } = repositoryWith({ 'goods.txt': 'cards\n' });
    const scripts = {
      '/v1/chat/completions': inTurn(make('Sell coupons', { assignee: 'coder' }), waitForAll, done('Sold.')),
      '/v1/messages': inOrder(
        claude.shell('echo coupon >> goods.txt && git commit --quiet --all -m "Sell coupons"'),
        claude.troupe('kanban_complete', { summary: 'Added.' }),
        ({ raw }) =>
          claude.shell(raw.includes('It lacks an s.') ? "sed -i 's/coupon/&s/' goods.txt" : 'false'),
        claude.troupe('kanban_complete', { summary: 'Mended.' }),
      ),
      '/v1/responses': inOrder(
        codex.troupe('kanban_request_changes', { reason: 'It lacks an s.' }),
        codex.shell('tr a-z A-Z < goods.txt'),
        ({ raw }) =>
          codex.troupe('kanban_complete', { summary: raw.includes('COUPONS') ? 'Right.' : 'Unseen.' }),
      ),
    };
    const home = await vendorsHome(
      (request) => scripts[request.path as keyof typeof scripts](request),
      { coder: claude, rev: codex },
      { agents: ['lead', 'coder', 'rev'], config: { lead: 'toolsets: [kanban]' } },
    );
    const { call, until, show } = await home.attach();
    const project = { name: 'shop', reviewer: 'rev', checks: ['grep -q coupon goods.txt'] };
    await call('project.add', { ...project, merge: 'auto', path });
    const { id } = await call('goal.create', { text: 'Sell more', project: 'shop', start: true });

    await until(id, 'done');
    const { task, runs } = await show((await call('goal.show', { id })).tasks[0]!.id);
    expect(runs.map(({ profile, outcome, summary }) => `${profile} ${outcome}: ${summary}`)).toEqual([
      'coder completed: Added.',
      'rev changes_requested: It lacks an s.',
      'coder completed: Mended.',
      'rev completed: Right.',
    ]);
    expect(task.merge?.state).toBe('merged');
    expect(textsIn(path)).toEqual({ 'goods.txt': 'cards\ncoupons\n' });
    expect(git('log', '--format=%s')).toContain('Sell coupons');
  },
);
