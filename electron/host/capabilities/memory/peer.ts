// The name under which an external memory knows an agent. It is fixed at first use, in the agent's profile.yaml, so it
// follows a rename and an export, and passes neither to a clone nor to a later agent of the same name.
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { identity } from '#host/agents/profiles/identity.ts';
import { FILES, trashDir } from '#host/agents/profiles/layout.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { editYaml, putValue, yamlReader } from '#host/base/files/yaml-file.ts';

const readIdentity = yamlReader(identity);

const peerIn = (dir: string): string | undefined =>
  readIdentity(join(dir, FILES.identity)).value?.memory_peer;

export function peerOf(profiles: Profiles, profile: string): string {
  const dir = profiles.dir(profile);
  const known = peerIn(dir);
  if (known) return known;
  const trash = trashDir(profiles.home);
  const others = [
    ...profiles.names().map(profiles.dir),
    ...readdirSync(trash).map((name) => join(trash, name)),
  ];
  const peer = others.some((other) => peerIn(other) === profile)
    ? `${profile}-${randomBytes(4).toString('hex')}`
    : profile;
  editYaml(join(dir, FILES.identity), identity, (document) => putValue(document, ['memory_peer'], peer));
  return peer;
}
