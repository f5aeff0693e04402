// Documents and images are parsed in a process of their own. A hostile or huge one can then stall or crash only that,
// and its memory goes back to the system at once.
import { fork } from 'node:child_process';
import { join } from 'node:path';
import { type BirpcReturn, createBirpc } from 'birpc';
import { DOCUMENT_LIMITS } from '#shared/documents.ts';
import { Refusal, unwrap } from '#shared/refusal.ts';
import type { Conversions, ConverterFunctions } from './conversions.ts';

const HEAP_MEGABYTES = 1536;

/** Every conversion takes a file's name first, which its errors begin with. */
export type Convert = <Name extends keyof Conversions>(
  conversion: Name,
  ...args: Parameters<Conversions[Name]>
) => Promise<Awaited<ReturnType<Conversions[Name]>>>;

const tooSlow = (name: string): Refusal =>
  new Refusal(
    `${name} took more than ${DOCUMENT_LIMITS.seconds} seconds to convert. It is too complex, or damaged.`,
    `转换 ${name} 用时超过 ${DOCUMENT_LIMITS.seconds} 秒。它过于复杂，或已损坏。`,
  );

const tooHeavy = (name: string): Refusal =>
  new Refusal(
    `${name} could not be converted. It is damaged, or needs too much memory.`,
    `无法转换 ${name}。它已损坏，或需要的内存过多。`,
  );

interface Running {
  rpc: BirpcReturn<ConverterFunctions>;
  end(this: void): void;
}

function start(workerEntry: string, signal?: AbortSignal): Running {
  const child = fork(join(workerEntry, '../converter.js'), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    signal,
    killSignal: 'SIGKILL',
  });
  const rpc = createBirpc<ConverterFunctions>(
    {},
    {
      post: (message: object) => child.send(message, () => {}),
      on: (receive) => child.on('message', receive),
      timeout: DOCUMENT_LIMITS.seconds * 1000,
    },
  );
  child.on('exit', () => rpc.$close()).on('error', () => rpc.$close());
  return { rpc, end: () => child.kill('SIGKILL') };
}

/** Lends `work` a converter, for one call at a time. Its process starts with the first, and again after a crash. */
export async function withConverter<T>(
  { workerEntry, signal }: { workerEntry: string; signal?: AbortSignal },
  work: (convert: Convert) => Promise<T>,
): Promise<T> {
  let running: Running | undefined;
  const convert: Convert = async (conversion, ...args) => {
    const { rpc, end } = (running ??= start(workerEntry, signal));
    const answer = await rpc.convert(conversion, args).catch(() => {
      running = undefined;
      end();
      if (signal?.aborted) throw new Refusal('It was stopped.', '已停止。');
      throw rpc.$closed ? tooHeavy(args[0]) : tooSlow(args[0]);
    });
    return unwrap(answer) as never;
  };
  try {
    return await work(convert);
  } finally {
    running?.end();
  }
}
