// A policy with some more paths read-only, which are known only once a run is under way.
import { hash } from 'node:crypto';
import type { BackendSpec } from '#shared/backend.ts';
import type { SandboxRule } from '#shared/sandbox.ts';

export const withReadOnly = <Policy extends { rules: SandboxRule[] }>(
  policy: Policy,
  paths: string[],
): Policy => ({
  ...policy,
  rules: [...policy.rules, ...paths.map((path): SandboxRule => ({ path, access: 'read' }))],
});

/** Backends that are given the same paths still share a sandbox. */
export function specWithReadOnly(spec: BackendSpec, paths: string[]): BackendSpec {
  if (!spec.sandbox || paths.length === 0) return spec;
  const controlFolder = `${spec.sandbox.controlFolder}-${hash('sha256', paths.join('\0')).slice(0, 8)}`;
  return { ...spec, sandbox: { ...withReadOnly(spec.sandbox, paths), controlFolder } };
}
