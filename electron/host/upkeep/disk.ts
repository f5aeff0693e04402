import { statfsSync } from 'node:fs';
import type { Phrase } from '#shared/refusal.ts';

const LOW_BYTES = 500e6;

/** Linux's numbers for NFS, SMB, CIFS, SMB2, 9P and Ceph. */
const NETWORK_FILE_SYSTEMS = new Set([
  0x69_69, 0x51_7b, 0xff_53_4d_42, 0xfe_53_4d_42, 0x01_02_19_97, 0x00_c3_64_00,
]);

/** What is wrong with the disk under a home, if anything. */
export function diskWarning(home: string): Phrase | undefined {
  const { type, bavail, bsize } = statfsSync(home);
  if (home.startsWith('\\\\') || (process.platform === 'linux' && NETWORK_FILE_SYSTEMS.has(type))) {
    return {
      en: `${home} is on a network drive, where SQLite's locks cannot be trusted. Move it to a local disk, and set TROUPE_HOME.`,
      zh: `${home} 位于网络驱动器上，SQLite 的锁在那里不可靠。请把它移到本地磁盘，并设置 TROUPE_HOME。`,
    };
  }
  if (bavail * bsize >= LOW_BYTES) return undefined;
  const megabytes = Math.floor((bavail * bsize) / 1e6);
  return {
    en: `Only ${megabytes} MB are free under ${home}. Free some space.`,
    zh: `${home} 所在的磁盘只剩 ${megabytes} MB。请腾出空间。`,
  };
}
