/** What an import or an export can carry, in the order in which it is listed. */
export const CARGO = [
  'persona',
  'settings',
  'keys',
  'memories',
  'skills',
  'conversations',
  'usage',
  'files',
  'schedules',
  'channels',
  'tasks',
  'links',
  'comments',
  'runs',
  'workspaces',
  'attachments',
] as const;

export type Cargo = (typeof CARGO)[number];
export type Counts = Partial<Record<Cargo, number>>;
