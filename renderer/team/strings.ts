import { defineStrings } from '../i18n.ts';

export const t = defineStrings('team', {
  team: ['Team', '团队'],
  you: ['You', '你'],
  unassigned: ['No agent', '未分配'],
  idle: ['Idle', '空闲'],
  needsYou: ['Needs you', '需要你处理'],
  noModel: ['No model yet', '尚未设置模型'],
  problem: ['Faulty settings', '设置有误'],
  failing: ['Could not answer', '未能回复'],
  thinking: ['Thinking', '思考中'],
  subagents: ['Waiting for subagents', '等待子智能体'],
  retrying: ['Trying again', '正在重试'],
  terminal: ['Running {{subject}}', '正在运行 {{subject}}'],
  read_file: ['Reading {{subject}}', '正在读取 {{subject}}'],
  write_file: ['Writing {{subject}}', '正在写入 {{subject}}'],
  patch: ['Editing {{subject}}', '正在编辑 {{subject}}'],
  search_files: ['Searching for {{subject}}', '正在搜索 {{subject}}'],

  add: ['Add an agent', '添加智能体'],
  addHint: [
    'An agent has its own persona, memory, keys and history.',
    '每个智能体都有自己的人设、记忆、密钥和历史。',
  ],
  name: ['Name', '名称'],
  nameHint: ['Lower-case letters, digits, - and _.', '可用小写字母、数字、- 和 _。'],
  modelFrom: ['Use the model of', '沿用谁的模型'],
  create: ['Add agent', '添加'],
  chatWith: ['Chat with {{name}}', '与 {{name}} 对话'],
});
