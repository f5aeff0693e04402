import type { ComponentType } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { ApprovalsTab } from '../approvals/ApprovalsTab.tsx';
import { t as approvalText } from '../approvals/strings.ts';
import { McpSection } from '../mcp/McpSection.tsx';
import { ExternalMemory, MemoryLimits } from '../memory/MemoryOptions.tsx';
import { MemoryTab } from '../memory/MemoryTab.tsx';
import { t as memoryText } from '../memory/strings.ts';
import { FallbackAgent } from '../runtimes/FallbackAgent.tsx';
import { Guarantees } from '../runtimes/Guarantees.tsx';
import { RuntimeSection } from '../runtimes/RuntimeSection.tsx';
import { SkillsTab } from '../skills/SkillsTab.tsx';
import { t as skillText } from '../skills/strings.ts';
import { DelegationSettings } from '../subagents/DelegationSettings.tsx';
import { BudgetSettings } from '../usage/BudgetSettings.tsx';
import { webTab } from '../web/tab.ts';
import { BackendTab } from './BackendTab.tsx';
import { GeneralTab } from './GeneralTab.tsx';
import { LoopModels } from './ModelTab.tsx';
import { PersonaTab } from './PersonaTab.tsx';
import { SecretsTab } from './SecretsTab.tsx';
import { SecretStore } from './SecretStore.tsx';
import { t } from './strings.ts';
import { ToolsTab } from './ToolsTab.tsx';

interface ProfileTab {
  id: string;
  label(): string;
  /** Stacked from top to bottom. Each is shown afresh whenever the agent's files change. */
  sections: ComponentType<{ profile: ProfileDetail }>[];
}

/** The agent's settings. A feature joins with a tab of its own, or with a section in one that is here. */
export const TABS: [ProfileTab, ...ProfileTab[]] = [
  { id: 'general', label: () => t('general'), sections: [GeneralTab] },
  { id: 'persona', label: () => t('persona'), sections: [PersonaTab] },
  { id: 'memory', label: () => memoryText('tab'), sections: [MemoryTab, MemoryLimits, ExternalMemory] },
  { id: 'skills', label: () => skillText('skills'), sections: [SkillsTab] },
  {
    id: 'model',
    label: () => t('model'),
    sections: [RuntimeSection, LoopModels, Guarantees, FallbackAgent, BudgetSettings],
  },
  { id: 'tools', label: () => t('tools'), sections: [ToolsTab, DelegationSettings] },
  { id: 'approvals', label: () => approvalText('tab'), sections: [ApprovalsTab] },
  webTab,
  { id: 'mcp', label: () => 'MCP', sections: [McpSection] },
  { id: 'backend', label: () => t('backend'), sections: [BackendTab] },
  { id: 'secrets', label: () => t('secrets'), sections: [SecretsTab, SecretStore] },
];
