// Hermes' MCP servers. One with a limit that Troupe cannot keep arrives switched off.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { mapStrings } from '#host/base/utils/plain-data.ts';
import type { Leave } from '../left-out.ts';
import { isServerHooked } from './guards.ts';
import { WHY } from './reasons.ts';
import { isOff, isUnset, namesOf, recordOf, type Row } from './snapshot.ts';
import { isServerChosen } from './toolsets.ts';

const withContext = (text: string): string =>
  text
    .replaceAll('${workspaceFolder}', '.')
    .replaceAll('${userHome}', () => homedir())
    .replaceAll(/\$\{(pathSeparator|\/)\}/g, sep);

/** Troupe finds these out for itself. */
const FOUND_OUT = ['auth', 'transport', 'protocol'];

/** Hermes also takes a program's arguments as one text: a list, or a command line. */
const wordsOf = (text: string): string[] =>
  [...text.matchAll(text.trim().startsWith('[') ? /(["'])(.*?)\1/g : /(["'])(.*?)\1|\S+/g)].map(
    ([word, , quoted]) => quoted ?? word,
  );

function serverOf(config: Row, leave: Leave, name: string, written: Row): Row {
  const { trust = 'full', enabled, tools, cwd, args, ...others } = mapStrings(written, withContext);
  const rest = Object.fromEntries(Object.entries(others).filter(([key]) => !FOUND_OUT.includes(key)));
  const { include, exclude, ...options } = recordOf(tools);
  const hasList = include !== undefined && include !== null;
  // Hermes reads no `exclude` beside an `include`.
  const excluded = hasList ? [] : namesOf(exclude);
  const hasPattern = [...namesOf(include), ...excluded].some((it) => /[*?[]/.test(it));
  const hasOtherLimit = trust !== 'full' || hasPattern || isServerHooked(config, name);
  if (hasOtherLimit) leave(`mcp_servers.${name}`, WHY.serverLimit);
  const isOn = !isOff(enabled) && !hasOtherLimit && isServerChosen(config, name);
  return {
    ...rest,
    args: typeof args === 'string' ? wordsOf(args) : args,
    cwd: cwd === '.' || isUnset(cwd) ? undefined : cwd,
    enabled: isOn ? undefined : false,
    tools: { ...options, include: hasList ? namesOf(include) : undefined, exclude: excluded },
  };
}

/** The `mcp_servers` section as Troupe would write it. */
export const serversOf = (config: Row, leave: Leave): Row =>
  Object.fromEntries(
    Object.entries(recordOf(config.mcp_servers)).map(([name, server]) => [
      name,
      serverOf(config, leave, name, recordOf(server)),
    ]),
  );
