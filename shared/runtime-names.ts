// Apart from the presets and their schema, so that the command line's help loads neither.
export const PRESET_NAMES = ['claude', 'codex', 'gemini', 'opencode'] as const;
export const RUNTIME_NAMES = [...PRESET_NAMES, 'custom'] as const;

export type PresetName = (typeof PRESET_NAMES)[number];
export type RuntimeName = (typeof RUNTIME_NAMES)[number];
