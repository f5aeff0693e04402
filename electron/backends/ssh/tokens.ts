// The % tokens and ${VARIABLES} of ssh_config, which `ssh -G` leaves in most values.
import { hash } from 'node:crypto';
import { homedir, hostname as localName, userInfo } from 'node:os';
import { expandHome } from '../local/expand-home.ts';

type Tokens = Record<string, string>;

interface Destination {
  /** As the person wrote it. */
  given: string;
  hostname: string;
  port: string;
  user: string;
  alias: string | undefined;
  jump: string | undefined;
}

export function tokensOf({ given, hostname, port, user, alias, jump = '' }: Destination): Tokens {
  const [local, { uid, username }] = [localName(), userInfo()];
  const jumpHost = jump.replaceAll(/^.*[,@]|:\d+$/g, '');
  return {
    '%': '%',
    C: hash('sha1', local + hostname + port + user + jumpHost),
    d: homedir(),
    h: hostname,
    i: String(uid),
    j: jumpHost,
    k: alias ?? given,
    L: local.replace(/\..*/, ''),
    l: local,
    n: given,
    p: port,
    r: user,
    u: username,
  };
}

export const expandTokens = (text: string, tokens: Tokens): string =>
  text.replaceAll(/%(.)/g, (token, letter: string) => tokens[letter] ?? token);

export const expandPath = (text: string, tokens: Tokens): string =>
  expandHome(
    text.replaceAll(/%.|\$\{(\w+)\}/g, (token, name?: string) =>
      name ? (process.env[name] ?? token) : expandTokens(token, tokens),
    ),
  );
