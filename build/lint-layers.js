// The host's layers, as rules for oxlint. docs/architecture.md says what each layer is for.
import { dirname, join, sep } from 'node:path';

/**
 * Every folder of the host, lowest first; `.` stands for a layer's own files. A file may import from its own folder
 * and from those before it, so no import runs upward and no folders form a cycle.
 */
const LAYERS = {
  base: ['utils', 'files', 'storage', 'workers', '.'],
  agents: ['secrets', 'profiles', 'masking', 'adapters', '.'],
  state: [
    'databases',
    'sessions',
    'usage',
    'inbox',
    'projects',
    'board',
    'changes',
    'schedules',
    'channels',
    'transfer',
    '.',
  ],
  workspaces: ['.', 'targets', 'folders', 'git', 'sandbox', 'projects', 'changes', 'files', 'leases'],
  runs: ['.', 'processes', 'recording', 'tools', 'approvals', 'budgets', 'runtimes', 'lifecycle'],
  capabilities: [
    '.',
    'clarify',
    'todo',
    'session-search',
    'web',
    'mcp',
    'skills',
    'memory',
    'subagents',
    'ssh-mode',
  ],
  work: [
    '.',
    'projects',
    'chat',
    'sessions',
    'tasks',
    'merges',
    'review',
    'goals',
    'schedules',
    'inbox',
    'subagents',
    'suspend',
  ],
  edges: [
    '.',
    'runtimes',
    'terminals',
    'profiles',
    'network',
    'mcp',
    'setup',
    'import-export',
    'maintenance',
    'gateway',
    'tour',
  ],
  app: ['.', 'link'],
};

const ORDER = Object.entries(LAYERS).flatMap(([layer, folders]) => folders.map((it) => `${layer}/${it}`));

/** A string that begins as an SQL statement does. */
const SQL =
  /^\s*(SELECT|WITH RECURSIVE|UPDATE \S* ?SET|(INSERT|REPLACE)( OR \w+)? INTO|DELETE FROM|CREATE TABLE)\s/;

/** Where SQL may be: on Troupe's tables, on the idempotency records, and on the databases that Hermes wrote. */
const HAS_SQL = /^(state\/|base\/storage\/|edges\/import-export\/hermes\/snapshot\.ts$)/;

/**
 * @typedef {{ source?: { value?: unknown } | null, value?: unknown, quasis?: { value: { raw: string } }[] }} Node
 * @typedef {{ filename: string, report(problem: { node: Node, message: string }): void }} Context
 * @typedef {{ create(context: Context): Record<string, (node: Node) => void> }} Rule
 */

/** @type {(file: string) => string} */
const pathInHost = (file) => file.split(sep).join('/').split('/electron/host/').slice(1).at(-1) ?? '';

/** @type {(path: string) => string} */
function folderOf(path) {
  const [layer, folder, file] = path.split('/');
  return `${layer}/${file ? folder : '.'}`;
}

/** @type {Rule} */
const importOrder = {
  create(context) {
    const { filename } = context;
    const own = folderOf(pathInHost(filename));
    if (!ORDER.includes(own)) {
      return {
        Program: (node) =>
          context.report({ node, message: `Give ${own} its place in build/lint-layers.js.` }),
      };
    }
    /** @type {(node: Node) => void} */
    function check(node) {
      const source = String(node.source?.value);
      const path = source.startsWith('.')
        ? pathInHost(join(dirname(filename), source))
        : source.split('#host/')[1];
      if (!path || ORDER.indexOf(folderOf(path)) <= ORDER.indexOf(own)) return;
      const message = `${own} may not import ${folderOf(path)}, which comes after it in build/lint-layers.js.`;
      context.report({ node, message });
    }
    const kinds = [
      'ImportDeclaration',
      'ImportExpression',
      'TSImportType',
      'ExportNamedDeclaration',
      'ExportAllDeclaration',
    ];
    return Object.fromEntries(kinds.map((kind) => [kind, check]));
  },
};

/** @type {Rule} */
const sqlInState = {
  create(context) {
    const { filename } = context;
    const isAllowed = HAS_SQL.test(pathInHost(filename));
    /** @type {(node: Node) => void} */
    function check(node) {
      const text = node.quasis?.map(({ value }) => value.raw).join('') ?? String(node.value);
      if (!isAllowed && SQL.test(text))
        context.report({ node, message: 'SQL belongs in a function in state/.' });
    }
    return { Literal: check, TemplateLiteral: check };
  },
};

export default {
  meta: { name: 'layers' },
  rules: { 'import-order': importOrder, 'sql-in-state': sqlInState },
};
