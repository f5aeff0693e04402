import type { upkeepApi } from '#shared/api/upkeep.ts';
import type { Handlers } from '../handlers.ts';
import { backUpNow } from './daily-backups.ts';
import { checkEverything } from './doctor.ts';

export const upkeepHandlers: Handlers<typeof upkeepApi> = {
  'home.check': checkEverything,
  'home.backUp': backUpNow,
};
