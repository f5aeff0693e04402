// Servers as READMEs and other programs write them down.
import JSON5 from 'json5';
import { z } from 'zod';
import { badInput } from '#host/base/utils/invalid.ts';
import { isRecord } from '#host/base/utils/plain-data.ts';
import { type McpTarget, scalarText } from '#shared/mcp.ts';
import { phraseOf, Refusal } from '#shared/refusal.ts';
import { commandWords } from '#shared/text.ts';
import { webAddress } from '#shared/web.ts';
import { blanksOf } from './blanks.ts';

export interface PastedServer {
  name: string;
  target: McpTarget;
  /** Its other settings, under Troupe's names. */
  others: object;
  ignored: string[];
}

/** Claude, Cursor and Gemini; VS Code; OpenCode, and VS Code's settings; Zed; Hermes; Amp. */
const SECTIONS = ['mcpServers', 'servers', 'mcp', 'context_servers', 'mcp_servers', 'amp.mcpServers'];

const words = z.array(scalarText).optional();
const pairs = z.record(z.string(), scalarText).optional();

const shape = {
  command: z
    .union([z.string(), z.array(scalarText), z.object({ path: z.string(), args: words, env: pairs })])
    .optional(),
  args: words,
  env: pairs,
  environment: pairs,
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: pairs,
  requestInit: z.object({ headers: pairs }).optional(),
  enabled: z.boolean().optional(),
  disabled: z.boolean().optional(),
  tools: z.union([z.array(z.string()), z.object({ include: words, exclude: words })]).optional(),
  includeTools: words,
  excludeTools: words,
  disabledTools: words,
};
const entries = z.record(z.string(), z.looseObject(shape));

/** Troupe finds these out for itself. */
const NEEDLESS = ['type', 'transport', 'transportType', 'source', 'name', 'description'];

const isServer = (value: unknown): boolean =>
  isRecord(value) && ['command', 'url', 'serverUrl', 'httpUrl'].some((key) => key in value);

function parse(text: string): unknown {
  const code = (/```\w*\s*\n([^]*?)```/.exec(text)?.[1] ?? text).trim();
  try {
    // A README often shows only the lines to put between the braces.
    return JSON5.parse(/^["\w]/.test(code) ? `{${code}\n}` : code);
  } catch (error) {
    const reason = phraseOf(error).en.replace('JSON5: ', '');
    throw new Refusal(`That is not JSON: ${reason}.`, `这不是有效的 JSON：${reason}。`);
  }
}

function serversIn(value: unknown): Record<string, unknown> {
  if (!isRecord(value)) return {};
  const section = SECTIONS.find((key) => isRecord(value[key]) && !isServer(value[key]));
  if (section) return serversIn(value[section]);
  return Object.fromEntries(Object.entries(value).filter(([, it]) => isServer(it)));
}

function targetOf(name: string, entry: z.output<typeof entries>[string]): McpTarget {
  const blanks = blanksOf(name);
  const url = entry.httpUrl ?? entry.serverUrl ?? entry.url;
  if (url !== undefined) {
    const headers = blanks.inPairs({ ...entry.requestInit?.headers, ...entry.headers });
    const [address = ''] = blanks.inWords([url.trim()]);
    const [issue] = webAddress.safeParse(address).error?.issues ?? [];
    if (issue)
      throw new Refusal(
        `The address of ${name} must begin with http:// or https://.`,
        `${name} 的地址必须以 http:// 或 https:// 开头。`,
      );
    return { url: address, headers };
  }
  const { command: given = '', args = [] } = entry;
  const nested = typeof given === 'object' && 'path' in given ? given : undefined;
  // Cursor takes a whole command line as `command`.
  const isLine = typeof given === 'string' && !entry.args && /^[\w.-]+ /.test(given);
  const start = nested ? [nested.path, ...(nested.args ?? [])] : [given as string | string[]].flat();
  const [command = '', ...rest] = blanks.inWords([...(isLine ? commandWords(given) : start), ...args]);
  if (!command.trim()) throw new Refusal(`${name} has an empty command.`, `${name} 的命令是空的。`);
  const env = blanks.inPairs({ ...nested?.env, ...entry.environment, ...entry.env });
  return { command, args: rest, env };
}

function othersOf(entry: z.output<typeof entries>[string]): object {
  const { tools, includeTools, excludeTools = [], disabledTools = [] } = entry;
  const own = Array.isArray(tools) ? { include: tools.includes('*') ? undefined : tools } : tools;
  const include = includeTools ?? own?.include;
  const exclude = [...excludeTools, ...disabledTools, ...(own?.exclude ?? [])];
  return {
    ...((entry.disabled || entry.enabled === false) && { enabled: false }),
    ...((include || exclude.length > 0) && { tools: { ...(include && { include }), exclude } }),
  };
}

export function readPasted(text: string): PastedServer[] {
  const whole = parse(text);
  const found = serversIn(whole);
  if (Object.keys(found).length === 0) {
    throw isServer(whole)
      ? new Refusal(
          'The server needs a name. Put one before it, as in "notes": { … }.',
          '服务器需要一个名称。请在它前面加上名称，例如 "notes": { … }。',
        )
      : new Refusal(
          'That JSON names no MCP server. One has a "command" or a "url", usually under "mcpServers".',
          '这段 JSON 里没有 MCP 服务器。服务器应带有 "command" 或 "url"，通常位于 "mcpServers" 之下。',
        );
  }
  const parsed = entries.safeParse(found);
  if (!parsed.success) throw badInput(entries, found, parsed.error.issues[0]);
  return Object.entries(parsed.data).map(([given, entry], index) => {
    const plain = given
      .split('/')
      .at(-1)
      ?.replaceAll(/[^\w-]+/g, '-')
      .replaceAll(/^[-_]+|-+$/g, '');
    const name = plain?.slice(0, 32) || `server-${index + 1}`;
    const unknown = Object.keys(entry).filter((key) => !Object.hasOwn(shape, key) && !NEEDLESS.includes(key));
    return {
      name,
      target: targetOf(name, entry),
      others: othersOf(entry),
      ignored: unknown.map((key) => `${name}.${key}`),
    };
  });
}
