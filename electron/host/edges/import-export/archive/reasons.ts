// Why something stays out of an archive, or stays in it at an import.
import type { Phrase } from '#shared/refusal.ts';

/** A file is searched for secrets in one piece. */
export const MAX_FILE_MIB = 256;

export const WHY = {
  secret: { en: 'Secrets go in only when asked for.', zh: '只有在明确要求时才会包含密钥。' },
  holdsSecret: { en: 'It is not UTF-8 text, and holds a secret.', zh: '它不是 UTF-8 文本，且含有密钥。' },
  gitHistory: {
    en: 'Git’s history may hold a secret, so it goes in only with the secrets.',
    zh: 'Git 历史中可能含有密钥，因此只有在包含密钥时才会包含它。',
  },
  name: { en: 'Its name would not work on every system.', zh: '它的名称并非在所有系统上都可用。' },
  large: { en: `It is larger than ${MAX_FILE_MIB} MiB.`, zh: `它超过了 ${MAX_FILE_MIB} MiB。` },
  link: { en: 'An archive holds no links or special files.', zh: '归档不包含链接和特殊文件。' },
  installed: { en: 'Installed packages can be installed again.', zh: '已安装的软件包可以重新安装。' },
  folder: {
    en: 'This folder is not in the archive. Copy it yourself if you need it.',
    zh: '这个文件夹不在归档中。如有需要，请自行复制。',
  },
  boardUnwanted: {
    en: 'The board goes in only with the history, and when it is not switched off.',
    zh: '只有在包含记忆和对话、且未关闭看板选项时，才会包含看板。',
  },
  boardHere: {
    en: 'Some of the archive’s tasks are here already, so none is added.',
    zh: '归档中的部分任务已在这里，因此不添加任何任务。',
  },
} satisfies Record<string, Phrase>;
