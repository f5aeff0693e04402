// An SSH agent that offers only some of its keys, for IdentitiesOnly. A server hangs up after a few wrong ones.
import { existsSync, readFileSync } from 'node:fs';
import ssh2, { type BaseAgent, type ParsedKey } from 'ssh2';

/** An IdentityFile is a private key, with its public one beside it, or else the public one alone. */
const publicKeysOf = (file: string): Buffer[] =>
  [file, `${file}.pub`].filter(existsSync).flatMap((path) => {
    const key = ssh2.utils.parseKey(readFileSync(path));
    return key instanceof Error ? [] : [key.getPublicSSH()];
  });

export function agentLimitedTo(socket: string, keyFiles: string[]): BaseAgent {
  const agent = ssh2.createAgent(socket);
  const known = keyFiles.filter(existsSync).map(publicKeysOf);
  // A locked key with no public file could be any of the agent's.
  if (known.some((keys) => keys.length === 0)) return agent;
  const wanted = known.flat();
  const listAll = agent.getIdentities.bind(agent);
  agent.getIdentities = (answer): void =>
    listAll((error, keys) =>
      answer(
        error,
        (keys as ParsedKey[] | undefined)?.filter((key) =>
          wanted.some((it) => it.equals(key.getPublicSSH())),
        ),
      ),
    );
  return agent;
}
