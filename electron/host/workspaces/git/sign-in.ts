// What git, `gh` and `glab` need to act as the person. No agent's process is given any of it.
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { personEnvironment } from './as-person.ts';

const SIGN_IN =
  /^(GIT_(SSH.*|ASKPASS|SSL_.*|CONFIG_(GLOBAL|SYSTEM))|KRB5CCNAME|(GH|GITHUB|GLAB|GITLAB|GCM)_.*)$/;

/** Nobody is at a terminal to answer. */
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GLAB_CHECK_UPDATE: 'false',
  NO_COLOR: '1',
};

/** Another machine has the person's set-up of its own. */
export function asPerson(machine: Machine): Machine {
  const tokens = Object.entries(process.env).filter(([name]) => SIGN_IN.test(name));
  const own = !machine.remote && { ...personEnvironment(), ...Object.fromEntries(tokens) };
  const runWith: Machine['runWith'] = (more) => machine.runWith({ ...own, ...UNATTENDED, ...more });
  return { ...machine, runWith, run: runWith({}) };
}
