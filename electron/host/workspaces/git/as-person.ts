// Programs that act in the person's name, and so need their keys. No agent's command gets these variables.

/** The ways to an SSH agent, to gpg's keys, and to a window or terminal in which either asks for a passphrase. */
const TO_KEYS =
  /^(SSH_(AUTH_SOCK|ASKPASS(_REQUIRE)?)|GNUPGHOME|GPG_TTY|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS)$/;

export const personEnvironment = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value && TO_KEYS.test(name) ? [[name, value]] : [],
    ),
  );
