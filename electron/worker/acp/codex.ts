// Codex has no mode in which it asks before every command. One that its model does not escalate goes to its own sandbox,
// which does not start inside Troupe's, and one that a rule of the person's or the project's allows simply runs.
// So its shell is switched off, and it uses Troupe's.
import { isRecord, jsonOf } from '../models/json.ts';

const SETTINGS = {
  'features.shell_tool': false,
  // A subagent's requests come without their calls, so they cannot be judged.
  'agents.enabled': false,
  // It otherwise waits a second, and then begins without Troupe's tools.
  mcp_optional_startup_grace_ms: 30_000,
};

/** Adds them to any that the person gives in the same variable. */
export function withSettings({ CODEX_CONFIG: given = '{}' }: Record<string, string>): Record<string, string> {
  const config = jsonOf(given);
  // It says itself what is wrong with settings that it cannot read.
  return {
    CODEX_CONFIG: isRecord(config) ? JSON.stringify({ ...config, ...SETTINGS }) : given,
  };
}

/** Its models are shown an MCP tool only once they look for it. Removing a file fails in its sandbox, and is not tried again. */
export const CODEX_ADVICE = `You have no exec_command here. Run every command with mcp__troupe__terminal, which takes { command, workdir?, timeout?, background? }. It is not bound by your own sandbox: it can write in the workspace and use the network, and asks the person when it must. Add and edit files with apply_patch, or with Troupe's write_file and patch if you have none. Delete and move files with a command.`;
