// Starts a program that speaks ACP on a backend, and says why when it does not answer.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Transform, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { Backend, Program } from '#backends/backend.ts';
import manifest from '#package' with { type: 'json' };
import type { AgentOption } from '#shared/acp.ts';
import { type Phrase, Refusal } from '#shared/refusal.ts';
import type { Launch } from '#shared/runtimes.ts';
import { escapeSeparators, quote } from '#shared/text.ts';

/** How long each request of a start may take. A first start may have to unpack or download. */
const START_S = 120;
const KEPT_OUTPUT = 1500;
/** How long the last output of a program that has ended may take to arrive. */
const LAST_WORDS_MS = 200;
/** How long a program whose input has ended may take to save its session. */
const EXIT_MS = 1000;
const NOT_FOUND = 127;

export const AUTH_REQUIRED = -32000;

/** The program has gone, or never answered. */
export class AgentLost extends Refusal {}

export interface Connection {
  agent: acp.ClientContext;
  /** Its answer to `initialize`. */
  declared: acp.InitializeResponse;
  /** The answer to a request. Rejects with AgentLost if the program ends first. */
  answerTo<T>(this: void, request: Promise<T>): Promise<T>;
  /** The same for a request of the start, which has a time limit. */
  promptly<T>(this: void, request: Promise<T>): Promise<T>;
  /** Ends the program, with all that it started. */
  close(this: void): Promise<void>;
}

export interface ConnectOptions {
  label: string;
  launch: Launch;
  backend: Backend;
  client: acp.ClientApp;
  capabilities: acp.ClientCapabilities;
  /** Gets each line of its stderr. */
  onLog?: (line: string) => void;
  /** Gives up on the start. */
  signal?: AbortSignal;
}

/** The lines that can be messages. Any other is output, like that on stderr. */
function messagesOf({ stdout }: Program, onOutput: (text: string) => void): ReadableStream<Uint8Array> {
  const escaped = new Transform({
    decodeStrings: false,
    transform: (text: string, _, done) => done(null, escapeSeparators(text)),
  });
  const lines = createInterface(stdout.setEncoding('utf8').pipe(escaped));
  return new ReadableStream({
    start(controller) {
      lines.on('line', (line) => {
        if (line.startsWith('{')) controller.enqueue(Buffer.from(`${line}\n`));
        else onOutput(`${line}\n`);
      });
    },
    cancel: () => void lines.removeAllListeners('line'),
  });
}

function endOf(code: number | null, { command }: Launch): Phrase {
  if (code === NOT_FOUND)
    return {
      en: `is not installed where it runs (${command})`,
      zh: `在运行它的机器上没有安装（${command}）`,
    };
  return code === null
    ? { en: 'ended unexpectedly', zh: '意外退出' }
    : { en: `ended unexpectedly (exit status ${code})`, zh: `意外退出（退出码 ${code}）` };
}

export async function connect(options: ConnectOptions): Promise<Connection> {
  const { label, launch, backend, client, capabilities, onLog, signal } = options;
  const command = `exec ${[launch.command, ...launch.args].map(quote).join(' ')}`;
  const program = await backend.spawn(command, launch.env);
  let output = '';
  const keep = (text: string): void => void (output = (output + text).slice(-KEPT_OUTPUT));
  program.stderr.setEncoding('utf8').on('data', keep);
  if (onLog) createInterface(program.stderr).on('line', onLog);
  const link = client.connect(acp.ndJsonStream(Writable.toWeb(program.stdin), messagesOf(program, keep)));
  void program.closed.then(() => sleep(LAST_WORDS_MS)).then(() => link.close());

  function lost({ en, zh }: Phrase): AgentLost {
    const last = stripVTControlCharacters(output).trim();
    return new AgentLost(
      `${label} ${en}.${last && ` Its last output:\n${last}`}`,
      `${label} ${zh}。${last && `它最后的输出：\n${last}`}`,
    );
  }

  async function answerTo<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      if (!link.signal.aborted) throw error;
      await sleep(LAST_WORDS_MS);
      throw lost(endOf(await Promise.race([program.closed, null]), launch));
    }
  }

  async function promptly<T>(request: Promise<T>): Promise<T> {
    const limit = AbortSignal.any([AbortSignal.timeout(START_S * 1000), ...(signal ? [signal] : [])]);
    const answer = answerTo(request).then((value) => ({ value }));
    const first = await Promise.race([answer, limit.aborted ? null : once(limit, 'abort').then(() => null)]);
    if (first) return first.value;
    throw lost({ en: `did not start within ${START_S} seconds`, zh: `在 ${START_S} 秒内未能启动` });
  }

  async function close(): Promise<void> {
    link.close();
    program.stdin.end();
    await Promise.race([program.closed, sleep(EXIT_MS)]);
    await program.end();
  }

  try {
    const declared = await promptly(
      link.agent.request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: capabilities,
        clientInfo: { name: 'troupe', version: manifest.version },
      }),
    );
    const { protocolVersion: version } = declared;
    if (version === acp.PROTOCOL_VERSION) return { agent: link.agent, declared, answerTo, promptly, close };
    throw new Refusal(
      `${label} speaks version ${version} of the Agent Client Protocol, and Troupe speaks version ${acp.PROTOCOL_VERSION}.`,
      `${label} 使用第 ${version} 版 Agent Client Protocol，而 Troupe 使用第 ${acp.PROTOCOL_VERSION} 版。`,
    );
  } catch (error) {
    await close();
    throw error;
  }
}

/** The id of an option that stands for the protocol's earlier list of models, which Gemini and others still give. */
export const MODEL_LIST = 'models';

const modelList = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});

export function optionsOf(session: acp.LoadSessionResponse): AgentOption[] {
  const options = (session.configOptions ?? [])
    .filter((option) => option.type === 'select')
    .map(({ id, name, category = null, currentValue, options }) => ({
      id,
      name,
      category,
      current: currentValue,
      choices: options
        .flatMap((it) => ('group' in it ? it.options : [it]))
        .map((choice) => ({ value: choice.value, name: choice.name })),
    }));
  const models = modelList.safeParse(session).data?.models;
  if (!models || options.some(({ category }) => category === 'model')) return options;
  const choices = models.availableModels.map(({ modelId, name }) => ({ value: modelId, name }));
  return [
    { id: MODEL_LIST, name: 'Model', category: 'model', current: models.currentModelId, choices },
    ...options,
  ];
}

/** Whether the program itself says that nobody is signed in. */
export async function isSignedOut({ agent, declared, promptly }: Connection): Promise<boolean> {
  if (!declared.agentCapabilities?.auth?.status) return false;
  const status = await promptly(agent.request('auth/status', {})).catch(() => null);
  return status?.state === 'unauthenticated';
}
