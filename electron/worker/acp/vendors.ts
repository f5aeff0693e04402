// What Troupe has to know of a vendor's agent beyond what it declares.
import type { RuntimeName } from '#shared/runtimes.ts';

interface Quirks {
  env?: Record<string, string>;
  /** Sent when a session is opened or resumed. */
  meta?: Record<string, unknown>;
  /** Added to its instructions. */
  advice?: string;
  /** It writes a file itself and also asks the client to, so that a late second write could undo its next edit. */
  writesTwice?: true;
}

export const QUIRKS: Record<RuntimeName, Quirks> = {
  claude: {
    // Each command starts in the workspace, which is where the gate takes it to.
    env: { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1' },
    // These win over whatever the person's or the project's settings allow without asking.
    meta: { claudeCode: { options: { settings: { permissions: { ask: ['Bash', 'Edit', 'Write'] } } } } },
  },
  codex: {
    advice:
      'Request escalated permissions from the start for each command that writes or uses the network. Troupe grants ordinary ones at once.',
  },
  gemini: {},
  opencode: { writesTwice: true },
  custom: {},
};
