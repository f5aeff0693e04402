import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Duplex } from 'node:stream';
import { promisify } from 'node:util';
import ssh2, { type AnyAuthMethod, type Client, type ServerHostKeyAlgorithm } from 'ssh2';
import type { BackendSpec } from '#shared/backend.ts';
import { type Phrase, phraseOf, Refusal, refusalOf, verbatim } from '#shared/refusal.ts';
import { agentLimitedTo } from './agent.ts';
import { type Hop, routeTo } from './config.ts';
import { type KnownKey, knownKeys, objectionTo } from './known-hosts.ts';

const KEEP_ALIVE_MS = 15_000;
const WINDOWS_AGENT = String.raw`\\.\pipe\openssh-ssh-agent`;

const KEY_ALGORITHMS: [algorithm: ServerHostKeyAlgorithm, keyType?: string][] = [
  ['ssh-ed25519'],
  ['ecdsa-sha2-nistp256'],
  ['ecdsa-sha2-nistp384'],
  ['ecdsa-sha2-nistp521'],
  ['rsa-sha2-512', 'ssh-rsa'],
  ['rsa-sha2-256', 'ssh-rsa'],
];

/** A server has a key of each type, so it is asked first for a type that is on record. */
function preferring(known: KnownKey[]): ServerHostKeyAlgorithm[] {
  const rank = ([algorithm, keyType = algorithm]: (typeof KEY_ALGORITHMS)[number]): number =>
    known.some(({ type, revoked }) => type === keyType && !revoked) ? 0 : 1;
  return KEY_ALGORITHMS.toSorted((a, b) => rank(a) - rank(b)).map(([algorithm]) => algorithm);
}

/** `unusable` names the key files that could not be read, and why. */
function waysIn(hop: Hop, { credentials }: BackendSpec): { methods: AnyAuthMethod[]; unusable: string[] } {
  const username = hop.user;
  const methods: AnyAuthMethod[] = [{ type: 'none', username }];
  const unusable: string[] = [];
  for (const file of hop.keyFiles.filter(existsSync)) {
    const key = ssh2.utils.parseKey(readFileSync(file), credentials.SSH_KEY_PASSPHRASE);
    if (key instanceof Error) unusable.push(`${file}: ${key.message}.`);
    else if (key.isPrivateKey()) methods.push({ type: 'publickey', username, key });
  }
  const usual = credentials.SSH_AUTH_SOCK ?? (process.platform === 'win32' ? WINDOWS_AGENT : undefined);
  const agent = hop.agent && !hop.agent.includes('SSH_AUTH_SOCK') ? hop.agent : usual;
  if (agent && agent !== 'none')
    methods.push({
      type: 'agent',
      username,
      agent: hop.identitiesOnly ? agentLimitedTo(agent, hop.keyFiles) : agent,
    });
  return { methods, unusable };
}

function turnedAway({ user, hostname }: Hop, unusable: string[]): Phrase {
  const keys = unusable.map((line) => ` ${line}`).join('');
  return {
    en: `${hostname} accepted no key for ${user}. Check the user, the key file and its passphrase (the secret SSH_KEY_PASSPHRASE).${keys}`,
    zh: `${hostname} 没有接受 ${user} 的任何密钥。请检查用户名、私钥文件及其口令。${keys}`,
  };
}

const unreachable = ({ hostname, port }: Hop, { en, zh }: Phrase): Refusal =>
  new Refusal(
    `${hostname} could not be reached on port ${port}: ${en}`,
    `无法连接 ${hostname} 的 ${port} 端口：${zh}`,
  );

function proxyStream(command: string): Duplex {
  const proxy = spawn(command, { shell: true, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  return Duplex.from({ readable: proxy.stdout, writable: proxy.stdin }).once('close', () => proxy.kill());
}

async function wayTo(hop: Hop, previous: Client | undefined): Promise<Duplex | undefined> {
  if (!previous) return hop.proxyCommand ? proxyStream(hop.proxyCommand) : undefined;
  const forward = promisify(previous.forwardOut.bind(previous));
  return forward('127.0.0.1', 0, hop.hostname, hop.port).catch((error: Error) => {
    throw unreachable(hop, phraseOf(error));
  });
}

async function connectHop(hop: Hop, spec: BackendSpec, previous: Client | undefined): Promise<Client> {
  const known = await knownKeys(hop);
  const { methods, unusable } = waysIn(hop, spec);
  const sock = await wayTo(hop, previous);
  const client = new ssh2.Client();
  let objection: Refusal | undefined;
  await new Promise<void>((resolve, reject) => {
    client
      .once('ready', resolve)
      .once('close', () => reject(unreachable(hop, { en: 'the connection closed', zh: '连接已关闭' })));
    client.on('error', ({ level, message }) => {
      // The next way in is tried after an agent that does not answer.
      if (level === 'agent') return;

      reject(
        objection ??
          (level === 'client-authentication'
            ? refusalOf(turnedAway(hop, unusable))
            : unreachable(hop, verbatim(message))),
      );
    });
    client.connect({
      host: hop.hostname,
      port: hop.port,
      username: hop.user,
      sock,
      authHandler: methods,
      algorithms: { serverHostKey: preferring(known) },
      hostVerifier: (key: Buffer) => !(objection = objectionTo(key, hop, known)),
      keepaliveInterval: KEEP_ALIVE_MS,
    });
  });
  // Requests are small, and would otherwise wait for the last one's acknowledgement.
  return client.setNoDelay(true);
}

/** Checks the key of every hop. Ending the client ends the hops before it. */
export async function connect(spec: BackendSpec): Promise<Client> {
  const clients: Client[] = [];
  const endAll = (): void => clients.forEach((client) => client.end());
  try {
    for (const hop of await routeTo(spec.settings)) clients.push(await connectHop(hop, spec, clients.at(-1)));
  } catch (error) {
    endAll();
    throw error;
  }
  return (clients.at(-1) as Client).once('close', endAll);
}
