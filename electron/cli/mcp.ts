import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { McpServer } from '#shared/mcp.ts';
import { shortened } from '#shared/text.ts';
import { action, type Cli } from './action.ts';
import { collect } from './option-values.ts';
import { note, table } from './output.ts';

interface AddOptions {
  env?: string[];
  header?: string[];
  replace?: boolean;
  sandbox?: boolean;
}

const SUMMARY_LENGTH = 70;

function stateOf({ enabled, problem, signIn, checkedAt, tools }: McpServer): string {
  if (!enabled) return 'off';
  if (signIn === 'needed') return 'needs a sign-in';
  if (problem) return 'failed';
  return checkedAt === null
    ? 'not tried yet'
    : `${tools.filter((tool) => tool.enabled).length} of ${tools.length} tools on`;
}

/** Nothing for a server at an address. */
const rightsOf = ({ target, sandbox }: McpServer): string =>
  !target || 'url' in target ? '' : sandbox ? 'in the sandbox' : 'with your rights';

function show(cli: Cli, server: McpServer): void {
  const rows = server.tools.map(({ name, enabled, readOnly, description }) => [
    name,
    enabled ? 'on' : 'off',
    readOnly ? 'read-only' : '',
    shortened(description, SUMMARY_LENGTH),
  ]);
  const leftOut = server.leftOut.map((name) => [name, 'left out', '', 'It cannot be called.']);
  cli.print(server, `${server.name}: ${stateOf(server)}\n${table([...rows, ...leftOut])}`.trim());
}

/** Fails for a server that did not answer. */
async function complain(cli: Cli, { name, problem, signIn }: McpServer, advice = ''): Promise<void> {
  if (!problem) return;
  const login = ` Run: troupe -p ${await cli.profile()} mcp login ${name}`;
  note(problem.en + (signIn === 'needed' ? login : advice));
  process.exitCode = 1;
}

/** For a server that has just been asked for its tools. */
function report(cli: Cli, server: McpServer, advice?: string): Promise<void> {
  show(cli, server);
  return complain(cli, server, advice);
}

async function list(cli: Cli): Promise<void> {
  const { targetLine } = await import('#shared/mcp.ts');
  const profile = await cli.profile();
  const servers = await cli.call('mcp.list', { profile });
  const rows = servers.map((server) => [
    server.name,
    stateOf(server),
    targetLine(server.target),
    rightsOf(server),
  ]);
  cli.print(servers, table(rows) || `${profile} has no MCP servers. Add one with \`troupe mcp add\`.`);
}

async function add(
  cli: Cli,
  name: string,
  [first = '', ...args]: string[],
  options: AddOptions,
): Promise<void> {
  const { readPairs } = await import('#shared/mcp.ts');
  const { env = [], header = [], replace, sandbox } = options;
  const isUrl = first.includes('://');
  if (isUrl && args.length + env.length > 0)
    throw new Error('An address takes --header, and no arguments or --env.');
  if (isUrl && sandbox) throw new Error('--sandbox is for a command; an address runs elsewhere.');
  if (!isUrl && header.length > 0) throw new Error('A command takes --env; --header is for an address.');
  const target = isUrl
    ? { url: first, headers: readPairs(header, ':') }
    : { command: first, args, env: readPairs(env, '=') };
  const server = await cli.call('mcp.save', { profile: await cli.profile(), name, target, replace, sandbox });
  await report(cli, server, '\nIt is saved all the same. Correct it with --replace.');
}

async function test(cli: Cli, name: string): Promise<void> {
  await report(cli, await cli.call('mcp.refresh', { profile: await cli.profile(), name }));
}

async function importFile(cli: Cli, file: string, { replace }: { replace?: boolean }): Promise<void> {
  const { decodeText } = await import('#files/text.ts');
  const { text } = decodeText(await (file === '-' ? buffer(process.stdin) : readFile(file)));
  const imported = await cli.call('mcp.import', { profile: await cli.profile(), text, replace });
  cli.print(imported, table(imported.servers.map((server) => [server.name, stateOf(server)])));
  if (imported.ignored.length > 0) note(`Troupe has no place for: ${imported.ignored.join(', ')}.`);
  for (const server of imported.servers) await complain(cli, server);
}

async function login(cli: Cli, name: string): Promise<void> {
  const server = { profile: await cli.profile(), name };
  const { url } = await cli.call('mcp.signIn', server);
  note(`To sign in, open this in a browser on this computer:\n${url}`);
  await report(cli, await cli.call('mcp.awaitSignIn', server));
}

async function logout(cli: Cli, name: string): Promise<void> {
  const profile = await cli.profile();
  cli.print(await cli.call('mcp.signOut', { profile, name }), `${profile} is signed out of ${name}.`);
}

const switching =
  (on: boolean) =>
  async (cli: Cli, name: string, tools: string[]): Promise<void> =>
    show(cli, await cli.call('mcp.switch', { profile: await cli.profile(), name, on, tools }));

async function remove(cli: Cli, name: string): Promise<void> {
  const profile = await cli.profile();
  await cli.call('mcp.remove', { profile, name });
  cli.print({ profile, name }, `Removed ${name} from ${profile}.`);
}

export function addMcpCommands(program: Command): void {
  const group = program.command('mcp').description("manage an agent's MCP servers");
  group.command('list').description('list the servers').action(action(list));
  group
    .command('add <name> <url-or-command...>')
    .description('add a server, as in: add files -- npx -y some-server ~/notes')
    .option('--env <NAME=VALUE>', "a variable for the command; '${NAME}' reads a secret", collect)
    .option('--header <NAME:VALUE>', 'a header for the address', collect)
    .option('--sandbox', 'run the command in the agent’s sandbox, and not with your rights')
    .option('--replace', 'replace the server of that name')
    .action(action(add));
  group
    .command('import <file>')
    .description('add the servers in JSON such as a README has; - reads standard input')
    .option('--replace', 'replace servers of the same names')
    .action(action(importFile));
  group.command('login <name>').description('sign in to a server, in a browser').action(action(login));
  group.command('logout <name>').description('forget the sign-in').action(action(logout));
  group.command('test <name>').description('start it, and list its tools afresh').action(action(test));
  group
    .command('enable <name> [tool...]')
    .description('switch on a server, or some of its tools')
    .action(action(switching(true)));
  group
    .command('disable <name> [tool...]')
    .description('switch off a server, or some of its tools')
    .action(action(switching(false)));
  group
    .command('serve')
    .description('be an MCP server, through which an editor or a coding agent hands the team work')
    // It works the board for as long as it is attached, as `kanban run` does.
    .action(action(async (cli) => (await import('./mcp-serve.ts')).serveBoard(cli), 'kanban-run'));
  group.command('remove <name>').description('remove a server').action(action(remove));
}
