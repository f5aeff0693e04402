import { familyOf } from '#host/capabilities/subagents/family.ts';
import { requireApproval } from '#host/runs/approvals/gate.ts';
import type { CallContext, HostTools, Need, Outcome } from '#host/runs/tool.ts';
import type { BackendSwitches } from '#host/state/sessions/sessions.ts';
import { describeTarget, switchChat, switchesOf, targetPlace } from '#host/workspaces/targets/chat-target.ts';
import type { sshModeTools as declarations } from '#shared/tools/ssh-mode.ts';

export const needsTargets: Need = ({ profiles }, profile) =>
  Object.keys(profiles.settings(profile).terminal.ssh_targets).length > 0
    ? undefined
    : { en: 'Add another machine under "Where it works".', zh: '请先在“运行环境”中添加其他机器。' };

function move({ run }: CallContext, moves: BackendSwitches): Outcome {
  switchChat(run.conversation, moves);
  // A run keeps its backend. With nothing to wait for, the turn goes straight on in a new run.
  run.close({ kind: 'parked' });
  return { text: 'Moved.' };
}

export const sshModeTools: HostTools<typeof declarations> = {
  ssh_mode(context, { action, alias = '', reason }) {
    const { conversation, owner } = context.run;
    const targets = context.host.profiles.settings(conversation.profile).terminal.ssh_targets;
    const moves = switchesOf(conversation);
    const listed = Object.entries(targets)
      .map(([name, { ssh_host = name, description = '' }]) => `${name} (${ssh_host}) ${description}`.trim())
      .join('\n');

    if (action === 'list_targets') return { text: listed };
    if (action === 'status') {
      const why = moves.agent ? 'You moved it there.' : 'The person chose that.';
      return { text: `Your shell is on ${describeTarget(owner.target)}. ${why}` };
    }
    if (familyOf(context.run).working.size > 0)
      return { text: 'Let your subagents finish first.', isError: true };
    if (action === 'request_local') {
      if (moves.agent) return move(context, { person: moves.person });
      return {
        text: 'You made no move to undo. Only the person can change their own choice.',
        isError: true,
      };
    }
    const target = Object.hasOwn(targets, alias) ? targets[alias] : undefined;
    if (!target) return { text: `There is no target "${alias}". The targets are:\n${listed}`, isError: true };
    const command = `${alias} (${target.ssh_host ?? alias})${reason ? `: ${reason}` : ''}`;
    const objection = requireApproval(context, {
      tool: 'ssh_mode',
      command,
      risks: ['move'],
      repeatable: false,
    });
    return objection ?? move(context, { ...moves, agent: targetPlace(alias) });
  },
};
