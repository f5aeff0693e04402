// The real adapters on the scripted model. They call home, so they run only where loopback is the whole network, which
// `npm test -- vendors` arranges, and with a new, empty home folder.
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { adapterFolder, adaptersFolder, findAdapter } from '#host/agents/adapters/locate.ts';
import type { Script, ScriptedRequest, Turn } from '#host/edges/tour/scripted-model.ts';
import { PRESET_NAMES, type PresetName } from '#shared/runtimes.ts';
import { MAY_SKIP, NO_SANDBOX } from '#test/backends/support/engines.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { makeHome } from '#test/support/team.ts';
import { calls } from '#test/support/turns.ts';
import { serveGeminiWire } from './gemini-wire.ts';

type Calls = ReturnType<typeof calls>;

export interface Vendor {
  name: PresetName;
  /** Points it at the model, and gives the variables for that. */
  setUp(url: string, person: string): Record<string, string> | Promise<Record<string, string>>;
  shell(command: string): Calls;
  write(path: string, line: string): Calls;
  troupe(tool: string, args: object): Calls;
}

export const claude: Vendor = {
  name: 'claude',
  setUp(url, person) {
    // The person's own rule, which must not keep a command from Troupe's gate.
    mkdirSync(join(person, '.claude'));
    writeFileSync(join(person, '.claude/settings.json'), '{ "permissions": { "allow": ["Bash", "Write"] } }');
    return {
      ANTHROPIC_BASE_URL: dirname(url),
      ANTHROPIC_API_KEY: 'key-of-claude',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
  },
  shell: (command) => calls('Bash', { command }),
  write: (path, line) => calls('Write', { file_path: path, content: `${line}\n` }),
  troupe: (tool, args) => calls(`mcp__troupe__${tool}`, args),
};

/** Codex's models call their tools from a script. This one does not hand back control before the tool has answered. */
export const inScript = (tool: string, input: unknown): Calls =>
  calls(
    'custom:exec',
    `// @exec: {"yield_time_ms": 600000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`,
  );

export const codex: Vendor = {
  name: 'codex',
  setUp(url, person) {
    const provider = `name = "loop"\nbase_url = "${url}"\nwire_api = "responses"\n`;
    // A model that it knows, since the name decides which tools it offers.
    const config = `model = "gpt-6.2-sol"\nmodel_provider = "loop"\n[model_providers.loop]\n${provider}`;
    folderWith({ '.codex/config.toml': config }, person);
    return {};
  },
  shell: (command) => inScript('mcp__troupe__terminal', { command }),
  write: (path, line) =>
    inScript('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch`),
  troupe: (tool, args) => inScript(`mcp__troupe__${tool}`, args),
};

export const opencode: Vendor = {
  name: 'opencode',
  setUp: (baseURL) => ({
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'loop/scripted',
      provider: {
        loop: { npm: '@ai-sdk/openai-compatible', options: { baseURL }, models: { scripted: {} } },
      },
    }),
  }),
  shell: (command) => calls('bash', { command, description: 'A command' }),
  write: (filePath, line) => calls('write', { filePath, content: `${line}\n` }),
  troupe: (tool, args) => calls(`troupe_${tool}`, args),
};

export const gemini: Vendor = {
  name: 'gemini',
  async setUp(url, person) {
    // The person's own rule, which must not keep a command from Troupe's gate.
    const rule = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n';
    folderWith({ '.gemini/policies/mine.toml': rule }, person);
    return {
      GOOGLE_GEMINI_BASE_URL: await serveGeminiWire(url),
      GEMINI_API_KEY: 'key-of-gemini',
      GEMINI_MODEL: 'gemini-2.5-flash',
    };
  },
  shell: (command) => calls('run_shell_command', { command }),
  write: (path, line) => calls('write_file', { file_path: path, content: `${line}\n` }),
  troupe: (tool, args) => calls(`mcp_troupe_${tool}`, args),
};

export const isCutOff = Object.values(networkInterfaces()).every((addresses) =>
  addresses?.every(({ internal }) => internal),
);

export function cannotRun(...vendors: Vendor[]): boolean {
  if (!MAY_SKIP && !isCutOff) throw new Error('These tests need a network of their own: npm test -- vendors');
  return MAY_SKIP && (!isCutOff || NO_SANDBOX || vendors.some(({ name }) => !findAdapter(name)));
}

/** Makes an empty folder the home folder, with the installed adapters in its cache. */
function emptyPerson(): string {
  const [installed, person] = [PRESET_NAMES.map(adapterFolder), temporaryFolder()];
  vi.stubEnv('HOME', person);
  vi.stubEnv('XDG_CACHE_HOME', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  mkdirSync(adaptersFolder(), { recursive: true });
  for (const folder of installed) symlinkSync(folder, join(adaptersFolder(), basename(folder)));
  return person;
}

/** The agents also ask their model for a title. All but Codex offer it no tools then. */
const wantsTitle = ({ tools, raw }: ScriptedRequest) =>
  tools.length === 0 || raw.includes('a very short title');

/** A home in which the named agents run on these vendors' adapters, and any other on Troupe's loop. */
export async function vendorsHome(
  script: Script,
  vendors: Record<string, Vendor>,
  options: Parameters<typeof makeHome>[1] = {},
) {
  const person = emptyPerson();
  const home = await makeHome((request) => (wantsTitle(request) ? 'A title' : script(request)), options);
  for (const [agent, vendor] of Object.entries(vendors)) {
    const runtime = { name: vendor.name, env: await vendor.setUp(home.model.url, person) };
    appendFileSync(join(home.folderOf(agent), 'config.yaml'), `runtime: ${JSON.stringify(runtime)}\n`);
  }
  return { ...home, asked: () => home.requests.filter((request) => !wantsTitle(request)) };
}

/** Plays these turns one after another, and then says nothing of note. */
export const inOrder =
  (...turns: (Turn | Script)[]): Script =>
  (request) => {
    const turn = turns.shift() ?? 'That is all.';
    return typeof turn === 'function' ? turn(request) : turn;
  };
