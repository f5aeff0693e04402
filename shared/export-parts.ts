/** What an import or an export can carry, in the order in which it is listed. */
export const EXPORT_PARTS = [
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

export type ExportPart = (typeof EXPORT_PARTS)[number];
export type Counts = Partial<Record<ExportPart, number>>;
