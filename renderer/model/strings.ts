import { defineStrings } from '../i18n.ts';

export const t = defineStrings('model', {
  provider: ['Provider', '服务商'],
  custom: ['Another OpenAI-compatible server', '其他兼容 OpenAI 的服务'],
  address: ['Server address', '服务地址'],
  key: ['API key', 'API 密钥'],
  keyOptional: ['API key (if it needs one)', 'API 密钥（如需要）'],
  keyHint: [
    'Kept on this computer, and sent only to this provider.',
    '只保存在这台电脑上，也只会发给这家服务商。',
  ],
  keySaved: ['Leave empty to keep the saved key, if there is one.', '留空则沿用已保存的密钥（如果有）。'],
  keyElsewhere: [
    'This is another server, so a saved key is not sent to it. Paste its key, if it needs one.',
    '这是另一台服务器，已保存的密钥不会发给它。如有需要，请粘贴它的密钥。',
  ],
  keyFound: ['Leave empty to use {{name}} from your environment.', '留空则使用环境变量 {{name}}。'],
  model: ['Model', '模型'],
  modelPlaceholder: ['Pick from the list, or type an id', '从列表中选择，或输入模型 ID'],
  models: ['Models', '模型列表'],
  list: ['List models', '获取模型列表'],
  noModels: ['The server lists no models. Type an id.', '该服务没有列出任何模型，请输入模型 ID。'],
  test: ['Test', '测试'],
  running: ['{{name}} is running on this computer.', '{{name}} 正在这台电脑上运行。'],
  useServer: ['Use {{name}}', '使用 {{name}}'],
  worksWithin: [
    'The model answered. Its context window is {{tokens}} tokens.',
    '模型已正常回复，上下文窗口为 {{tokens}} 个 token。',
  ],
  works: ['The model answered.', '模型已正常回复。'],
});
