// Gemini gives no input with a call. What Troupe judges is in the call's title and in the note that goes with it.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';

/**
 * At the administrator's level, which wins over whatever the person's or the project's rules allow without asking.
 * A subagent's requests never reach the client, and plan mode would leave the mode in which it asks.
 * Of its own checklist the client hears only the length, so it keeps its plan with Troupe's `todo`.
 */
export const ASK_POLICY = `[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
decision = "ask_user"
priority = 1

[[rule]]
mcpName = "*"
toolName = "*"
decision = "ask_user"
priority = 1

[[rule]]
toolName = ["invoke_agent", "enter_plan_mode", "write_todos"]
decision = "deny"
priority = 1
`;

const mcpCall = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }),
});

/** The update as an agent that gives its input would have sent it. */
export function withInput(update: ToolCallUpdate): ToolCallUpdate {
  const { status, kind, title, content, _meta: meta } = update;
  if (status !== 'pending' && status !== 'in_progress') return update;
  const bare = { ...update, content: content?.filter(({ type }) => type === 'diff') };
  const mcp = mcpCall.safeParse(meta).data?.['gemini-cli'].mcp;
  const [note = ''] = (content ?? []).flatMap((it) =>
    it.type === 'content' && it.content.type === 'text' ? it.content.text : [],
  );
  if (mcp) {
    const rawInput = { server: mcp.server_name, tool: mcp.tool_name, call: `${title} ${note}`.trim() };
    return { ...bare, rawInput, _meta: { is_mcp_tool_call: true } };
  }
  if (kind !== 'execute') return bare;
  const workdir = /^\[in (.*?)\]($| [([])/s.exec(note)?.[1];
  return { ...bare, rawInput: { command: title, workdir, run_in_background: note.endsWith('[background]') } };
}
