// The text files of a home as Hermes Agent writes one.
export const HERMES_FILES = {
  'config.yaml':
    'model:\n  provider: custom\n  default: small\n  base_url: http://127.0.0.1:9/v1\nkanban:\n  failure_limit: 2\n  dispatch_interval_seconds: 30\n',
  '.env': 'export OPENAI_API_KEY="key-of-the-default"\r\nANTHROPIC_TOKEN=signed-in-token-1\r\n',
  'auth.json': '{"refresh_token":"signed-in-token-2"}',
  'SOUL.md': '\uFEFFYou lead.\r\n',
  'memories/MEMORY.md': 'Ships on Fridays.\r\n§\r\n两行\r\n的条目',
  'memories/USER.md': 'Prefers metric units.',
  'cron/jobs.json': JSON.stringify({
    jobs: [
      { id: 'a1', name: 'Digest', prompt: 'Sum up.', schedule: { kind: 'cron', expr: '0 9 * * 5' } },
      {
        id: 'a2',
        name: 'Poll',
        prompt: 'Look.',
        schedule: { kind: 'interval', minutes: 30 },
        deliver: 'telegram',
      },
      {
        id: 'a3',
        name: 'Sweep',
        script: 'sweep.sh',
        no_agent: true,
        schedule: { kind: 'cron', expr: '0 1 * * *' },
      },
    ],
  }),
  'profiles/scout/config.yaml': 'model: {provider: zai, default: glm-5}\ncurator: {enabled: true}\n',
  'profiles/scout/.env':
    'ZAI_API_KEY=key-of-the-scout\nTERMINAL_ENV=ssh\nTERMINAL_SSH_HOST=far.invalid\nTERMINAL_SSH_PORT=2222\n',
  'profiles/scout/profile.yaml': 'description: Looks ahead\ndisplay_name: 侦察员\n',
  'profiles/scout/skills/research/sources/SKILL.md':
    '---\nname: sources\ndescription: Checks sources\n---\nCheck.\n',
  'profiles/gone/SOUL.md': 'Deleted.',
  'profiles/.deleted/gone': '',
};
