import { connect } from '#host/app/link/connect.ts';
import { resolveHome } from '#host/base/utils/home.ts';
import type { Role } from '#shared/api/home.ts';
import type { HostClient } from '#shared/api/index.ts';
import { onlyReads } from '#shared/sandbox.ts';

export interface Attachment extends HostClient {
  close(this: void, options?: { now: boolean }): Promise<void>;
}

/** The agent whose shell this command runs in, if it runs in one. */
export const callingAgent = (): string | undefined => process.env.TROUPE_PROFILE || undefined;

export function requirePerson(): void {
  if (callingAgent() !== undefined) throw onlyReads();
}

/** Every command reaches the host through here, so this is where an agent's shell is kept to reading. */
export async function attach(role: Role, workerEntry: string, eager?: boolean): Promise<Attachment> {
  // Any other role sets the dispatcher working.
  if (role !== 'command') requirePerson();
  const host = await connect({ home: resolveHome(), role, workerEntry, eager });
  return {
    async call(name, params) {
      // A person's command need not load every method's schema.
      if (callingAgent()) (await import('#shared/api/for-agents.ts')).requireAgentMayAsk(name);
      return host.call(name, params);
    },
    on: host.on,
    close: (options) => host.close(options),
  };
}
