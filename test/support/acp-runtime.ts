// The settings that put an agent on `acp-agent.ts`. Both test runners load it.
import { dirname, join } from 'node:path';
import { ensureRuntime } from '../../build/runtime.js';

export type Trait =
  /** It ends at its start, prints junk on stdout, never ends its turn, or comes back without its history. */
  | 'dies'
  | 'junk'
  | 'hangs'
  | 'forgets'
  | 'signed-out'
  | 'cannot-resume'
  | 'asks-twice'
  | 'never-asks'
  | 'steers'
  /** It says that it will try a failed model call again, and never does. */
  | 'waits-out'
  /** It takes no system prompt. */
  | 'plain';

/** For `config.set`. It calls the scripted model at `url` with the key `key-of-NAME`, as Troupe's own loop would. */
export function acpSettings(url: string, name: string, ...traits: Trait[]) {
  const electron = process.versions.electron ? process.execPath : ensureRuntime({ quiet: true });
  return {
    'runtime.name': 'custom',
    'runtime.command': electron,
    'runtime.args': [join(import.meta.dirname, 'acp-agent.ts')],
    'runtime.env.ELECTRON_RUN_AS_NODE': '1',
    'runtime.env.MODEL_URL': url,
    'runtime.env.MODEL_KEY': `key-of-${name}`,
    'runtime.env.TRAITS': traits.join(' '),
    // The checkout may lie in /tmp, which a sandbox does not share.
    'terminal.readable': [import.meta.dirname, dirname(electron)],
  };
}
