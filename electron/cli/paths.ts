import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** The host has a working directory of its own, so a path is made absolute before it is sent there. */
export const absolutePath = (path: string): string => resolve(path.replace(/^~(?=$|[/\\])/, homedir));

/** For a value such as `dir:PATH`. A `~` is left to the host, which knows whether the agent's home is on another machine. */
export const withAbsolutePath = (text: string): string =>
  text.replace(/^(\w+:)(?!~(?:$|\/))(.+)$/s, (_, kind: string, path: string) => kind + absolutePath(path));
