// How each tool's calls are worded. A tool with no row, such as an MCP server's, is shown by its name.
import {
  BookOpen,
  Bot,
  Brain,
  CalendarClock,
  CircleCheck,
  Code,
  FilePen,
  FilePlus,
  FileText,
  GitFork,
  Globe,
  Hand,
  History,
  Hourglass,
  Kanban,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  MessageSquare,
  MousePointerClick,
  Search,
  Send,
  Server,
  Terminal,
  Wrench,
} from 'lucide-react';
import { say } from '../i18n.ts';

/** `code` marks a subject that is a command or a pattern. */
type Row = [icon: LucideIcon, en: string, zh: string, subject?: 'code' | 'path'];

const TOOLS: Record<string, Row> = {
  terminal: [Terminal, 'Run', '运行', 'code'],
  process: [Bot, 'Background command', '后台命令', 'code'],
  execute_code: [Code, 'Run code', '运行代码', 'code'],
  read_file: [FileText, 'Read', '读取', 'path'],
  read_attachment: [FileText, 'Read', '读取', 'path'],
  write_document: [FilePlus, 'Write', '写入', 'path'],
  write_file: [FilePlus, 'Write', '写入', 'path'],
  patch: [FilePen, 'Edit', '编辑', 'path'],
  search_files: [Search, 'Search files', '搜索文件', 'code'],
  memory: [Brain, 'Update memory', '更新记忆'],
  skills_list: [BookOpen, 'List skills', '列出技能'],
  skill_view: [BookOpen, 'Read skill', '阅读技能'],
  skill_manage: [BookOpen, 'Change skill', '修改技能'],
  session_search: [History, 'Search history', '搜索历史'],
  read_result: [History, 'Reread output', '重读输出'],
  todo: [ListChecks, 'To-do list', '待办清单'],
  clarify: [MessageCircleQuestion, 'Ask', '提问'],
  web_search: [Search, 'Search the web', '搜索网页'],
  web_extract: [Globe, 'Read page', '阅读网页'],
  browser_navigate: [Globe, 'Open page', '打开网页'],
  browser_snapshot: [Globe, 'Look at the page', '查看页面'],
  browser_click: [MousePointerClick, 'Click', '点击'],
  browser_type: [MousePointerClick, 'Type', '输入'],
  browser_press: [MousePointerClick, 'Press', '按键'],
  browser_back: [Globe, 'Go back', '后退'],
  browser_screenshot: [Globe, 'Take a screenshot', '截图'],
  delegate_task: [GitFork, 'Delegate', '委派'],
  kanban_show: [Kanban, 'Read task', '查看任务'],
  kanban_list: [Kanban, 'List tasks', '列出任务'],
  kanban_create: [Kanban, 'Create task', '创建任务'],
  kanban_link: [Kanban, 'Link tasks', '关联任务'],
  kanban_unblock: [Kanban, 'Unblock task', '恢复任务'],
  kanban_heartbeat: [Kanban, 'Report progress', '汇报进度'],
  kanban_comment: [MessageSquare, 'Comment', '评论'],
  kanban_complete: [CircleCheck, 'Finish task', '完成任务'],
  kanban_block: [Hand, 'Ask for help', '请求帮助'],
  kanban_request_changes: [Hand, 'Request changes', '要求修改'],
  kanban_wait: [Hourglass, 'Wait for tasks', '等待任务'],
  cronjob: [CalendarClock, 'Schedule', '定时任务'],
  send_message: [Send, 'Send message', '发送消息'],
  ssh_mode: [Server, 'Remote machine', '远程主机'],
};

/** `old_string` reads "old string". */
export const inWords = (name: string): string => name.replaceAll(/_+/g, ' ');

export function lookOf(name: string): { icon: LucideIcon; verb: string; subject?: Row[3] } {
  const row = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (!row) return { icon: Wrench, verb: inWords(name) };
  const [icon, en, zh, subject] = row;
  return { icon, verb: say({ en, zh }), subject };
}
