// Why something of Hermes stays behind.
import type { Phrase } from '#shared/refusal.ts';

export const WHY = {
  oauth: {
    en: 'Sign-ins are not copied, as using a copy would sign Hermes out.',
    zh: '登录凭据不会被复制，因为使用副本会让 Hermes 退出登录。',
  },
  setting: { en: 'Troupe has no such setting.', zh: 'Troupe 没有这项设置。' },
  value: { en: 'Troupe cannot use this value.', zh: 'Troupe 无法使用这个值。' },
  provider: {
    en: 'Troupe cannot reach this provider. Connect another model.',
    zh: 'Troupe 无法连接这个服务商。请连接其他模型。',
  },
  backend: {
    en: 'Troupe has no such backend. The agent runs no command until you pick another.',
    zh: 'Troupe 没有这种运行环境。在你另选一个之前，该智能体不会运行任何命令。',
  },
  platformTools: {
    en: 'An agent has the same tools everywhere. Check them before you switch on its channels or schedules.',
    zh: '智能体在各处使用同一套工具。启用它的渠道或定时任务之前，请先检查这些工具。',
  },
  serverLimit: {
    en: 'Troupe cannot limit this server in the same way, so it is switched off. Choose its tools, then switch it on.',
    zh: 'Troupe 无法以同样的方式限制这个服务器，因此已将其关闭。请先选择它的工具，再启用。',
  },
  guard: {
    en: 'Troupe has no such guard, so the tools that it stood before are switched off. Switch on those that you trust without it.',
    zh: 'Troupe 没有这种防护，因此受它保护的工具已关闭。请自行启用无需防护也可信任的工具。',
  },
  egress: {
    en: 'Troupe cannot limit a container to some hosts, so its network is switched off.',
    zh: 'Troupe 无法限制容器只访问部分主机，因此已关闭它的网络。',
  },
  containerFolder: {
    en: 'That is a folder in the container. Here the setting would share this computer’s.',
    zh: '那是容器内的文件夹；在这里，这项设置会共享本机的同名文件夹。',
  },
  channel: { en: 'Troupe has no channel for this chat app.', zh: 'Troupe 不支持这个聊天应用。' },
  pairing: {
    en: 'Set this on the Channels page, where each user pairs anew.',
    zh: '请在“渠道”页面设置，每位用户都需要重新配对。',
  },
  file: { en: 'Troupe has no use for these files.', zh: 'Troupe 用不到这些文件。' },
  fileExists: { en: 'Something of that name is here already.', zh: '这里已有同名的内容。' },
  job: {
    en: 'The schedule is carried without this.',
    zh: '定时任务已导入，但不含此项。',
  },
  jobScript: {
    en: 'This schedule runs a script, and no agent.',
    zh: '这个定时任务只运行脚本，不经过智能体。',
  },
  jobOver: { en: 'This schedule would never fire again.', zh: '这个定时任务不会再触发。' },
  taskField: { en: 'Troupe’s tasks have no such field.', zh: 'Troupe 的任务没有这个字段。' },
  taskId: {
    en: 'Another task has this id, or it cannot be used here.',
    zh: '这个编号已被其他任务使用，或在这里不可用。',
  },
  event: {
    en: 'Troupe keeps no events of this kind. Runs keep their outcomes.',
    zh: 'Troupe 不记录这类事件。每次运行的结果都已保留。',
  },
  allowance: {
    en: 'Troupe allows commands and patterns with *, and no whole kind of risk. It asks where it sees one.',
    zh: 'Troupe 只能放行具体命令和带 * 的模式，不能放行一整类风险；遇到风险时它会询问你。',
  },
  emptyConversation: { en: 'This conversation has no messages.', zh: '这个对话没有任何消息。' },
  subscription: {
    en: 'Chats are not told about imported tasks.',
    zh: '导入的任务不会向聊天应用发送通知。',
  },
  gone: { en: 'No longer there in Hermes.', zh: '在 Hermes 中已不存在。' },
} satisfies Record<string, Phrase>;
