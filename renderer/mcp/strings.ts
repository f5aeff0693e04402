import { defineStrings } from '../i18n.ts';

export const t = defineStrings('mcp', {
  title: ['MCP servers', 'MCP 服务器'],
  hint: [
    'A server gives this agent more tools. New chats and tasks get them; those under way keep the list that they began with.',
    '服务器可以为此智能体提供更多工具。新的对话和任务会用上它们，进行中的则沿用开始时的工具列表。',
  ],
  none: ['No servers yet. Add one by its command or its address.', '还没有服务器。可以通过命令或地址添加。'],
  add: ['Add a server', '添加服务器'],
  edit: ['Edit {{name}}', '编辑 {{name}}'],
  refresh: ['Test {{name}} and list its tools', '测试 {{name}} 并列出它的工具'],
  asking: ['Asking for its tools…', '正在获取它的工具…'],
  notTried: ['Not tried yet.', '尚未尝试连接。'],
  noTools: ['It has no tools.', '它没有任何工具。'],
  toolsOn: ['{{on}} of {{all}} tools on', '已开启 {{on}} 个工具，共 {{all}} 个'],
  readOnly: ['Read-only', '只读'],
  removeNamed: ['Remove {{name}}', '移除 {{name}}'],
  removeHint: ['Its tools stop working at once. Its secrets stay.', '它的工具会立即失效，密钥会保留。'],
  remove: ['Remove', '移除'],

  name: ['Name', '名称'],
  kind: ['Where it runs', '运行位置'],
  local: ['On this computer', '在本机运行'],
  remote: ['At an address', '远程地址'],
  command: ['Program', '程序'],
  commandHint: [
    'It runs with your rights, whatever the backend. Add only what you trust.',
    '无论使用哪种后端，它都以你的权限运行。请只添加你信任的程序。',
  ],
  args: ['Arguments', '参数'],
  argsHint: ['One on each line.', '每行一个。'],
  env: ['Environment variables', '环境变量'],
  url: ['Address', '地址'],
  headers: ['Headers', '请求头'],
  pairsHint: [
    "One on each line. ${NAME} reads one of this agent's secrets, and a key typed here is moved there.",
    '每行一个。${NAME} 会读取此智能体的密钥；在此直接输入的密钥会被转存过去。',
  ],
  save: ['Save and connect', '保存并连接'],
  savedButFailed: ['Saved, but it did not connect.', '已保存，但未能连接。'],
});
