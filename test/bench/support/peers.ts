// The coding agents that are installed here, on the same scripted model, each with an empty home and environment.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { onPath } from '#backends/local/environment.ts';
import { adapterFolder } from '#host/agents/adapters/locate.ts';
import type { Turn } from '#host/edges/tour/scripted-model.ts';
import { claude, codex, isCutOff, opencode, type Vendor } from '#test/runtimes/vendors/vendors.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { calls } from '#test/support/turns.ts';

/** The scripted model's, in tokens. */
export const WINDOW = 200_000;

interface Kind extends Pick<Vendor, 'setUp' | 'shell'> {
  name: string;
  /** What runs it, if it is installed. */
  program: string[] | undefined;
  /** They send one message, and let it run commands unasked. */
  args: string[];
}

/** The one on the PATH, else the one that came with its adapter. */
function programOf({ name }: Vendor, inAdapter: string): string[] | undefined {
  const folder = join(adapterFolder(name), 'node_modules');
  const [bundled] = existsSync(folder) ? globSync(inAdapter, { cwd: folder }) : [];
  const found = onPath(name) ?? (bundled && join(folder, bundled));
  return found ? [found] : undefined;
}

const pi = onPath('pi');

const KINDS: Kind[] = [
  {
    name: 'pi',
    // On Troupe's own runtime.
    program: pi ? [process.execPath, realpathSync(pi)] : undefined,
    args: ['--provider', 'bench', '--model', 'scripted', '-p', 'Hello'],
    setUp(baseUrl, home) {
      const models = [{ id: 'scripted', contextWindow: WINDOW }];
      const bench = { baseUrl, api: 'openai-completions', apiKey: 'key-of-pi', models };
      writeFileSync(join(home, 'models.json'), JSON.stringify({ providers: { bench } }));
      return { ELECTRON_RUN_AS_NODE: '1', PI_OFFLINE: '1', PI_CODING_AGENT_DIR: home };
    },
    shell: (command) => calls('bash', { command }),
  },
  {
    ...claude,
    name: 'Claude Code',
    program: programOf(claude, '@anthropic-ai/claude-agent-sdk-*/claude'),
    args: ['--permission-mode', 'default', '-p', 'Hello'],
    setUp: (url, home) => ({ ...claude.setUp(url, home), CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' }),
  },
  {
    ...codex,
    name: 'Codex',
    program: programOf(codex, '@openai/codex-*/vendor/*/bin/codex'),
    args: [
      'exec',
      '--skip-git-repo-check',
      '--sandbox',
      'workspace-write',
      `--config=model_context_window=${WINDOW}`,
      'Hello',
    ],
    shell: (cmd) => calls('exec_command', { cmd }),
  },
  {
    ...opencode,
    name: 'OpenCode',
    program: programOf(opencode, '.bin/opencode'),
    args: ['run', 'Hello'],
    setUp(url, home) {
      const scripted = { limit: { context: WINDOW, output: 32_000 } };
      const file = join(home, 'window.json');
      writeFileSync(file, JSON.stringify({ provider: { loop: { models: { scripted } } } }));
      return { ...opencode.setUp(url, home), OPENCODE_CONFIG: file };
    },
  },
];

export interface Peer {
  name: string;
  shell(this: void, command: string): Turn;
  /** Sends it one message, and resolves when it has exited. */
  run(this: void): Promise<void>;
}

export function peersOn(url: string): Peer[] {
  const installed = KINDS.filter(({ program }) => isCutOff && program);
  const absent = KINDS.filter((kind) => !installed.includes(kind)).map(({ name }) => name);
  const why = isCutOff ? 'not installed' : 'they run only on a network of their own, which takes root';
  if (absent.length > 0) console.log(`Not compared with ${absent.join(', ')}: ${why}.`);

  return installed.map(({ name, program = [], args, setUp, shell }) => {
    const [home, cwd] = [temporaryFolder(), temporaryFolder()];
    const env = { PATH: process.env.PATH, HOME: home, ...setUp(url, home) };
    async function run(): Promise<void> {
      const peer = spawn(program[0]!, [...program.slice(1), ...args], {
        cwd,
        env,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      let said = '';
      peer.stderr.on('data', (text) => (said = (said + text).slice(-2000)));
      expect(await once(peer, 'exit'), `${name}: ${said}`).toEqual([0, null]);
    }
    return { name, shell, run };
  });
}

/** A measure for each peer, under its name. */
export const byPeer = (peers: Peer[], take: (peer: Peer) => Promise<number>) =>
  Object.fromEntries(peers.map((peer) => [peer.name, () => take(peer)]));
