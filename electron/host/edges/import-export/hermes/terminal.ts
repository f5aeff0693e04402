// Hermes' backend, from its config.yaml and from the variables that stand for the same keys.
import type { ModelSource } from './model.ts';
import { WHY } from './reasons.ts';
import { isOff, isOn, isUnset, jsonOf, listOf, namesOf, recordOf, type Row, textOf } from './snapshot.ts';

/** To Hermes these mean wherever it was started. */
const NO_FOLDER = ['.', './', 'auto', 'cwd'];

/** The key under `terminal` that a variable of Hermes' .env stands for, if any. */
export function terminalKeyOf(variable: string): string | undefined {
  const key = /^TERMINAL_(\w+)$/.exec(variable)?.[1]?.toLowerCase();
  return key === 'env' ? 'backend' : key;
}

function valueOf(key: string, text: string): unknown {
  if (key === 'ssh_user') return text;
  if (/^(true|false)$/i.test(text)) return !isOff(text);
  return /^(\d+$|\[)/.test(text) ? (jsonOf(text) ?? text) : text;
}

/** A network of the person's own may reach less than the usual one does. */
function isOffline({ docker_network: usual, docker_extra_args: flags }: Row): boolean {
  const [, network = 'bridge'] = /--net(?:work)?[= ](\S+)/.exec(listOf(flags).join(' ')) ?? [];
  return isOff(usual) || !['bridge', 'host', 'default'].includes(network);
}

/** The `terminal` section as Troupe would write it. */
export function terminalOf({ config, secrets, leave }: ModelSource): Row {
  const variables = Object.entries(secrets).flatMap(([variable, text]) => {
    const key = terminalKeyOf(variable);
    return key ? [[key, valueOf(key, text)]] : [];
  });
  // Older files have two of them at the top.
  const written = Object.entries({ backend: config.backend, cwd: config.cwd }).concat(
    Object.entries(recordOf(config.terminal)),
  );
  const all: Row = Object.fromEntries([...variables, ...written.filter(([, value]) => !isUnset(value))]);
  const { cwd, docker_mount_cwd_to_workspace: mounts, docker_forward_env: forwarded, ...terminal } = all;
  const isDocker = terminal.backend === 'docker';
  const isFiltered = isDocker && isOn(recordOf(config.proxy).enabled);
  if (isFiltered) leave('proxy.enabled', WHY.egress);
  if (isFiltered || isOffline(terminal)) terminal.docker_network = false;
  terminal.env_passthrough = [...new Set([terminal.env_passthrough, isDocker && forwarded].flatMap(namesOf))];
  if (isUnset(cwd) || NO_FOLDER.includes(textOf(cwd))) return terminal;
  const isMounted = isDocker && mounts === true && !/^\/(workspace|root)(\/|$)/.test(textOf(cwd));
  if (isMounted || !(isDocker || terminal.backend === 'singularity')) return { ...terminal, cwd };
  leave('terminal.cwd', WHY.containerFolder);
  return terminal;
}
