// Starts an agent's program with Troupe's tools, and resumes its session or opens a new one.
import { setImmediate as nextTick } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { Backend } from '#backends/backend.ts';
import type { AgentSession, AgentStart } from '#shared/acp.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Launch, presetOf } from '#shared/runtimes.ts';
import type { UserContent } from '#shared/session.ts';
import { paragraphs } from '#shared/text.ts';
import { withFilesAndTerminals } from './client-tools.ts';
import { AUTH_REQUIRED, connect, type Connection, MODEL_LIST, optionsOf } from './connect.ts';
import type { RunContext } from './context.ts';
import { resetOf } from './failure.ts';
import { SERVER_NAME, serveTools } from './tool-server.ts';
import type { Turn } from './turn.ts';
import { tokensIn, type Totals } from './usage.ts';
import { QUIRKS, type Quirks } from './vendors.ts';

/** An agent has its own for these, or in the case of `ssh_mode` stays on the machine where it was started. */
const NOT_OFFERED = ['write_file', 'patch', 'search_files', 'execute_code', 'delegate_task', 'ssh_mode'];

const TOOLS_ADVICE = `Troupe's tools, such as kanban_complete and memory, are those of the MCP server "${SERVER_NAME}".`;
const USUAL_ADVICE =
  "Use your own tools for commands and files. Troupe's terminal is for a process that must outlive your turn, or a command that must leave the sandbox.";

const steerable = z.object({ steering: z.object({ supported: z.literal(true) }) });

export interface LiveSession extends AgentSession, Totals {
  connection: Connection;
  model: string;
  tools: string[];
  /** Until its first turn has begun. */
  isNew: boolean;
  isClosed: boolean;
  /** Its own tools have started something in the background. */
  hasBackground: boolean;
  canSteer: boolean;
  /** When the last of the quotas that it has called spent starts afresh. */
  quotaReset(): number | undefined;
  /** Messages as the agent can take them. A new session that took no system prompt gets it here. */
  blocksOf(contents: UserContent[]): acp.ContentBlock[];
  close(): Promise<void>;
}

type Opened = AgentSession & acp.LoadSessionResponse;

/** Nothing if it cannot be resumed. Only `session/load` shows whether the history is still there, so it comes first. */
async function resume(
  { agent, declared, promptly }: Connection,
  earlier: AgentSession,
  request: acp.NewSessionRequest,
  hasReplayed: () => boolean,
): Promise<Opened | undefined> {
  const { loadSession, sessionCapabilities } = declared.agentCapabilities ?? {};
  if (!loadSession && !sessionCapabilities?.resume) return undefined;
  try {
    const method = loadSession ? 'session/load' : 'session/resume';
    const opened = await promptly(agent.request(method, { ...request, sessionId: earlier.id }));
    await nextTick();
    return loadSession && !hasReplayed() ? undefined : { ...opened, ...earlier };
  } catch (error) {
    if (error instanceof acp.RequestError && error.code !== AUTH_REQUIRED) return undefined;
    throw error;
  }
}

async function openNew({ agent, promptly }: Connection, request: acp.NewSessionRequest): Promise<Opened> {
  const opened = await promptly(agent.request('session/new', request));
  return { ...opened, id: opened.sessionId, cost: 0 };
}

/** Sets its model, its options and the mode in which it asks. Gives the model. */
async function configure(
  { agent, promptly }: Connection,
  opened: Opened,
  start: AgentStart,
): Promise<string> {
  const { id: sessionId, modes } = opened;
  let options = optionsOf(opened);
  const modelOption = options.find(({ category }) => category === 'model');
  async function set(configId: string, value: string): Promise<void> {
    if (options.find(({ id }) => id === configId)?.current === value) return;
    try {
      if (configId === MODEL_LIST)
        await promptly(agent.request('session/set_model', { sessionId, modelId: value }));
      else
        options = optionsOf(
          await promptly(agent.request('session/set_config_option', { sessionId, configId, value })),
        );
    } catch (error) {
      if (!(error instanceof acp.RequestError)) throw error;
      throw new Refusal(
        `${start.label} does not take "${value}" as its ${configId} (${error.message}). Choose another in the agent's settings.`,
        `${start.label} 不接受将 ${configId} 设为“${value}”（${error.message}）。请在智能体设置中另选一个。`,
      );
    }
  }
  if (start.model) await set(modelOption?.id ?? 'model', start.model);
  for (const [id, value] of Object.entries(start.options)) await set(id, value);
  const preset = presetOf(start.runtime);
  const usual = start.options.mode ? undefined : modes?.availableModes.find(({ id }) => id === 'default')?.id;
  const modeId = preset ? preset.askMode : usual;
  if (modeId) await promptly(agent.request('session/set_mode', { sessionId, modeId }));
  return start.model ?? modelOption?.current ?? start.runtime;
}

async function launchWith(
  { file, env, override }: Quirks,
  launch: Launch,
  backend: Backend,
): Promise<Launch> {
  const more = file ? [file.flag, await backend.writeTemporary(file.name, Buffer.from(file.text))] : [];
  return {
    ...launch,
    args: [...launch.args, ...more],
    env: { ...env, ...launch.env, ...override?.(launch.env) },
  };
}

/** `turn` gives the turn in progress. Whatever the agent says or asks outside one is ignored or refused. */
export async function openSession(
  run: RunContext,
  start: AgentStart,
  turn: () => Turn | undefined,
): Promise<LiveSession> {
  const {
    backend,
    agent: { prefix, signal },
  } = run;
  const quirks = QUIRKS[start.runtime];
  const offered = prefix.tools.filter(
    ({ name }) => !NOT_OFFERED.includes(name) || quirks.lacks?.includes(name),
  );
  const earlier = await run.host.agentSession(run.session);
  let replayedTokens = 0;
  let quotaReset: number | undefined;
  const client = acp
    .client()
    .onNotification('session/update', ({ params: { update } }) => {
      if (turn()) turn()?.hear(update);
      else if (/^(user_message|agent_message|tool_call)/.test(update.sessionUpdate))
        replayedTokens += tokensIn(JSON.stringify(update));
    })
    .onNotification('quota/status_update', ({ params }) => void (quotaReset = resetOf(params.pools)))
    .onRequest('session/request_permission', async ({ params: { toolCall, options } }) => {
      // An "always" would be the vendor's own rule, and Troupe would not be asked again.
      const once = options.find(({ kind }) => kind === 'allow_once');
      const isAllowed = once && (await turn()?.permit(toolCall));
      return {
        outcome: isAllowed ? { outcome: 'selected', optionId: once.optionId } : { outcome: 'cancelled' },
      };
    });
  const lends = !quirks.keepsToOwnFiles;
  const lent = lends ? withFilesAndTerminals(client, run, turn) : undefined;
  const tools = await serveTools(
    backend,
    offered,
    async (name, args) =>
      (await turn()?.callTool(name, args)) ?? { text: 'Not run: your turn is over.', isError: true },
  );
  let connection: Connection | undefined;
  const close = async (): Promise<void> =>
    void (await Promise.all([connection?.close(), tools.close(), lent?.close()]));

  try {
    connection = await connect({
      label: start.label,
      launch: await launchWith(quirks, start.launch, backend),
      backend,
      client,
      capabilities: { fs: { readTextFile: lends, writeTextFile: lends }, terminal: lends },
      onLog(line) {
        const said = quirks.retryLine?.exec(line)?.[1];
        if (said) turn()?.retries(said);
      },
      signal,
    });
    const { agentCapabilities: can, _meta: meta } = connection.declared;
    const system: acp.ContentBlock = {
      type: 'text',
      text: paragraphs(prefix.system, TOOLS_ADVICE, quirks.advice ?? USUAL_ADVICE),
    };
    const takesSystem = Boolean(can?.sessionCapabilities?.systemPrompt);
    const request: acp.NewSessionRequest = {
      cwd: run.workspace,
      mcpServers: [tools.server],
      ...(takesSystem && { systemPrompt: { mode: 'append', content: [system] } }),
      _meta: quirks.meta,
    };
    const resumed = earlier && (await resume(connection, earlier, request, () => replayedTokens > 0));
    const opened = resumed ?? (await openNew(connection, request));
    const live: LiveSession = {
      id: opened.id,
      cost: opened.cost,
      tokens: tokensIn(JSON.stringify([system, offered])) + replayedTokens,
      connection,
      model: await configure(connection, opened, start),
      tools: offered.map(({ name }) => name),
      isNew: !resumed,
      isClosed: false,
      hasBackground: false,
      canSteer: steerable.safeParse(meta).success,
      quotaReset: () => quotaReset,
      blocksOf: (contents) => [
        ...(live.isNew && !takesSystem ? [system] : []),
        ...contents.flatMap(({ text, images = [] }): acp.ContentBlock[] => [
          { type: 'text', text },
          ...images.map(({ data, mediaType }): acp.ContentBlock =>
            can?.promptCapabilities?.image
              ? { type: 'image', data, mimeType: mediaType }
              : { type: 'text', text: '[An image was attached, which you cannot be shown.]' },
          ),
        ]),
      ],
      close() {
        live.isClosed = true;
        return close();
      },
    };
    return live;
  } catch (error) {
    await close();
    throw error;
  }
}
