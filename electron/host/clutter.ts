/** Hidden, or made by a tool: no part of a skill or of a task's result. */
export const isClutter = (name: string): boolean =>
  name.startsWith('.') || name === 'node_modules' || name === '__pycache__';
