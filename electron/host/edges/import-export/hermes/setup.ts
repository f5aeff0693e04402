// An agent's persona, description, keys and settings. Each is brought once, and is Troupe's from then on.
import { join } from 'node:path';
import { Document, parse, type ScalarTag } from 'yaml';
import { writeIdentity } from '#host/agents/profiles/identity.ts';
import { FILES } from '#host/agents/profiles/layout.ts';
import { followNames } from '#host/agents/profiles/mentions.ts';
import { readEnv, type Secrets } from '#host/agents/secrets/env-file.ts';
import { writeSecrets } from '#host/agents/secrets/store.ts';
import { readText, writeText } from '#host/base/files/text-file.ts';
import { editYaml, putValue } from '#host/base/files/yaml-file.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { settings } from '#shared/settings.ts';
import { paragraphs } from '#shared/text.ts';
import { countChannels, pauseChannels, withOwnTokens } from '../arrival.ts';
import { unlessUnreadable } from '../left-out.ts';
import { WRITE_ROOT } from './guards.ts';
import { type AgentShare, bring, count } from './plan.ts';
import { WHY } from './reasons.ts';
import { translateSettings } from './settings.ts';
import { recordOf, type Row, textOf } from './snapshot.ts';
import { terminalKeyOf } from './terminal.ts';

const OAUTH = /OAUTH|REFRESH_TOKEN|^(ANTHROPIC|COPILOT_GITHUB)_TOKEN$/;
const OTHER_CHANNEL = /^(FEISHU|DINGTALK|WECOM|WEIXIN|QQ|MATRIX|SIGNAL|WHATSAPP|WEBHOOK)_/;
const CHANNEL_OPTION =
  /_(ALLOWED_USERS|ALLOW_ALL_USERS|HOME_CHANNEL)$|^API_SERVER_(?!(KEY|HOST|PORT|CORS_ORIGINS)$)/;
/** Hermes' desktop app saves keys under such names too. */
const OWN_OPTION = /^HERMES_(?!.*_API_KEY$)/;

/** Text to PyYAML, where YAML 1.1 sees a boolean or a number: `y`, `.`, `12e3`, `089`. Also an id too long for a number. */
const STILL_TEXT: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  test: /^(?:[yn]|[-+]?(?:\._*|[\d_]*e[-+]?\d+|0[0-7]*[89]\d*|\d{16,}))$/i,
  resolve: (text) => text,
};

/** As Hermes' own parser reads it. Errors do not quote the line, which may hold a key. */
export const parseYaml = (text: string): Row =>
  recordOf(
    parse(text.replaceAll('${env:', '${'), {
      version: '1.1',
      customTags: (tags) => [STILL_TEXT, ...tags],
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
    }),
  );

const readYaml = (file: string): Row => parseYaml(readText(file));

function usableSecrets({ dir, leave }: AgentShare): Secrets {
  const usable = Object.entries(readEnv(join(dir, FILES.secrets))).filter(([name, value]) => {
    const reason =
      ((OAUTH.test(name) || value.startsWith('sk-ant-oat')) && WHY.oauth) ||
      (OTHER_CHANNEL.test(name) && WHY.channel) ||
      (CHANNEL_OPTION.test(name) && WHY.pairing) ||
      (OWN_OPTION.test(name) && name !== WRITE_ROOT && WHY.setting);
    if (value && reason) leave(name, reason);
    return value && !reason;
  });
  return Object.fromEntries(usable);
}

/** With the standing instructions that Hermes keeps in its settings. */
function planPersona(agent: AgentShare, config: Row = {}): void {
  const soul = readText(join(agent.dir, FILES.persona));
  const { system_prompt: prompt, coding_instructions: coding } = recordOf(config.agent);
  const more = paragraphs(...[prompt, coding].flat().map((it) => textOf(it).trim()));
  const persona = more ? `${paragraphs(soul.trim(), more)}\n` : soul;
  if (agent.taken.has('persona') || !persona.trim()) return;
  count(agent, 'persona');
  bring(agent, ['persona'], (dir) => writeText(join(dir, FILES.persona), persona));
}

function planIdentity(agent: AgentShare): void {
  const shown = readYaml(join(agent.dir, FILES.identity));
  const change = { displayName: textOf(shown.display_name), description: textOf(shown.description) };
  if (!agent.taken.has('identity')) bring(agent, ['identity'], (dir) => writeIdentity(dir, change));
}

function planKeys(agent: AgentShare, secrets: Secrets): void {
  if (agent.taken.has('keys')) return;
  const { profiles } = agent.plan.host;
  const own = withOwnTokens(profiles, agent.name, secrets, agent.leave);
  const keys = Object.entries(own).filter(([name]) => !terminalKeyOf(name) && name !== WRITE_ROOT);
  count(agent, 'channels', countChannels(own));
  count(agent, 'keys', keys.length);
  bring(agent, ['keys'], (dir) => {
    // First, as a bot connects the moment that it has its token.
    if (agent.counts.channels) pauseChannels(dir);
    const file = join(dir, FILES.secrets);
    const { secret_store: store } = profiles.settings(agent.name);
    const present = readEnv(file);
    writeSecrets(file, Object.fromEntries(keys.filter(([name]) => !present[name])), store);
  });
}

function planSettings(agent: AgentShare, written: Row, secrets: Secrets): void {
  // A name that was taken here is another agent's, which a route must not lead to.
  const renamed = new Document(written);
  followNames(renamed, agent.plan.names);
  const config = recordOf(renamed.toJS());
  const values = translateSettings({ config, secrets, leave: agent.leave }, agent.name === DEFAULT_PROFILE);
  if (agent.taken.has('settings')) return;
  count(agent, 'settings', values.length);
  bring(agent, ['settings'], (dir) =>
    editYaml(join(dir, FILES.config), settings, (document) => {
      for (const [path, value] of values) if (!document.hasIn(path)) putValue(document, path, value);
    }),
  );
}

/** Returns Hermes' settings, if they could be read. */
export async function planSetup(agent: AgentShare): Promise<Row | undefined> {
  const { leave } = agent;
  const config = await unlessUnreadable(leave, FILES.config, () => readYaml(join(agent.dir, FILES.config)));
  await unlessUnreadable(leave, FILES.persona, () => planPersona(agent, config));
  await unlessUnreadable(leave, FILES.identity, () => planIdentity(agent));
  const secrets = await unlessUnreadable(leave, FILES.secrets, () => usableSecrets(agent));
  if (secrets) planKeys(agent, secrets);
  if (config) planSettings(agent, config, secrets ?? {});
  return config;
}
