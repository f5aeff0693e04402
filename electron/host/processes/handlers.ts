import type { processApi } from '#shared/api/processes.ts';
import type { Handlers } from '../handlers.ts';
import { listProcesses, stopProcess } from './processes.ts';

export const processHandlers: Handlers<typeof processApi> = {
  'process.list'(host, { profile, session }) {
    if (profile !== undefined) host.profiles.require(profile);
    return listProcesses(host).filter(
      (one) => one.profile === (profile ?? one.profile) && one.session === (session ?? one.session),
    );
  },
  'process.stop': (host, { id }) => stopProcess(host, id),
};
