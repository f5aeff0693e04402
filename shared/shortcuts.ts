/** Keys of the commands that are also in the native menus, in Electron's notation. */
export const SHORTCUTS = {
  palette: 'CmdOrCtrl+K',
  'go.inbox': 'CmdOrCtrl+1',
  'go.board': 'CmdOrCtrl+2',
  'go.goals': 'CmdOrCtrl+3',
  'go.schedules': 'CmdOrCtrl+4',
  'go.usage': 'CmdOrCtrl+5',
  'go.channels': 'CmdOrCtrl+6',
  'go.projects': 'CmdOrCtrl+7',
  'go.history': 'CmdOrCtrl+8',
  'go.settings': 'CmdOrCtrl+,',
  'task.new': 'CmdOrCtrl+Shift+N',
  'goal.new': 'CmdOrCtrl+Shift+G',
  'agent.new': 'CmdOrCtrl+Shift+A',
  'app.quit': 'CmdOrCtrl+Q',
} as const;
