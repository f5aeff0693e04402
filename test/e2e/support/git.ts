import { execFileSync } from 'node:child_process';

/** Makes an empty repository, and runs git in it as the person. */
export function gitIn(path: string) {
  execFileSync('git', ['init', '--quiet', '--initial-branch', 'main', path]);
  const person = ['-c', 'user.name=Me', '-c', 'user.email=me@example.com'];
  return (...args: string[]) => execFileSync('git', ['-C', path, ...person, ...args], { encoding: 'utf8' });
}
