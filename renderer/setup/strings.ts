import { defineStrings } from '../i18n.ts';

export const t = defineStrings('setup', {
  welcome: ['Welcome to Troupe', '欢迎使用 Troupe'],
  pitch: [
    'Hand your team of AI agents some work, and walk away.',
    '把工作交给你的 AI 智能体团队，然后放心走开。',
  ],
  connect: ['1. Connect a model', '1. 连接模型'],
  withKey: ['A model, with an API key or on your own server', '模型（使用 API 密钥或自己的服务器）'],
  found: ['Already on this computer, with no API key needed', '本机已有，无需 API 密钥'],
  use: ['Use {{label}}', '使用 {{label}}'],
  team: ['2. Take a starter team', '2. 选择初始团队'],
  rights: [
    'Agents run commands in a sandbox, which hides your keys. Leaving it needs your yes.',
    '智能体在沙盒中运行命令，读不到你的密钥。离开沙盒需要你批准。',
  ],
  start: ['Start', '开始'],
  tour: ['No key yet? Take the tour', '还没有密钥？先看看演示'],
  tourBanner: [
    'This is the tour. The model is scripted; the board, agents and tools are real. Nothing is kept.',
    '这是演示：模型按脚本回复，看板、智能体和工具都是真的。不会保留任何内容。',
  ],
  leaveTour: ['Leave the tour', '退出演示'],
});
