import { dialog } from 'electron';
import type { Connection } from './connection.ts';
import type { Say } from './preferences.ts';

/** Asks first if quitting would pause work. Beside a running gateway, nothing pauses. */
export async function mayQuit({ call, failure, tour }: Connection, say: Say): Promise<boolean> {
  if (failure || tour) return true;
  const [runs, { host }] = await Promise.all([call('activity.list', {}), call('home.status', {})]);
  if (runs.length === 0 || host.role === 'gateway') return true;
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Troupe',
    message: say('Quit while your team is working?', '团队还在工作，要退出吗？'),
    detail: say(
      'The work pauses now, and resumes where it left off when you next open Troupe. To let it go on, close the window instead.',
      '工作会暂停，下次打开 Troupe 时从中断处继续。想让它接着做，只需关闭窗口。',
    ),
    buttons: [say('Quit', '退出'), say('Keep Working', '继续工作')],
    defaultId: 0,
    cancelId: 1,
  });
  return response === 0;
}
