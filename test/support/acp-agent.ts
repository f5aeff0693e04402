// A small agent that speaks ACP, for tests to run as a `custom` runtime; `acp-runtime.ts` gives the settings.
// It thinks with the scripted model at MODEL_URL, so the scripts for Troupe's own loop work for it too: `terminal` and
// `write_file` are its own tools, which ask first, and any name that it does not know is one of Troupe's, over MCP.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk/unstable';

type Args = Record<string, string>;
interface Call {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}
type Message = { role: string; content: string; tool_calls?: Call[]; tool_call_id?: string };

const { MODEL_URL, MODEL_KEY, TRAITS = '' } = process.env;
const is = (trait: string) => TRAITS.split(' ').includes(trait);

if (is('dies')) {
  console.error('Cannot find its settings.');
  process.exit(3);
}
const junk = () => is('junk') && process.stdout.write('Update available!\n{ not json\n[1, 2]\n\u001b[2K\n');
junk();

/** The least that an MCP client can be, since its library takes long to load. */
async function connectTools({ command, args }: acp.McpServerStdio) {
  const server = spawn(command, args);
  const waiting = new Map<string, (result: never) => void>();
  createInterface(server.stdout).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result as never);
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const ask = <Result>(method: string, params: object) =>
    new Promise<Result>((answer) => {
      const id = randomUUID();
      waiting.set(id, answer);
      send({ id, method, params });
    });
  const clientInfo = { name: 'test', version: '1' };
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  const { tools } = await ask<{ tools: { name: string }[] }>('tools/list', {});
  const call = async (name: string, given: object) =>
    (await ask<{ content: { text: string }[] }>('tools/call', { name, arguments: given })).content[0]!.text;
  return { names: tools.map(({ name }) => name), call };
}

let sessionId = '';
let cwd = '';
let system = '';
let model = 'scripted';
let history: Message[] = [];
let tools: Awaited<ReturnType<typeof connectTools>> | undefined;
let turn = new AbortController();
const steered: string[] = [];

const fileOf = (id: string) => join(tmpdir(), `acp-agent-${id}.json`);
const textOf = (blocks: acp.ContentBlock[] = []) =>
  blocks.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');

function remember(...messages: Message[]) {
  history.push(...messages);
  writeFileSync(fileOf(sessionId), JSON.stringify(history));
}

const configOptions = (): acp.SessionConfigOption[] => [
  {
    id: 'model',
    name: 'Model',
    category: 'model',
    type: 'select',
    currentValue: model,
    options: ['scripted', 'large'].map((value) => ({ value, name: value })),
  },
];

async function open(id: string, request: acp.NewSessionRequest) {
  if (is('signed-out')) throw acp.RequestError.authRequired();
  [sessionId, cwd, system] = [id, request.cwd, textOf(request.systemPrompt?.content)];
  const [server] = request.mcpServers;
  tools = server && (await connectTools(server as acp.McpServerStdio));
  return { sessionId, configOptions: configOptions() };
}

const tell = (client: acp.AgentContext, update: acp.SessionUpdate) =>
  client.notify('session/update', { sessionId, update });

/** One model call. A body with `acp` in it is the error to answer the prompt with. */
async function think(client: acp.AgentContext) {
  const response = await fetch(`${MODEL_URL}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${MODEL_KEY}` },
    signal: turn.signal,
    body: JSON.stringify({
      model,
      messages: [{ role: 'system', content: system }, ...history],
      tools: tools?.names.map((name) => ({ type: 'function', function: { name } })),
    }),
  });
  if (!response.ok) {
    const { acp: error = { code: -32603 } } = (await response.json()) as { acp?: acp.ErrorResponse };
    if (is('waits-out')) {
      const codex = { error: { willRetry: true, message: `Reconnecting after ${response.status}` } };
      await tell(client, { sessionUpdate: 'session_info_update', _meta: { codex } });
      await once(turn.signal, 'abort');
    }
    throw new acp.RequestError(
      error.code,
      `The model answered ${response.status}`,
      'data' in error ? error.data : undefined,
    );
  }
  const reply = { content: '', calls: [] as Call[], inputTokens: 0, outputTokens: 0 };
  for await (const line of createInterface(Readable.fromWeb(response.body as never))) {
    if (!line.startsWith('data: {')) continue;
    const { choices, usage } = JSON.parse(line.slice('data: '.length));
    const { content, reasoning_content: thought, tool_calls: calls = [] } = choices[0]?.delta ?? {};
    if (usage)
      Object.assign(reply, { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens });
    if (thought)
      await tell(client, { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: thought } });
    if (content)
      await tell(client, { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: content } });
    reply.content += content ?? '';
    for (const { index, id, function: part } of calls) {
      reply.calls[index] ??= { id, type: 'function', function: { name: part.name, arguments: '' } };
      reply.calls[index].function.arguments += part.arguments ?? '';
    }
  }
  return reply;
}

const shell = (command: string, onOutput: (data: string) => void) =>
  new Promise<string>((answer) =>
    execFile('sh', ['-c', command], { cwd, signal: turn.signal }, (_error, out, err) =>
      answer(out + err),
    ).stdout!.on('data', onOutput),
  );

async function act(client: acp.AgentContext, toolCallId: string, name: string, args: Args): Promise<string> {
  async function own(kind: acp.ToolKind, work: () => Promise<string>) {
    const toolCall = { toolCallId, title: name, kind, rawInput: args };
    await tell(client, { sessionUpdate: 'tool_call', ...toolCall });
    const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' as const }];
    for (let asked = 0; asked < (is('asks-twice') ? 2 : is('never-asks') ? 0 : 1); asked += 1) {
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall,
        options,
      });
      if (outcome.outcome !== 'selected') return 'Refused.';
    }
    const rawOutput = await work();
    const status = turn.signal.aborted ? 'failed' : 'completed';
    await tell(client, { sessionUpdate: 'tool_call_update', toolCallId, status, rawOutput });
    return rawOutput;
  }
  const { command = '', content = '' } = args;
  const path = resolve(cwd, args.path ?? '');
  switch (name) {
    case 'terminal':
      return own('execute', () =>
        shell(
          command,
          (data) =>
            void tell(client, {
              sessionUpdate: 'tool_call_update',
              toolCallId,
              _meta: { terminal_output_delta: { data } },
            }),
        ),
      );
    case 'write_file':
      return own('edit', async () => (writeFileSync(path, content), 'Written.'));
    case 'deploy':
      return own('other', async () => 'Deployed.');
    case 'todo':
      await tell(client, {
        sessionUpdate: 'plan',
        entries: [{ content, status: 'in_progress', priority: 'high' }],
      });
      return 'Planned.';
    case 'client_read':
      return (await client.request('fs/read_text_file', { sessionId, path })).content;
    case 'client_write':
      return client.request('fs/write_text_file', { sessionId, path, content }).then(() => 'Written.');
    case 'client_terminal': {
      const created = await client.request('terminal/create', {
        sessionId,
        command: 'sh',
        args: ['-c', command],
      });
      await client.request('terminal/wait_for_exit', { sessionId, ...created });
      return (await client.request('terminal/output', { sessionId, ...created })).output;
    }
    default:
      return tools!.call(name.replace(/^troupe_/, ''), args);
  }
}

async function play(client: acp.AgentContext, text: string): Promise<acp.PromptResponse> {
  turn = new AbortController();
  const { signal } = turn;
  const cancelled = new Promise<string>((answer) =>
    signal.addEventListener('abort', () => answer('Cancelled.')),
  );
  const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
  remember({ role: 'user', content: text });
  while (!signal.aborted) {
    junk();
    remember(...steered.splice(0).map((content) => ({ role: 'user', content })));
    const reply = await think(client).catch((error: unknown) =>
      signal.aborted ? undefined : Promise.reject(error),
    );
    if (!reply) break;
    const used = reply.inputTokens + reply.outputTokens;
    usage.inputTokens += reply.inputTokens;
    usage.outputTokens += reply.outputTokens;
    usage.totalTokens += used;
    await tell(client, { sessionUpdate: 'usage_update', used, size: 100_000 });
    const results: Message[] = [];
    for (const { id, function: call } of reply.calls) {
      const acting = signal.aborted
        ? cancelled
        : act(client, id, call.name, JSON.parse(call.arguments)).catch(String);
      results.push({ role: 'tool', tool_call_id: id, content: await Promise.race([acting, cancelled]) });
    }
    remember({ role: 'assistant', content: reply.content, tool_calls: reply.calls }, ...results);
    if (results.length === 0 && steered.length === 0) return { stopReason: 'end_turn', usage };
  }
  return { stopReason: 'cancelled', usage };
}

acp
  .agent()
  .onRequest('initialize', () => ({
    protocolVersion: 1,
    agentInfo: { name: 'test-agent', version: '1.0.0' },
    agentCapabilities: {
      loadSession: !is('cannot-resume'),
      sessionCapabilities: is('plain') ? {} : { systemPrompt: {} },
    },
    _meta: { steering: { supported: is('steers') } },
  }))
  .onRequest('session/new', ({ params }) => open(randomUUID(), params))
  .onRequest('session/load', async ({ params, client }) => {
    const opened = await open(params.sessionId, params);
    if (!is('forgets') && existsSync(fileOf(sessionId)))
      history = JSON.parse(readFileSync(fileOf(sessionId), 'utf8'));
    for (const { content: text } of history)
      await tell(client, { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    return opened;
  })
  .onRequest('session/set_config_option', ({ params: { value } }) => {
    if (value !== 'scripted' && value !== 'large') throw acp.RequestError.invalidParams();
    model = value;
    return { configOptions: configOptions() };
  })
  .onRequest('session/set_mode', () => ({}))
  .onRequest('session/prompt', ({ params, client }) =>
    is('hangs') ? new Promise(() => {}) : play(client, textOf(params.prompt)),
  )
  .onRequest(
    '_session/steering',
    (params) => params as acp.PromptRequest,
    ({ params }) => (steered.push(textOf(params.prompt)), { outcome: 'injected' }),
  )
  .onNotification('session/cancel', () => turn.abort())
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as never))
  .closed.then(() => process.exit());
