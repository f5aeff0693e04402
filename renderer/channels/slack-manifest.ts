/** The scopes and events that the Slack adapter uses, in the form that Slack makes an app from. */
export const slackManifest = (name: string): string =>
  JSON.stringify(
    {
      display_information: { name: name.slice(0, 35) },
      features: {
        bot_user: { display_name: name.slice(0, 35) },
        app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      },
      oauth_config: {
        scopes: {
          bot: ['app_mentions:read', 'chat:write', 'files:read', 'files:write', 'im:history', 'users:read'],
        },
      },
      settings: {
        socket_mode_enabled: true,
        interactivity: { is_enabled: true },
        event_subscriptions: { bot_events: ['app_mention', 'message.im'] },
      },
    },
    null,
    2,
  );
