// The sandbox as people read of it.
import {
  type AgentSandbox,
  describeIgnored,
  describeProblem,
  type ListedPath,
  SANDBOX_LIMITS,
  SANDBOX_STATES,
} from '#shared/sandbox.ts';
import type { Cli } from './action.ts';
import { indent, note } from './output.ts';

/** Says so if the agent, or else any agent, runs without the sandbox that it wants. */
export async function warnOfFallback(cli: Cli, profile?: string, warn = note): Promise<void> {
  const problem = await cli.call('backend.fallback', { profile });
  if (problem) warn(describeProblem(problem, SANDBOX_STATES.failed).en);
}

const listedLine = ({ path, ignored }: ListedPath): string => (ignored ? describeIgnored(path).en : path);

export function sandboxText({
  mode,
  state,
  status,
  writable,
  readable,
  hidden,
  network,
}: AgentSandbox): string {
  const lead = SANDBOX_STATES[state];
  const heading = `Mode: ${mode}. ${(mode && !status.ok ? describeProblem(status, lead) : lead).en}`;
  if (state !== 'on') return heading;
  const sections = {
    'Can write': [SANDBOX_LIMITS.writes.en, ...writable.map(listedLine)],
    'Cannot read': [SANDBOX_LIMITS.hides.en, ...hidden],
    'May read all the same': readable.map(listedLine),
    'Can reach': [SANDBOX_LIMITS[network ? 'online' : 'offline'].en],
  };
  const texts = Object.entries(sections).flatMap(([name, lines]) =>
    lines.length > 0 ? `${name}\n${indent(lines.join('\n'))}` : [],
  );
  return [heading, ...texts].join('\n\n');
}
