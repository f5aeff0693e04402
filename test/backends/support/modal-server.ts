// Modal's two gRPC services on a loopback port. A sandbox is a folder, and its commands really run.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { type CallContext, createServer, ServerError, type ServiceDefinition, Status } from 'nice-grpc';
import { spawn as spawnPty } from 'node-pty';
import { endScope } from '#backends/index.ts';
import { newFolder } from './engines.ts';

/** The SDK does not export its protocol's definitions, so they are taken from its source. */
function definitions(): Record<string, { fullName: string; methods: Record<string, unknown> }> {
  const path = createRequire(import.meta.url).resolve('modal');
  const source = `${readFileSync(path, 'utf8')}\nreturn { ModalClientDefinition, TaskCommandRouterDefinition };`;
  return compileFunction(source, ['require', 'module', 'exports'])(createRequire(path), {}, {});
}

interface Definition {
  name: string;
  idleTimeoutSecs: number;
  timeoutSecs: number;
}

interface Exec {
  write(data: Uint8Array): void;
  end(): void;
  /** The chunks of stdout and of stderr. */
  output: Buffer[][];
  code?: number;
  news: EventEmitter;
}

type Request = Record<string, string> & {
  definition: Definition;
  commandArgs: string[];
  data: Uint8Array;
  fileDescriptor: number;
};

function startExec([program = '', ...args]: string[], pty: boolean, env: Record<string, string>): Exec {
  const state: Pick<Exec, 'output' | 'code' | 'news'> = { output: [[], []], news: new EventEmitter() };
  const keep = (stream: number) => (chunk: Buffer | string) => {
    state.output[stream]!.push(Buffer.from(chunk));
    state.news.emit('news');
  };
  const exit = (code: number | null) => {
    state.code = code ?? 137;
    state.news.emit('news');
  };
  if (pty) {
    const child = spawnPty(program, args, { env, cols: 80, rows: 24 });
    child.onData(keep(0));
    child.onExit(({ exitCode }) => exit(exitCode));
    return Object.assign(state, {
      write: (data: Uint8Array) => child.write(Buffer.from(data)),
      end: () => child.kill(),
    });
  }
  const child = spawn(program, args, { env, detached: true });
  child.stdout.on('data', keep(0));
  child.stderr.on('data', keep(1));
  child.stdin.on('error', () => {});
  child.on('close', exit);
  return Object.assign(state, {
    write: (data: Uint8Array) => void child.stdin.write(data),
    end: () => void child.stdin.end(),
  });
}

export async function startModal() {
  const folder = newFolder();
  const sandboxes = new Map<string, Definition>();
  const execs = new Map<string, Exec>();
  const scope = crypto.randomUUID();
  let url = '';

  function found({ sandboxName = '' }: Request, { metadata }: CallContext) {
    if (metadata.get('x-modal-token-secret') !== 'as-right')
      throw new ServerError(Status.UNAUTHENTICATED, 'Token not found');
    if (!sandboxes.has(sandboxName)) throw new ServerError(Status.NOT_FOUND, 'No such sandbox');
    return { sandboxId: sandboxName };
  }

  const handlers: Record<string, (request: Request, context: CallContext) => unknown> = {
    authTokenGet: async () => ({ token: `a.${btoa(JSON.stringify({ exp: Date.now() / 1000 + 3600 }))}.c` }),
    environmentGetOrCreate: async () => ({ metadata: { settings: { imageBuilderVersion: '2025.06' } } }),
    appGetOrCreate: async () => ({ appId: 'ap-1' }),
    imageGetOrCreate: async () => ({ imageId: 'im-1', result: { status: 1 } }),
    sandboxGetFromName: async (request, context) => found(request, context),
    sandboxGetFromNameV2: async (request, context) => found(request, context),
    sandboxGetTaskIdV2: async ({ sandboxId }) => ({ taskId: sandboxId }),
    sandboxGetCommandRouterAccess: async () => ({ url, jwt: 'jwt' }),
    async sandboxCreateV2({ definition }) {
      if (sandboxes.has(definition.name)) throw new ServerError(Status.ALREADY_EXISTS, 'The name is taken');
      sandboxes.set(definition.name, definition);
      mkdirSync(join(folder, definition.name), { recursive: true });
      return { sandboxId: definition.name, taskId: definition.name };
    },
    async taskExecStart({ taskId = '', execId = '', commandArgs, ptyInfo }) {
      if (!sandboxes.has(taskId)) throw new ServerError(Status.NOT_FOUND, 'The sandbox has ended');
      const env = { PATH: '/usr/bin:/bin', HOME: join(folder, taskId), TMPDIR: folder, TROUPE_SCOPE: scope };
      execs.set(execId, startExec(commandArgs, Boolean(ptyInfo), env));
      return {};
    },
    async taskExecStdinWrite({ execId = '', data, eof }) {
      const exec = execs.get(execId)!;
      exec.write(data);
      if (eof) exec.end();
      return {};
    },
    async *taskExecStdioRead({ execId = '', fileDescriptor }, { signal }) {
      const exec = execs.get(execId)!;
      const chunks = exec.output[fileDescriptor]!;
      while (chunks.length > 0 || exec.code === undefined) {
        if (chunks.length > 0) yield { data: Buffer.concat(chunks.splice(0, 16)) };
        else await once(exec.news, 'news', { signal });
      }
    },
    async taskExecWait({ execId = '' }, { signal }) {
      const exec = execs.get(execId)!;
      while (exec.code === undefined) await once(exec.news, 'news', { signal });
      return { code: exec.code };
    },
  };

  const server = createServer();
  for (const { methods, ...service } of Object.values(definitions())) {
    const served = Object.fromEntries(Object.entries(methods).filter(([name]) => name in handlers));
    server.add({ ...service, methods: served } as unknown as ServiceDefinition, handlers as never);
  }
  const address = `127.0.0.1:${await server.listen('127.0.0.1:0')}`;
  url = `https://${address}`;

  return {
    folder,
    sandboxes,
    serverUrl: `http://${address}`,
    settings: { backend: 'modal' },
    credentials: { MODAL_TOKEN_ID: 'ak-1', MODAL_TOKEN_SECRET: 'as-right' },
    async stop() {
      server.forceShutdown();
      await endScope(scope);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
