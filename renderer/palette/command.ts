import type { LucideIcon } from 'lucide-react';

export interface Command {
  /** Such as `task.new`. A native menu item names the command that it runs. */
  id: string;
  title: string;
  /** Dim text after the title. */
  detail?: string;
  icon: LucideIcon;
  /** In Electron's notation, such as `CmdOrCtrl+Shift+N`. It works on every screen. */
  shortcut?: string;
  run(this: void): unknown;
}
