import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import type { HostKey } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';
import { type Hop, openssh } from './config.ts';

export interface KnownKey {
  type: string;
  /** Base64. */
  key: string;
  revoked: boolean;
  file: string;
}

/** Only a person can say whether a host is the one that they mean. */
export class UnknownHost extends Refusal {
  readonly hostKey: HostKey;

  constructor(hostKey: HostKey) {
    const { host, fingerprint } = hostKey;
    super(
      `${host} is not a known host yet. Its key's fingerprint is ${fingerprint}. To trust it, press Test in the agent's settings, or run: troupe backend test`,
      `${host} 还不是已知主机，其密钥指纹为 ${fingerprint}。如要信任它，请在智能体设置中点击“测试”。`,
    );
    this.hostKey = hostKey;
  }
}

/** ssh-keygen does the matching, so hashed names, patterns and ports mean what they mean to ssh. */
export async function knownKeys({ knownAs, knownHostsFiles }: Hop): Promise<KnownKey[]> {
  const found = knownHostsFiles.filter(existsSync).map(async (file) => {
    const matches = await openssh('ssh-keygen', ['-F', knownAs, '-f', file]);
    return [...matches.matchAll(/^(@revoked\s+)?[^#@\s]\S*\s+(\S+)\s+(\S+)/gm)].map(
      ([, marker, type = '', key = '']) => ({ type, key, revoked: marker !== undefined, file }),
    );
  });
  return (await Promise.all(found)).flat();
}

/** Nothing when the key may be trusted. */
export function objectionTo(offered: Buffer, hop: Hop, known: KnownKey[]): Refusal | undefined {
  const host = hop.knownAs;
  const key = offered.toString('base64');
  const fingerprint = `SHA256:${hash('sha256', offered, 'base64').replace(/=+$/, '')}`;
  const revocation = known.find((entry) => entry.revoked && entry.key === key);
  if (revocation) {
    return new Refusal(
      `The key of ${host} is marked as revoked in ${revocation.file}, so no connection was made.`,
      `${host} 的密钥已在 ${revocation.file} 中被吊销，未建立连接。`,
    );
  }
  if (known.some((entry) => entry.key === key)) return undefined;
  const earlier = known.find(({ revoked }) => !revoked);
  if (earlier) {
    const forget = `ssh-keygen -R '${host}' -f '${earlier.file}'`;
    return new Refusal(
      `The key of ${host} has changed, to ${fingerprint}. Someone may be intercepting the connection, so none was made. If you expected the change, run: ${forget}`,
      `${host} 的密钥已变为 ${fingerprint}，连接可能遭到拦截，因此未建立连接。如果这是预期的变更，请运行：${forget}`,
    );
  }
  const type = offered.toString('utf8', 4, 4 + offered.readUInt32BE(0));
  return new UnknownHost({
    host,
    fingerprint,
    line: `${host} ${type} ${key}`,
    file: hop.knownHostsFiles[0] ?? '',
  });
}

export async function trustHost({ line, file }: HostKey): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  if (!existsSync(file)) return writeWholeSync(file, `${line}\n`, { mode: 0o600 });
  // The file's last line may have no end.
  writeWholeSync(file, Buffer.concat([readFileSync(file), Buffer.from(`\n${line}\n`)]));
}
