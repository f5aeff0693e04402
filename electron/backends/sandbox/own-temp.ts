// On Linux a sandbox's /tmp is its own, so a path there may name one thing inside it and another outside.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { isPrivate, ruleFor, type SandboxPolicy } from '#shared/sandbox.ts';

/** Whether `path`, or a folder on the way to it, exists in the person's /tmp and not in the sandbox's. */
export function isShadowed(policy: Pick<SandboxPolicy, 'rules'>, path: string): boolean {
  const rule = ruleFor(policy.rules, path);
  if (!isPrivate(policy, path) || path === rule.path) return false;
  if (existsSync(rule.source + path.slice(rule.path.length))) return false;
  return existsSync(path) || isShadowed(policy, dirname(path));
}
