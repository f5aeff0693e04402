// Hermes' approval settings. Its patterns are shell globs, of which Troupe's have only the `*`.
import { classify, type Setting } from '#host/runs/approvals/classify/index.ts';
import type { Leave } from '../left-out.ts';
import { WHY } from './reasons.ts';
import { listOf, recordOf, type Row, textOf } from './snapshot.ts';

const ANYWHERE: Setting = {
  boundaries: {
    workspace: '/workspace',
    home: '/home/person',
    temp: [],
    troupe: null,
    shared: null,
    followLinks: (path) => path,
  },
  cwd: '/workspace',
  variables: {},
};

/** Hermes' list mixes commands and globs with its own names for kinds of risk, as words or as regular expressions. */
const isCommand = (entry: string): boolean =>
  !/[?[\\()|;&]/.test(entry) &&
  (entry.includes('*') || classify(ANYWHERE, { kind: 'command', command: entry }).findings.length > 0);

const entriesOf = (list: unknown): string[] => listOf(list).flatMap((it) => textOf(it).trim() || []);

/** The `approvals` section as Troupe would write it. */
export function approvalsOf(config: Row, leave: Leave): Row {
  const { mode, deny, ...rest } = recordOf(config.approvals);
  const allowed = entriesOf(config.command_allowlist);
  for (const it of allowed) if (!isCommand(it)) leave(`command_allowlist: ${it}`, WHY.allowance);
  // A ban that is too wide is safer than none.
  const banned = entriesOf([deny].flat()).map((it) => it.replaceAll(/\?|\[!?.[^\]]*\]/g, '*'));
  // To Hermes' parser a bare `off` is false.
  return { ...rest, mode: mode === false ? 'off' : mode, allow: allowed.filter(isCommand), deny: banned };
}
