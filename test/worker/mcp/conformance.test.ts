// The MCP project's own conformance suite. Its "client" only passes each scenario on to a real host.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '#test/support/cli.ts';
import { startPuppets } from '#test/support/puppet.ts';

const suite = dirname(
  createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/package.json'),
);

/** It would listen on every interface, take this runtime for a packaged app, and wait for a chat's idle connection. */
const PRELOAD = `data:text/javascript,import { Server } from 'node:net'; const { _listen2 } = Server.prototype;
Server.prototype._listen2 = function (_address, port, _family, ...rest) { _listen2.call(this, '127.0.0.1', port, 4, ...rest) };
process.defaultApp = true;
const { close } = Server.prototype; Server.prototype.close = function (done) { this.closeAllConnections?.(); return close.call(this, done) }`;

const CLIENT = `const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context = '{}', HOST } = process.env;
const body = JSON.stringify({ ...JSON.parse(context), scenario, url: process.argv.at(-1) });
require('node:http').request(HOST, { method: 'POST' }, (it) => it.pipe(process.stderr)).end(body)`;

const EXTENSIONS = /client-credentials|enterprise-managed|dpop|wif-jwt/;

const profile = 'ada';
const server = { profile, name: 'it' };
const EXAMPLES = { number: 2, integer: 2, boolean: true, string: 'x' };

async function startPerson() {
  const { call, set, chatOf, folderOf } = await startPuppets();
  await set({ 'approvals.mode': 'off' });

  async function signIn() {
    await fetch((await call('mcp.signIn', server)).url);
    return call('mcp.awaitSignIn', server);
  }

  /** Signs in when asked to, and otherwise takes the first answer that is offered. */
  async function invoke(name: string, args: unknown) {
    const where = await chatOf().begin([`mcp_it_${name.replaceAll(/\W/g, '_')}`, args]);
    await expect
      .poll(
        async () => {
          const [item] = await call('inbox.list', {});
          if (item?.detail.signIn) await signIn();
          else if (item) await call('inbox.answer', { id: item.id, text: item.choices[0] });
          return (await call('session.show', where)).messages.at(-1)?.text;
        },
        { interval: 10 },
      )
      .toBe('Done.');
  }

  return async function play({ scenario, url, client_id, client_secret, toolCalls }) {
    if (EXTENSIONS.test(scenario)) return '';
    const client_metadata_url = 'https://conformance-test.local/client-metadata.json';
    const oauth = Object.entries({ client_id, client_secret, client_metadata_url }).filter(([, it]) => it);
    await set(Object.fromEntries(oauth.map(([key, value]) => [`mcp_servers.it.oauth.${key}`, value])));
    try {
      let saved = await call('mcp.save', { ...server, target: { url }, replace: true });
      for (let tries = 0; tries < 2 && saved.signIn === 'needed'; tries++) saved = await signIn();
      const { tools } = JSON.parse(readFileSync(join(folderOf(profile), 'mcp-tools.json'), 'utf8')).it;
      const calls = tools.map(({ name, inputSchema: { properties = {} } }) => ({
        name,
        arguments:
          name === 'json_schema_echo'
            ? { schema: tools.find((it) => it.name !== name).inputSchema }
            : Object.fromEntries(Object.keys(properties).map((key) => [key, EXAMPLES[properties[key].type]])),
      }));
      for (const it of toolCalls ?? calls) await invoke(it.name, it.arguments);
      return `${scenario}: ${saved.problem?.en ?? 'listed'}`;
    } finally {
      for (const { id } of await call('inbox.list', {})) await call('inbox.answer', { id, text: 'No' });
      await call('mcp.remove', server);
    }
  };
}

test.for(['2025-11-25', '2026-07-28'])(
  'every client scenario that %s requires passes',
  { timeout: 240_000 },
  async (revision) => {
    const play = await startPerson();
    let last: Promise<unknown> = Promise.resolve();
    const relay = createServer(async (request, response) => {
      const scenario = await json(request);
      last = last.then(() => play(scenario)).catch(String);
      response.end(await last);
    });
    await new Promise((resolve) => relay.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void relay.close());

    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'client.cjs'), CLIENT);
    const program = join(suite, 'dist/index.js');
    const args = [
      'client',
      '--requirements',
      revision,
      '--timeout',
      '200000',
      '--command',
      `"${process.execPath}" client.cjs`,
    ];
    const env = { ...process.env, HOST: `http://127.0.0.1:${relay.address().port}` };
    const { error, stdout } = await new Promise((resolve) =>
      execFile(
        process.execPath,
        ['--import', PRELOAD, program, ...args],
        { cwd, env },
        (error, stdout, stderr) => resolve({ error, stdout: stdout + stderr }),
      ),
    );
    const verdicts = stdout.split('\n').filter((line) => /^[✓✗] /.test(line) && !EXTENSIONS.test(line));
    expect(verdicts.filter((line) => !line.startsWith('✓'))).toEqual([]);
    expect(verdicts.length).toBeGreaterThan(18);
    expect(error).toBeNull();
  },
);
