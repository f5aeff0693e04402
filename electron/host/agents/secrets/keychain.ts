// Secrets in the OS keychain. `.env` keeps each name, with a reference in place of the value, so a profile's folder
// can still be renamed, or restored from the trash.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import type * as Keyring from '@napi-rs/keyring';
import { phraseOf, Refusal } from '#shared/refusal.ts';

const SERVICE = 'Troupe';
const REFERENCE = 'troupe-keychain:';

/** What a reference stands for never changes, so the keychain is asked once. */
const fetched = new Map<string, string>();

export const isReference = (value: string): boolean => value.startsWith(REFERENCE);

function withEntry<T>(reference: string, work: (entry: Keyring.Entry) => T): T {
  try {
    const { Entry } = createRequire(import.meta.url)('@napi-rs/keyring') as typeof Keyring;
    // Left to itself on Linux, the library falls back to the kernel's keyring, which forgets everything at a restart.
    return work(
      new Entry(SERVICE, reference.slice(REFERENCE.length), { linux: { store: 'secret-service' } }),
    );
  } catch (error) {
    const [reason] = phraseOf(error).en.split('\n');
    throw new Refusal(
      `This computer has no keychain that Troupe can use, or it is locked. On Linux it takes GNOME Keyring or KWallet. (${reason})`,
      `这台电脑上没有 Troupe 可用的钥匙串，或钥匙串已锁定。在 Linux 上需要 GNOME Keyring 或 KWallet。（${reason}）`,
    );
  }
}

/** Returns the reference. The name is in it for whoever looks through their keychain. */
export function putInKeychain(name: string, value: string): string {
  const reference = `${REFERENCE}${name}.${randomUUID()}`;
  withEntry(reference, (entry) => entry.setPassword(value));
  fetched.set(reference, value);
  return reference;
}

export function dropFromKeychain(reference: string): void {
  withEntry(reference, (entry) => entry.deleteCredential());
}

export function requireKeychain(): void {
  withEntry(`${REFERENCE}probe`, (entry) => entry.getPassword());
}

/** The secret that a value of `.env` stands for. */
export function valueOf(name: string, stored: string): string {
  if (!isReference(stored)) return stored;
  const value = fetched.get(stored) ?? withEntry(stored, (entry) => entry.getPassword());
  if (value === null) {
    throw new Refusal(
      `${name} was kept in a keychain, but this computer's does not have it. Set that secret again.`,
      `${name} 原先保存在钥匙串中，但这台电脑的钥匙串里没有它。请重新设置该密钥。`,
    );
  }
  fetched.set(stored, value);
  return value;
}

/** The references that `valueIfAny` has asked for, and whether the keychain has refused it. */
const asked = new Set<string>();
let hasRefused = false;

/** `valueOf` for masking, which cannot fail. A locked keychain may put a prompt on the screen, so it is asked once. */
export function valueIfAny(stored: string): string | undefined {
  if (!isReference(stored)) return stored;
  if (!fetched.has(stored) && !asked.has(stored) && !hasRefused) {
    asked.add(stored);
    try {
      const value = withEntry(stored, (entry) => entry.getPassword());
      if (value !== null) fetched.set(stored, value);
    } catch {
      hasRefused = true;
    }
  }
  return fetched.get(stored);
}
