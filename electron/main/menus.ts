import { app, BrowserWindow, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import { SHORTCUTS } from '#shared/shortcuts.ts';
import type { PreferenceStore, Say } from './preferences.ts';
import type { Windows } from './windows.ts';

interface Parts {
  preferences: PreferenceStore;
  windows: Windows;
  quit: () => Promise<void>;
}

const SEPARATOR: Item = { type: 'separator' };

const clipboardItems = (say: Say): Item[] => [
  { role: 'cut', label: say('Cut', '剪切') },
  { role: 'copy', label: say('Copy', '复制') },
  { role: 'paste', label: say('Paste', '粘贴') },
  { role: 'selectAll', label: say('Select All', '全选') },
];

function menuBar({ preferences: { say }, windows, quit }: Parts): Item[] {
  // The page handles these keys itself, so that a terminal with the focus can keep them.
  const command = (id: keyof typeof SHORTCUTS, label: string): Item => ({
    id,
    label,
    accelerator: SHORTCUTS[id],
    registerAccelerator: false,
    click: () => windows.command(id),
  });
  const hiding: Item[] = [{ role: 'hide', label: say('Hide Troupe', '隐藏 Troupe') }, SEPARATOR];
  return [
    {
      label: 'Troupe',
      submenu: [
        { role: 'about', label: say('About Troupe', '关于 Troupe') },
        command('go.settings', say('Settings…', '设置…')),
        SEPARATOR,
        ...(process.platform === 'darwin' ? hiding : []),
        { ...command('app.quit', say('Quit Troupe', '退出 Troupe')), click: () => void quit() },
      ],
    },
    {
      label: say('File', '文件'),
      submenu: [
        command('task.new', say('New Task…', '新建任务…')),
        command('goal.new', say('Give a Goal…', '下达目标…')),
        command('agent.new', say('New Agent…', '新建智能体…')),
        SEPARATOR,
        { role: 'close', label: say('Close Window', '关闭窗口') },
      ],
    },
    {
      label: say('Edit', '编辑'),
      submenu: [
        { role: 'undo', label: say('Undo', '撤销') },
        { role: 'redo', label: say('Redo', '重做') },
        SEPARATOR,
        ...clipboardItems(say),
      ],
    },
    {
      label: say('View', '视图'),
      submenu: [
        command('palette', say('Search and Commands…', '搜索与命令…')),
        command('go.inbox', say('Inbox', '收件箱')),
        command('go.board', say('Board', '看板')),
        command('go.goals', say('Goals', '目标')),
        command('go.schedules', say('Schedules', '定时任务')),
        command('go.usage', say('Usage', '用量')),
        command('go.channels', say('Channels', '渠道')),
        command('go.projects', say('Projects', '项目')),
        command('go.history', say('History', '工作记录')),
        SEPARATOR,
        { role: 'resetZoom', label: say('Actual Size', '实际大小') },
        { role: 'zoomIn', label: say('Zoom In', '放大') },
        { role: 'zoomOut', label: say('Zoom Out', '缩小') },
        { role: 'togglefullscreen', label: say('Full Screen', '全屏') },
        SEPARATOR,
        { role: 'reload', label: say('Reload', '重新加载') },
        { role: 'toggleDevTools', label: say('Developer Tools', '开发者工具'), visible: !app.isPackaged },
      ],
    },
    {
      role: 'window',
      label: say('Window', '窗口'),
      submenu: [
        { role: 'minimize', label: say('Minimize', '最小化') },
        { label: say('Main Window', '主窗口'), click: () => windows.showMain() },
      ],
    },
  ];
}

/** The menu bar, and the right-click menu of text. */
export function installMenus(parts: Parts): void {
  const install = (): void => Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(parts)));
  install();
  parts.preferences.onChange(install);

  app.on('web-contents-created', (_, contents) =>
    contents.on('context-menu', (_, { isEditable, selectionText }) => {
      if (!isEditable && !selectionText) return;
      const items = clipboardItems(parts.preferences.say).filter(({ role }) => isEditable || role === 'copy');
      Menu.buildFromTemplate(items).popup({ window: BrowserWindow.fromWebContents(contents) ?? undefined });
    }),
  );
}
