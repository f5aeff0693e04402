// What the `troupe` command in an agent's shell may ask, whether it is a host's client or the host itself.

import { onlyReads } from '../sandbox.ts';
import { api, type MethodName } from './index.ts';

/** These change nothing, but read files outside the home or call other machines, which a sandbox may forbid. */
const NOT_FOR_AGENTS = /^(hermes\.|archive\.|home\.check|memory\.recall|model\.findLocal|task\.newFolder)/;

export function requireAgentMayAsk(method: string): void {
  if (api[method as MethodName]?.effect !== 'read' || NOT_FOR_AGENTS.test(method)) throw onlyReads();
}
