import type { Toolset } from '#shared/api/toolsets.ts';
import { defineStrings } from '../i18n.ts';

const STRINGS: Record<string, [en: string, zh: string]> = {
  terminal: ['Terminal', '终端'],
  terminalHint: ['Runs shell commands.', '运行 shell 命令。'],
  file: ['Files', '文件'],
  fileHint: ['Reads, searches, writes and edits files.', '读取、搜索、写入和编辑文件。'],
  code_execution: ['Code', '代码'],
  code_executionHint: ['Runs Python and JavaScript.', '运行 Python 和 JavaScript。'],
  web: ['Web', '网络'],
  webHint: ['Searches the web and reads pages.', '搜索网络并阅读网页。'],
  browser: ['Browser', '浏览器'],
  browserHint: ['Clicks and types in a real browser.', '在真实的浏览器中点击和输入。'],
  memory: ['Memory', '记忆'],
  memoryHint: ['Keeps notes from one conversation to the next.', '在对话之间保留笔记。'],
  skills: ['Skills', '技能'],
  skillsHint: ['Follows and improves written procedures.', '遵循并改进写好的做事方法。'],
  session_search: ['History', '历史'],
  session_searchHint: ['Searches its own past conversations.', '搜索自己过去的对话。'],
  todo: ['To-do list', '待办清单'],
  todoHint: ['Tracks the steps of a long job.', '记录长任务的各个步骤。'],
  clarify: ['Questions', '提问'],
  clarifyHint: ['Asks you, and waits for the answer.', '向你提问并等待回答。'],
  delegation: ['Subagents', '子智能体'],
  delegationHint: ['Splits work among short-lived copies of itself.', '把工作分给临时的子智能体。'],
  kanban: ['Board', '看板'],
  kanbanHint: ['Creates tasks and hands them to teammates.', '创建任务并交给队友。'],
  cronjob: ['Schedules', '定时任务'],
  cronjobHint: ['Sets up work that repeats.', '安排定期执行的工作。'],
  messaging: ['Messages', '消息'],
  messagingHint: ['Writes to your chat apps.', '向你的聊天应用发送消息。'],
  ssh_mode: ['Other machines', '其他机器'],
  ssh_modeHint: ['Asks to move its shell to an SSH host.', '请求把终端切换到某台 SSH 主机。'],
};

const t = defineStrings('toolsets', STRINGS);

/** A toolset with no words here is shown by its name and its tools. */
export const describeToolset = ({ name, tools }: Toolset): { title: string; detail: string } =>
  Object.hasOwn(STRINGS, name)
    ? { title: t(name), detail: t(`${name}Hint`) }
    : { title: name, detail: tools.join(', ') };
