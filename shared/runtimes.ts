// Other vendors' agents, which can think for an agent in place of Troupe's own loop. Each speaks the Agent Client Protocol.
import { z } from 'zod';
import { scalarText } from './mcp.ts';
import { type Phrase, verbatim } from './refusal.ts';
import { type PresetName, RUNTIME_NAMES, type RuntimeName } from './runtime-names.ts';

export * from './runtime-names.ts';

export const runtimeSettings = z.looseObject({
  /** Unset, the agent runs on Troupe's own loop. */
  name: z.enum(RUNTIME_NAMES).optional(),
  /** In place of the preset's program. */
  command: z.string().optional(),
  /** In place of the preset's arguments. */
  args: z.array(scalarText).optional(),
  env: z.record(z.string(), scalarText).default({}),
  /** Unset, the program chooses. */
  model: z.string().optional(),
  /** The program's other session options, such as its reasoning effort, by its own ids for them. */
  options: z.record(z.string(), scalarText).default({}),
});

export type RuntimeSettings = z.output<typeof runtimeSettings>;

/** How a program is started. `env` is added to what any command of the agent's gets. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** Paths are relative to the person's home folder, or to `folder` where that is said. */
export interface RuntimePreset {
  label: string;
  /** The npm package of the program that speaks ACP, its pinned version, and its command. */
  package: string;
  version: string;
  launch: Launch;
  /** The session mode in which it asks before it acts. Null where `launch.env` sees to that. */
  askMode: string | null;
  /** The command that people know it by, which shows that they have it. */
  program: string;
  /** The arguments, in place of `launch.args`, that start the vendor's own sign-in on a terminal. */
  loginArgs: string[];
  /** Holds its login and its sessions. */
  folder: string;
  /** What it writes in `folder` as it works, besides data files. Whatever else is there may be a hook or a setting. */
  state: RegExp;
  /** The hooks and settings that it would load from `folder`, each with a stand-in that changes nothing. Null is a folder. */
  settings: Record<string, string | null>;
  /** Folders in `folder` that hold scripts which the person's own sessions run, or the keys to those sessions. */
  scripts: string[];
  /** Its settings outside `folder`, which it only has to read. */
  reads: string[];
  /** Files outside `folder` that it writes at its first start, with their text. It does not start unless they exist. */
  needs?: Record<string, string>;
  terms: string;
}

const folders = (names: string): Record<string, null> =>
  Object.fromEntries(names.split(' ').map((name) => [name, null]));

const NO_JSON = '{}\n';

export const PRESETS: Record<PresetName, RuntimePreset> = {
  claude: {
    label: 'Claude',
    package: '@agentclientprotocol/claude-agent-acp',
    version: '0.117.1',
    launch: { command: 'claude-agent-acp', args: [], env: {} },
    askMode: 'default',
    program: 'claude',
    loginArgs: ['--cli', 'auth', 'login'],
    folder: '.claude',
    state: /^(projects|todos|tasks|plans|debug|statsig|telemetry)$/,
    settings: {
      'settings.json': NO_JSON,
      'settings.local.json': NO_JSON,
      'CLAUDE.md': '',
      ...folders('hooks commands agents skills plugins rules output-styles local'),
    },
    scripts: ['shell-snapshots', 'session-env', 'backups', 'sessions', 'ide'],
    reads: ['.claude.json'],
    terms: 'https://code.claude.com/docs/en/legal-and-compliance',
  },
  codex: {
    label: 'Codex',
    package: '@agentclientprotocol/codex-acp',
    version: '2.14.1',
    launch: { command: 'codex-acp', args: [], env: {} },
    askMode: 'read-only',
    program: 'codex',
    loginArgs: ['cli', 'login'],
    folder: '.codex',
    state: /^((archived_)?sessions|log|installation_id|.*locks)$/,
    settings: {
      'config.toml': '',
      'hooks.json': NO_JSON,
      '.env': '',
      'AGENTS.md': '',
      'AGENTS.override.md': '',
      ...folders('rules prompts skills plugins agents'),
    },
    scripts: ['shell_snapshots', 'tmp', '.tmp'],
    reads: [],
    terms: 'https://openai.com/policies/terms-of-use/',
  },
  gemini: {
    label: 'Gemini',
    package: '@google/gemini-cli',
    version: '0.72.0',
    launch: { command: 'gemini', args: ['--acp'], env: {} },
    askMode: 'default',
    program: 'gemini',
    loginArgs: [],
    folder: '.gemini',
    state: /^(installation_id|tmp|history)$/,
    settings: {
      'settings.json': NO_JSON,
      'trustedFolders.json': NO_JSON,
      '.env': '',
      'GEMINI.md': '',
      ...folders('extensions commands policies skills agents hooks'),
    },
    scripts: ['tmp/bin'],
    reads: [],
    terms: 'https://geminicli.com/docs/resources/tos-privacy/',
  },
  opencode: {
    label: 'OpenCode',
    package: 'opencode-ai',
    version: '1.19.5',
    launch: {
      command: 'opencode',
      args: ['acp'],
      // A subagent's requests never reach the client, so it would wait for ever.
      env: {
        OPENCODE_PERMISSION: '{"bash":"ask","edit":"ask","task":"deny"}',
        OPENCODE_DISABLE_AUTOUPDATE: '1',
      },
    },
    askMode: null,
    program: 'opencode',
    loginArgs: ['auth', 'login'],
    folder: '.local/share/opencode',
    state: /^(log|storage|tool-output)$/,
    settings: {},
    scripts: ['bin', 'snapshot', '../../state/opencode/locks'],
    reads: [],
    needs: {
      '.config/opencode/.gitignore': 'node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore',
    },
    terms: 'https://opencode.ai/legal/terms-of-service',
  },
};

export const presetOf = (name: RuntimeName | null | undefined): RuntimePreset | undefined =>
  name && name !== 'custom' ? PRESETS[name] : undefined;

export const runtimeLabel = (name: RuntimeName): Phrase =>
  name === 'custom' ? { en: 'ACP agent', zh: 'ACP 智能体' } : verbatim(PRESETS[name].label);
