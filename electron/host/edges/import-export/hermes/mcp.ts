// Hermes' MCP servers. One with a limit that Troupe cannot keep arrives switched off.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { mapStrings } from '#host/base/utils/plain-data.ts';
import type { Leave } from '../left-out.ts';
import { WHY } from './reasons.ts';
import { isOff, isUnset, namesOf, recordOf, type Row } from './snapshot.ts';
import { isServerChosen } from './toolsets.ts';

const withContext = (text: string): string =>
  text.replaceAll('${userHome}', () => homedir()).replaceAll(/\$\{(pathSeparator|\/)\}/g, sep);

function serverOf(config: Row, leave: Leave, name: string, written: Row): Row {
  const { trust = 'full', enabled, tools, cwd, ...rest } = mapStrings(written, withContext);
  const { include, exclude, ...options } = recordOf(tools);
  const hasList = include !== undefined && include !== null;
  // Hermes reads no `exclude` beside an `include`.
  const excluded = hasList ? [] : namesOf(exclude);
  const hasOtherLimit = trust !== 'full' || excluded.some((it) => /[*?[]/.test(it));
  if (hasOtherLimit) leave(`mcp_servers.${name}`, WHY.serverLimit);
  const isOn = !isOff(enabled) && !hasOtherLimit && isServerChosen(config, name);
  return {
    ...rest,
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
