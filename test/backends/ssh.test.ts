import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { routeTo } from '#backends/ssh/config.ts';
import { trustHost, UnknownHost } from '#backends/ssh/known-hosts.ts';
import { opened, say, specFor } from '#test/backends/support/remote-side.ts';
import { conformance } from './support/conformance.ts';
import { lacks } from './support/engines.ts';
import { makeKey, SSHD, type Sshd, startSshd } from './support/sshd.ts';
import { wholeJob } from './support/whole-job.ts';

describe.skipIf(lacks(SSHD))('ssh', () => {
  let sshd: Sshd;
  beforeAll(async () => void (sshd = await startSshd()));
  afterAll(() => sshd.stop());
  conformance(() => sshd);
  wholeJob(() => sshd);

  async function another(more?: string): Promise<Sshd> {
    const server = await startSshd(more);
    onTestFinished(() => server.stop());
    return server;
  }
  const reach = (server: Sshd, settings = {}, credentials = {}) =>
    opened(specFor({ ...server, credentials }, settings)).prepare(() => {});

  test('a new host is refused with its fingerprint until it is trusted', async () => {
    const settings = { ssh_known_hosts: sshd.at('new/known_hosts') };
    const refusal = await reach(sshd, settings).catch((error: unknown) => error);
    expect(refusal).toBeInstanceOf(UnknownHost);
    const { hostKey } = refusal as UnknownHost;
    expect(execFileSync('ssh-keygen', ['-lf', sshd.at('host.pub')]).toString()).toContain(
      `${hostKey.fingerprint} `,
    );
    await trustHost(hostKey);
    await reach(sshd, settings);
    expect(readFileSync(settings.ssh_known_hosts, 'utf8')).toBe(`${sshd.knownAs} ${sshd.hostKey}\n`);
  });

  test('a changed or revoked key is refused, and a hashed entry for any of its key types is accepted', async () => {
    const settings = { ssh_known_hosts: sshd.at('hosts') };
    const know = (text: string) => writeFileSync(settings.ssh_known_hosts, text);
    know(`${sshd.knownAs} ${makeKey(sshd.at('impostor'))}\n`);
    await expect(reach(sshd, settings)).rejects.toThrow('has changed');
    know(`${sshd.knownAs} ${sshd.hostKey}\n@revoked * ${sshd.hostKey}\n`);
    await expect(reach(sshd, settings)).rejects.toThrow('revoked');
    know(`${sshd.knownAs} ${sshd.otherHostKey}\r\n`);
    execFileSync('ssh-keygen', ['-H', '-f', settings.ssh_known_hosts], { stdio: 'ignore' });
    await reach(sshd, settings);
  });

  test('an alias goes through its ProxyJump, whose key is checked too', async () => {
    const jump = await another();
    const host = (alias: string, { port, at }: Sshd) =>
      `Host ${alias}\n HostName 127.0.0.1\n Port ${port}\n IdentityFile ${at('key')}\n`;
    writeFileSync(
      sshd.at('aliases'),
      `${host('gate', jump)}${host('box', sshd)} ProxyJump gate\n${sshd.ownFiles}`,
    );
    const settings = {
      ssh_host: 'box',
      ssh_port: undefined,
      ssh_key: undefined,
      ssh_config: sshd.at('aliases'),
    };
    await expect(reach(sshd, settings)).rejects.toThrow(`${jump.knownAs} is not a known host`);
    appendFileSync(sshd.at('known_hosts'), `${jump.knownAs} ${jump.hostKey}\n`);
    const backend = opened(specFor(sshd, settings));
    expect(await say(backend, 'echo $HOME')).toBe(`${sshd.at('far')}\n`);
    await expect.poll(jump.connections).toBe(1);
    await backend.close();
    await expect.poll(jump.connections).toBe(0);
  });

  test('tokens are expanded as OpenSSH expands them', async () => {
    const tokens = '%d/%C-%h-%i-%k-%L-%l-%n-%p-%r-%u-${HOME}';
    const lines = [
      'Host box',
      'HostName real.test',
      'User me',
      'Port 2200',
      'HostKeyAlias known',
      `IdentityFile ${tokens}`,
      `ControlPath ${tokens}`,
      'ProxyCommand relay %n %h:%p 100%% ${KEPT}',
      'Host inner',
      'ProxyJump gate-%h',
    ];
    writeFileSync(sshd.at('tokens'), lines.join('\n'));
    const route = (ssh_host: string) =>
      routeTo(
        specFor(sshd, { ssh_host, ssh_config: sshd.at('tokens'), ssh_user: undefined, ssh_port: undefined })
          .settings,
      );
    // This is the one value that ssh prints expanded.
    const printed = execFileSync('ssh', ['-GT', '-F', sshd.at('tokens'), 'box'], { encoding: 'utf8' });
    const [hop] = await route('box');
    expect(hop?.keyFiles).toContain(/^controlpath (.*)/m.exec(printed)![1]);
    expect(hop?.proxyCommand).toBe('relay box real.test:2200 100% ${KEPT}');
    expect((await route('inner')).map(({ hostname }) => hostname)).toEqual(['gate-inner', 'inner']);
  });

  test('a locked key works with its passphrase, and the refusal names it without', async () => {
    appendFileSync(sshd.at('authorized'), `${makeKey(sshd.at('locked'), 'open sesame')}\n`);
    const settings = { ssh_key: sshd.at('locked') };
    await expect(reach(sshd, settings)).rejects.toThrow(/accepted no key.*locked: .*passphrase/);
    await reach(sshd, settings, { SSH_KEY_PASSPHRASE: 'open sesame' });
  });

  test('a key in the SSH agent is enough', async () => {
    const SSH_AUTH_SOCK = sshd.at('agent');
    const agent = spawn('ssh-agent', ['-D', '-a', SSH_AUTH_SOCK], { stdio: 'ignore' });
    onTestFinished(() => void agent.kill());
    await expect.poll(() => existsSync(SSH_AUTH_SOCK)).toBe(true);
    execFileSync('ssh-add', ['-q', sshd.at('key')], { env: { ...process.env, SSH_AUTH_SOCK } });
    writeFileSync(sshd.at('with-agent'), sshd.ownFiles.replace('IdentityAgent none', ''));
    await reach(sshd, { ssh_key: undefined, ssh_config: sshd.at('with-agent') }, { SSH_AUTH_SOCK });
  });

  test('with IdentitiesOnly, the agent’s other keys do not use up the server’s tries', async () => {
    const server = await another('MaxAuthTries 2');
    const socket = server.at('agent-127.0.0.1');
    const agent = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
    onTestFinished(() => void agent.kill());
    await expect.poll(() => existsSync(socket)).toBe(true);
    const keys = ['host', 'host-ecdsa', 'key'].map(server.at);
    execFileSync('ssh-add', ['-q', ...keys], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
    const lines = [
      'IdentitiesOnly yes',
      `IdentityFile ${server.at('key.pub')}`,
      `IdentityAgent ${server.at('agent-%h')}`,
    ];
    writeFileSync(server.at('config'), `${lines.join('\n')}\n${server.ownFiles}`);
    await reach(server, { ssh_key: undefined });
  });

  test('more commands at once than the server allows sessions all run', async () => {
    const backend = opened(specFor(await another('MaxSessions 2')));
    const meet = (name: number) =>
      `touch ${name}; until [ $(ls | wc -l) = 5 ]; do sleep 0.05; done; echo ${name}`;
    expect(await Promise.all([1, 2, 3, 4, 5].map((name) => say(backend, meet(name))))).toEqual([
      '1\n',
      '2\n',
      '3\n',
      '4\n',
      '5\n',
    ]);
    expect(await backend.files.list(await backend.resolve('.'))).toHaveLength(5);
  });

  test('a host that is out of reach is an error, and nothing runs here instead', async () => {
    const server = await another();
    server.setReachable(false);
    await expect(say(opened(specFor(server)), `touch ${server.at('ran')}`)).rejects.toThrow(
      '127.0.0.1 could not be reached',
    );
    expect(existsSync(server.at('ran'))).toBe(false);
    await expect(reach(server, { ssh_host: undefined })).rejects.toThrow('No SSH host is set');
  });
});
