// What Troupe has to know of a vendor's agent beyond what it declares.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import type { RuntimeName } from '#shared/runtimes.ts';
import { CODEX_ADVICE, withSettings } from './codex.ts';
import { ASK_POLICY, withInput } from './gemini.ts';

export interface Quirks {
  env?: Record<string, string>;
  /** Variables that win over those that it is given. */
  override?: (env: Record<string, string>) => Record<string, string>;
  /** Sent when a session is opened or resumed. */
  meta?: Record<string, unknown>;
  /** A file that is written on its machine, and named to it with this flag. */
  file?: { flag: string; name: string; text: string };
  /** Puts what it says of a call in the usual form. */
  reword?: (update: ToolCallUpdate) => ToolCallUpdate;
  /** What it is told of its tools for commands and files, in place of the usual. */
  advice?: string;
  /** Troupe's tools that it is offered although other agents have their own. */
  lacks?: string[];
  /**
   * It is not offered Troupe's files and terminals. OpenCode would write a file twice, and the late write could undo its
   * next edit. Gemini would read a file to be edited several times, and each would show as a call.
   */
  keepsToOwnFiles?: true;
  /** It calls a command "in progress" before it asks, and again when that starts. */
  announcesTwice?: true;
  /** The tokens that it gives for a turn are only those of the turn's last model call. */
  reportsLastCall?: true;
  /** The line of its log, which is its only word on a failed model call that it will try again. */
  retryLine?: RegExp;
}

/** They would leave the mode in which it asks or the task's folder, or set timers that end with its run. */
const NOT_FOR_CLAUDE =
  'EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree CronCreate CronDelete CronList ScheduleWakeup';

export const QUIRKS: Record<RuntimeName, Quirks> = {
  claude: {
    // Each command starts in the workspace, which is where the gate takes it to.
    env: { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1' },
    meta: {
      claudeCode: {
        options: {
          disallowedTools: NOT_FOR_CLAUDE.split(' '),
          // These win over whatever the person's or the project's settings allow without asking.
          settings: { permissions: { ask: ['Bash', 'Monitor', 'Edit', 'Write', 'NotebookEdit'] } },
        },
      },
    },
  },
  codex: { override: withSettings, advice: CODEX_ADVICE, lacks: ['write_file', 'patch', 'search_files'] },
  gemini: {
    // In a folder that it does not trust it starts no MCP server, and so has none of Troupe's tools.
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    file: { flag: '--admin-policy', name: 'ask.toml', text: ASK_POLICY },
    reword: withInput,
    keepsToOwnFiles: true,
  },
  opencode: {
    env: { OPENCODE_PRINT_LOGS: '1', OPENCODE_LOG_LEVEL: 'ERROR' },
    keepsToOwnFiles: true,
    announcesTwice: true,
    reportsLastCall: true,
    retryLine: /message="stream error".* small=false .* error\.error="(?:\w+Error: )?(.*)"/,
  },
  custom: {},
};
